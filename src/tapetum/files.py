"""Kinds of file, and outputs that never destroy what a user has."""

import errno
import glob
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from tapetum.errors import InputError, TapetumError

IMAGE_SUFFIXES = frozenset({".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"})
VIDEO_SUFFIXES = frozenset(
    {".avi", ".flv", ".m4v", ".mkv", ".mov", ".mp4", ".mxf", ".webm", ".wmv"}
    | {".h264", ".h265", ".hevc", ".m2ts", ".mjpeg", ".mpeg", ".mpg", ".mts", ".ts"}
)
_FAILED_WRITES = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}

OnUnfinished = Callable[[Path], None] | None


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def is_video(path: Path) -> bool:
    """For finding videos among other files. One that a user names may have any suffix."""
    return path.suffix.lower() in VIDEO_SUFFIXES


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path] = (), *, force: bool) -> None:
    """Refuse, before any work starts, outputs that would replace an input, each other or an older file."""
    inputs = list(inputs)
    taken: list[Path] = []
    for output in filter(None, outputs):
        if output.is_dir():
            raise InputError(f"{output} is a folder; name a file to write")
        if not output.parent.is_dir():
            raise InputError(f"cannot write {output}: there is no folder {output.parent}")
        if any(_same_file(output, source) for source in inputs):
            raise InputError(f"{output} is the input, which is never replaced; choose another name")
        if any(_same_file(output, other) for other in taken):
            raise InputError(f"{output} is named for two outputs; give each its own file")
        if output.is_file() and not force:
            raise InputError(f"{output} exists; choose another name, or add --force to replace it")
        if not _is_device(output) and not os.access(output.parent, os.W_OK):
            raise InputError(f"cannot write {output}: the folder {output.parent.absolute()} is read-only")
        taken.append(output)


def _same_file(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()


@contextmanager
def naming_errors(name: Path | str) -> Iterator[None]:
    """A failed write says only that a disk is full, so this adds what was being written."""
    try:
        yield
    except OSError as error:
        if error.filename is None and error.errno in _FAILED_WRITES:
            error.filename = str(name)
        raise


@contextmanager
def replacing(path: Path, on_unfinished: OnUnfinished = None) -> Iterator[Path]:
    """A hidden file or folder beside `path`, which takes that name only if the block ends without error.

    Otherwise it is removed, unless `on_unfinished` waits to be told the other name that it is kept under.
    """
    if _is_device(path):
        with naming_errors(path):
            yield path
        return
    final = path.resolve() if path.is_symlink() else path
    draft = final.with_name(f".{final.stem}.{os.getpid()}.part{path.suffix}")
    if is_video(path):  # other drafts are small, and come in thousands to a folder
        remove_drafts(final)
    try:
        with naming_errors(path):
            yield draft
        draft.replace(final)
    except BaseException as error:
        named = str(getattr(error, "filename", None))
        failed_write = named == str(path) or named.startswith(str(draft))
        if isinstance(error, OSError) and failed_write:
            error.filename = str(path)
        elif isinstance(error, TapetumError) and str(draft) in str(error):
            failed_write, error.args = True, (str(error).replace(str(draft), str(path)),)
        if on_unfinished and not failed_write and draft.exists():
            on_unfinished(draft.replace(_unused_name(final)))
        else:
            _remove(draft)
        raise


@contextmanager
def growing(path: Path) -> Iterator[Path]:
    """For a file that is read as it is written. A note lies beside it, and stays if the process is killed."""
    note = path.with_name(f"{path.name}.unfinished")
    with suppress(OSError):  # writing the file itself will name the cause
        if not (_is_device(path) or path.is_symlink() or note.exists()):
            note.touch()
    try:
        yield path
    finally:
        with suppress(OSError):
            if not note.stat().st_size:  # else it is a user's own file
                note.unlink()


def _is_device(path: Path) -> bool:
    """Like /dev/null or a named pipe, which are written to and never replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


def _unused_name(path: Path) -> Path:
    names = (f"{path.stem}.unfinished{f'-{n}' * (n > 1)}{path.suffix}" for n in count(1))
    return next(other for other in map(path.with_name, names) if not other.exists())


def write_text(path: Path, pieces: Iterable[str]) -> None:
    """Write a whole UTF-8 file, or leave what was there."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


def remove_drafts(path: Path) -> None:
    """Clear away what `replacing` left in a process that was killed."""
    for draft in path.parent.glob(f".{glob.escape(path.stem)}.*.part{glob.escape(path.suffix)}"):
        if draft.name.removeprefix(f".{path.stem}.").removesuffix(f".part{path.suffix}").isdigit():
            _remove(draft)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    elif draft.exists():  # on a read-only disk even removing nothing fails
        draft.unlink(missing_ok=True)
