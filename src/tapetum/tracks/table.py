"""Tables with named columns, as people and spreadsheets save them."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

from tapetum.errors import InputError
from tapetum.tracks.cells import from_cell
from tapetum.tracks.limits import refuse_too_many_rows

_SEPARATORS = ",;\t|"
_TITLE_LINES = 100
_SYNONYMS = {"video": "source", "file": "source", "path": "source"}
_SYNONYMS |= {"left": "x", "top": "y", "width": "w", "height": "h", "trackid": "id", "targetid": "id"}
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.'\s\u2019])\d{3}(?:\1\d{3})*(?!\1)([.,]\d*)?")
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum) ?:?", re.IGNORECASE)
_LARGEST = 1e12


@dataclass(frozen=True)
class Header:
    path: Path
    line: int
    separator: str
    columns: list[str]


@dataclass(slots=True)
class Row:
    """Cells by their column's name. One that the row lacks reads as empty."""

    header: Header
    line: int
    cells: dict[str, str]

    def error(self, problem: object) -> InputError:
        return InputError(f"{self.header.path}, line {self.line}: {problem}")

    def looks_like_totals(self) -> bool:
        """Whether it begins as a spreadsheet's row of sums does."""
        return bool(_TOTAL.fullmatch(next(filter(None, self.cells.values()), "")))

    def text(self, column: str) -> str:
        return from_cell(self.cells.get(column, ""))

    def count(self, column: str) -> int:
        value = self.number(column, whole=True)
        if value < 0 or not value.is_integer():
            raise self.error(f"{column} must be a whole number from 0, but is {self.cells[column][:40]!r}")
        return int(value)

    def number(self, column: str, whole: bool = False) -> float:
        cell = self.cells.get(column, "")
        try:
            value = float(cell)
        except ValueError:
            value = self._number_with_marks(column, whole)
        else:
            if (whole or self.header.separator != ",") and "." in cell:  # it may part thousands
                value = self._number_with_marks(column, whole)
        if not abs(value) <= _LARGEST or "_" in cell:
            raise self.error(f"{column} must be a number, but is {repr(cell[:40]) if cell else 'empty'}")
        return value

    def _number_with_marks(self, column: str, whole: bool) -> float:
        """One with a decimal comma, marks between thousands or a percent sign. NaN if it is no number."""
        cell = self.text(column).replace("\N{MINUS SIGN}", "-")
        if grouped := _GROUPED.fullmatch(cell):
            mark, decimals = grouped.groups()
            if decimals or mark not in ",." or cell.count(mark) > 1:
                cell = cell.replace(mark, "")
            elif whole or mark == self.header.separator or self._is_lone_mark(column, mark):
                raise self.error(
                    f"in {column}, {cell!r} may have decimals or thousands; "
                    "write it with no mark for thousands, and with a point before any decimals"
                )
        cell = cell.replace(",", ".")
        try:
            return float(cell[:-1]) / 100 if column == "confidence" and cell.endswith("%") else float(cell)
        except ValueError:
            return math.nan

    def _is_lone_mark(self, column: str, mark: str) -> bool:
        """Whether a place has this mark where its box's size has none, as when it is 1234 written 1.234."""
        return column in ("x", "y") and not any(mark in self.cells.get(side, "") for side in "wh")


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The rows under the first line that names the `required` columns, in any order and letter case."""
    refuse_too_many_rows(path)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header = _find_header(file, path, required)
            if twice := [name for name in (*required, *optional) if header.columns.count(name) > 1]:
                raise InputError(f"{path}, line {header.line}: there are two columns for {twice[0]}")
            yield from _rows_under(header, file, required)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV in UTF-8") from None
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as CSV ({error}); look for a quote left open") from None


def _find_header(file: TextIO, path: Path, required: Sequence[str]) -> Header:
    missing = list(required)
    for number, line in enumerate(islice(file, _TITLE_LINES), 1):
        for separator in _SEPARATORS:
            names = [*map(_name, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))]
            missing = min(missing, [name for name in required if name not in names], key=len)
            if not missing:
                return Header(path, number, separator, names)
    lacking = f"; it lacks {', '.join(missing)}" if len(missing) < len(required) else ""
    raise InputError(f"{path} needs a header with the columns {','.join(required)}{lacking}")


def _rows_under(header: Header, file: TextIO, required: Sequence[str]) -> Iterator[Row]:
    """Without empty ones, and without the header where it repeats, as it does in files that were joined."""
    reader = csv.reader(file, delimiter=header.separator, skipinitialspace=True)
    columns, last_line = header.columns, header.line
    for cells in reader:
        cells = [*map(str.strip, cells)]
        row = Row(header, last_line + 1, dict(zip(columns, cells)))  # noqa: B905
        last_line = header.line + reader.line_num
        # A quote left open swallows the rows after it, up to the end or the next quote.
        if last_line > row.line and any(cell.count(header.separator) >= len(required) for cell in cells):
            raise row.error("a quote is left open")
        if len(cells) > len(columns) and any(cells[len(columns) :]):
            raise row.error(
                f"there are more cells than the header's {len(columns)}; "
                f"put quotes around a value that holds {header.separator!r}"
            )
        if row.cells.get(required[0], "").isdigit() or (any(cells) and [*map(_name, cells)] != columns):
            yield row


def _name(heading: str) -> str:
    name = re.sub(r"\([^()]*\)|\[[^][]*\]|[\W_]", "", heading.lower())
    return _SYNONYMS.get(name, name)
