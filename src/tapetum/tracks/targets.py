"""The columns that keyframe files and track files share: a target's id, box and label."""

import re
import unicodedata
from collections.abc import Mapping

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.tracks.table import Row

Labels = Mapping[int, str]
"""By the target's id. A target need not have one."""

MAX_TARGETS = 256
MAX_LABEL = 200

_TOO_MANY = f"there may be at most {MAX_TARGETS} targets"
_NO_VALUE = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def check_target_count(count: int) -> None:
    if count > MAX_TARGETS:
        raise InputError(_TOO_MANY)


def checked_label(text: str) -> str:
    """The label on one line, as every export can hold it, and with its accents spelt one way."""
    label = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(label) > MAX_LABEL:
        raise InputError(
            f"a label has at most {MAX_LABEL} characters, but {label[:20]!r}... has {len(label)}"
        )
    if _UNPRINTABLE.search(label):
        raise InputError(f"the label {label!r} holds a control character")
    return label


def box_in(row: Row) -> Box | None:
    cells = row.cells
    if cells.get("x", "").lower() in _NO_VALUE and {cells.get(c, "").lower() for c in "ywh"} <= _NO_VALUE:
        return None
    x, y, w, h = row.number("x"), row.number("y"), row.number("w"), row.number("h")
    if w <= 0 or h <= 0:
        raise row.error("w and h must be above 0; leave x, y, w and h empty where there is no target")
    return Box(x, y, w, h)


def label_in(row: Row) -> str:
    try:
        return checked_label(row.text("label"))
    except InputError as error:
        raise row.error(error) from None


def target_in(row: Row, labels: dict[int, str]) -> int:
    """The row's id. `labels` gains the target, and its label, which one row is enough to give."""
    target = row.count("id") if "id" in row.header.columns else 1
    if labels.get(target) == row.text("label"):
        return target
    known, label = labels.setdefault(target, ""), label_in(row)
    if row.looks_like_totals():
        raise row.error("this looks like a row of totals; delete it, or give its target another label")
    if len(labels) > MAX_TARGETS:
        raise row.error(_TOO_MANY)
    if known and label and label != known:
        raise row.error(f"target {target} is labelled {label!r} here, but {known!r} above")
    labels[target] = known or label
    return target
