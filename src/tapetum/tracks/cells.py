"""Text that stays text in a spreadsheet, and rows of CSV."""

import csv
import io
import re
from collections.abc import Iterable

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_NOT_TEXT = re.compile(
    rf"""\s*[=+\-@] | [\t\r]                             # a formula
    | \W*\d[\W\de]*(?:[ap]m)?$                           # a number, a time or a date
    | [\W\d]*(?:{_MONTHS})[a-z]{{0,6}}[\W\d]*\d$         # a date with its month in letters
    | (?:true|false)$""",
    re.IGNORECASE | re.VERBOSE,
)


def to_cell(text: str) -> str:
    """A user's text, after an apostrophe if a spreadsheet would run or convert it."""
    return f"'{text}" if _NOT_TEXT.match(text.lstrip("'")) else text


def from_cell(cell: str) -> str:
    """The reverse of `to_cell`."""
    return cell[1:] if cell[:1] == "'" and _NOT_TEXT.match(cell.lstrip("'")) else cell


def format_row(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(cells)
    return line.getvalue()
