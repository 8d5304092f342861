"""The most that a file of annotations may hold."""

from functools import partial
from pathlib import Path

from tapetum.errors import InputError

MAX_ROWS = 10_000_000

_ROOM_FOR_TITLES = 100  # lines


def refuse_too_many_rows(path: Path) -> None:
    """Counting lines takes a small part of the time that reading them would."""
    if path.stat().st_size <= MAX_ROWS:
        return
    with path.open(encoding="latin-1") as file:  # every byte is a letter, so only line ends matter
        lines = 0
        for chunk in iter(partial(file.read, 1 << 20), ""):
            if (lines := lines + chunk.count("\n")) > MAX_ROWS + _ROOM_FOR_TITLES:
                raise InputError(f"{path} has over {MAX_ROWS:,} rows, the most that such a file may have")
