"""Keyframe files: where a user says that each target is, or that it is absent."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tapetum.box import Box
from tapetum.files import write_text
from tapetum.tracks.cells import format_row, to_cell
from tapetum.tracks.table import read_table
from tapetum.tracks.targets import Labels, box_in, checked_label, target_in


class Keyframe(NamedTuple):
    frame: int
    id: int
    box: Box | None
    """None if the target is absent from here until its next keyframe."""


def read_keyframes(path: str | Path) -> tuple[list[Keyframe], dict[int, str]]:
    """The keyframes in order of frame and id, and the labels."""
    found: dict[tuple[int, int], Keyframe] = {}
    labels: dict[int, str] = {}
    for row in read_table(Path(path), ("frame", *"xywh"), ("id", "label")):
        key = Keyframe(row.count("frame"), target_in(row, labels), box_in(row))
        if found.setdefault((key.frame, key.id), key) != key:
            raise row.error(f"target {key.id} already has another keyframe at frame {key.frame}")
    return sorted(found.values()), {target: label for target, label in labels.items() if label}


def write_keyframes(path: str | Path, keyframes: Iterable[Keyframe], labels: Labels | None = None) -> None:
    """Replace the file in one step. Boxes keep every digit, so that the file repeats a run exactly."""
    rows = [
        (frame, target, *(box or [""] * 4), to_cell(checked_label((labels or {}).get(target, ""))))
        for frame, target, box in sorted(keyframes, key=lambda key: (key.frame, key.id))
    ]
    write_text(Path(path), map(format_row, [("frame", "id", *"xywh", "label"), *rows]))
