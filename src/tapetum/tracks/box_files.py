"""Box files as the tracking benchmarks write them: one `x,y,w,h` row for each frame."""

import math
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from tapetum.errors import InputError
from tapetum.tracks.limits import refuse_too_many_rows

Boxes = NDArray[np.float64]
"""Shape (frames, 4). A frame without a box is a row of NaN."""

BOX_LINE = "%.3f,%.3f,%.3f,%.3f\n"
NO_BOX_LINE = "NaN,NaN,NaN,NaN\n"

_CHUNK = 1 << 20
_LARGEST = 1e15
"""Pixels. Beyond it a value is no coordinate, and areas could overflow."""
_NUMBER = re.compile(r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|nan|inf(?:inity)?)", re.I | re.A)
_MEANINGS = {"x": "x", "left": "x", "xmin": "x", "x1": "x", "y": "y", "top": "y", "ymin": "y", "y1": "y"}
_MEANINGS |= {"w": "w", "width": "w", "h": "h", "height": "h"}
_NOT_A_SIZE = re.compile(r"(?:[xy](?:2|max|br|c)|c[xy]|right|bottom)\b|.*cent(?:er|re)")


class _Columns(NamedTuple):
    box: list[int]
    total: int


def read_boxes(path: Path) -> Boxes:
    """The file's boxes. Rows with NaN or without area become NaN, and polygons become boxes."""
    refuse_too_many_rows(path)
    with _open(path) as file:
        lines = _lines(file)
        header, number, first = _skip_header(enumerate(lines, 1))
        if not first:
            return np.empty((0, 4))
        columns = _named_columns(header, f"{path}, above line {number}")
        boxes = None if columns else _read_regular(first, lines)
    if boxes is None:
        boxes = _read_irregular(path, columns)
    boxes[~has_box(boxes)] = np.nan
    return boxes


def has_box(boxes: Boxes) -> NDArray[np.bool_]:
    """For each row, whether it has an area and no NaN."""
    x, y, w, h = boxes.T
    return np.asarray((w > 0) & (h > 0) & ~(np.isnan(x) | np.isnan(y)))


def format_boxes(boxes: Boxes) -> str:
    return ((BOX_LINE * len(boxes)) % tuple(boxes.ravel().tolist())).replace("nan", "NaN")


def row_count_error(path: Path, expected: int, reason: str) -> InputError:
    """An error that names the first line too many, or the last line of a file that ends too soon."""
    rows = line = 0
    for rows, (number, _) in enumerate(_rows(path), 1):
        line = number if rows <= expected + 1 else line
    problem = "one row too many" if rows > expected else "the file ends too soon"
    return InputError(f"{path}, line {max(line, 1)}: {problem}. It has {rows} rows, but {reason}")


def _open(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig", errors="replace")


def _lines(file: TextIO) -> Iterator[str]:
    """Split a megabyte at a time, which is faster than a file's own iteration."""
    chunks = iter(lambda: file.read(_CHUNK) + file.readline(), "")
    return chain.from_iterable(chunk.removesuffix("\n").split("\n") for chunk in chunks)


def _fields(line: str) -> list[str]:
    line = line.replace('"', "").replace("\N{MINUS SIGN}", "-").strip().strip("()[]").rstrip(",; \t")
    if re.search(r"[\dn] *[;\t]", line, re.I) and "." not in line:
        line = re.sub(r"(?<=\d),(?=\d)", ".", line)  # a spreadsheet's decimal comma
    return re.split(r"\s*[,;]\s*|\s+", line.removeprefix("m") if _is_mask(line) else line) if line else []


def _is_mask(line: str) -> bool:
    return bool(re.match(r"m-?\d+,-?\d+,\d+,\d+", line))


def _skip_header(lines: Iterator[tuple[int, str]]) -> tuple[str, int, str]:
    """The last line of titles and column names, then the number and text of the first row."""
    header = ""
    for number, line in lines:
        if line[:1].isdigit() and not line.strip("0123456789.,; \t\n"):
            return header, number, line
        numeric = [bool(_NUMBER.fullmatch(field)) for field in _fields(line)]
        # A first row with one slip in it must not pass for a title.
        if "\0" in line or (numeric and (numeric[0] or 2 * sum(numeric) > len(numeric))):
            return header, number, line
        header = line if numeric else header
    return header, 0, ""


def _rows(path: Path) -> Iterator[tuple[int, str]]:
    with _open(path) as file:
        lines = enumerate(file, 1)
        _, number, first = _skip_header(lines)
        held: list[tuple[int, str]] = []  # a spreadsheet leaves rows of separators after its last row
        for row in chain([(number, first)], lines):
            if row[1].strip(",; \t\n"):
                yield from (*held, row)
                held.clear()
            elif row[1].strip() and not held:
                held.append(row)


def _read_regular(first: str, rest: Iterator[str]) -> Boxes | None:
    """All at once, or None unless every row is sound and has the first one's form."""
    delimiter = "," if "," in first else ";" if ";" in first else None
    try:
        table = np.loadtxt(chain([first], rest), delimiter=delimiter, comments=None, ndmin=2)
    except ValueError:
        return None
    if table.shape[1] not in (4, 8) or (table > _LARGEST).any() or (table < -_LARGEST).any():
        return None
    return table if table.shape[1] == 4 else _polygons_to_boxes(table)


def _read_irregular(path: Path, columns: _Columns | None) -> Boxes:
    def checked(number: int, line: str) -> list[float]:
        try:
            return _box_in_row(line, columns)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None

    return np.fromiter((checked(*row) for row in _rows(path)), np.dtype((np.float64, 4)))


def _box_in_row(line: str, columns: _Columns | None) -> list[float]:
    if "\0" in line:
        raise InputError("this is not UTF-8 text (UTF-16, perhaps); save it as UTF-8")
    fields, shown = _fields(line)[: 4 if _is_mask(line) else None], repr(line.strip()[:80])
    if not fields:
        raise InputError("separators without numbers. Write NaN if there is no box, or else delete the line")
    if columns:
        if not max(columns.box) < len(fields) <= columns.total:
            raise InputError(f"{shown} does not have the header's {columns.total} columns")
        fields = [fields[column] for column in columns.box]
        fields = fields if any(fields) else ["NaN"]
    for field in fields:
        if not _NUMBER.fullmatch(field) or abs(float(field)) > _LARGEST:
            raise InputError(f"{field[:40]!r} is not a number of pixels, in {shown}")
    values = [float(field) for field in fields]
    if all(map(math.isnan, values)):
        return [math.nan] * 4
    if len(values) == 8 and not (re.search(r"\d,\d", line) and re.search(r"\d +\d", line)):
        return list(_polygons_to_boxes(np.array([values]))[0])
    if len(values) != 4:
        raise InputError(
            f"{shown} is not x,y,w,h or a polygon of 8 numbers, "
            "with one kind of separator and a point for decimals"
        )
    return values


def _named_columns(header: str, place: str) -> _Columns | None:
    """Where the header says the box is, if that is not simply the whole row."""
    if not header:
        return None
    names = [re.sub(r"[_\W]", "", name) for name in _fields(re.sub(r"\([^()]*\)|#", "", header.lower()))]
    meanings = [_MEANINGS.get(name) for name in names]
    if set("xywh") <= set(meanings):
        return None if meanings == list("xywh") else _Columns([*map(meanings.index, "xywh")], len(names))
    if len(names) >= 4 and "y4" not in names and sum(bool(_NOT_A_SIZE.match(name)) for name in names) >= 2:
        raise InputError(
            f"{place}: the header {header.strip()[:80]!r} names corners or centres; convert to x,y,w,h"
        )
    return None


def _polygons_to_boxes(polygons: NDArray[np.float64]) -> Boxes:
    """The box with each polygon's centre and area, and the shape of its bounds."""
    x, y = polygons[:, 0::2], polygons[:, 1::2]
    area = np.abs((x[:, 0] - x[:, 2]) * (y[:, 1] - y[:, 3]) - (x[:, 1] - x[:, 3]) * (y[:, 0] - y[:, 2])) / 2
    size = np.column_stack([np.ptp(x, axis=1), np.ptp(y, axis=1)])
    with np.errstate(all="ignore"):
        size *= np.sqrt(area / size.prod(axis=1))[:, None]
    return np.column_stack([np.column_stack([x.mean(axis=1), y.mean(axis=1)]) - size / 2, size])
