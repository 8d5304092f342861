"""Rows of text that reach their reader at once, and whole."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tapetum.files import growing, naming_errors


@contextmanager
def row_output(path: Path | None) -> Iterator[Callable[[str], None]]:
    """A function that writes rows to the file, or else to standard output."""
    if path is None:
        yield _print
        return
    whole = 0

    def write(rows: str) -> None:
        nonlocal whole
        data = rest = rows.encode()
        with naming_errors(path):
            while rest:  # as a disk fills, it takes a part without complaint
                rest = rest[file.write(rest) :]
        whole += len(data)

    with growing(path), path.open("wb", buffering=0) as file:
        try:
            yield write
        finally:
            with suppress(OSError):  # a pipe has no length
                file.truncate(whole)


def _print(rows: str) -> None:
    with naming_errors("standard output"):
        print(rows, end="", flush=True)
