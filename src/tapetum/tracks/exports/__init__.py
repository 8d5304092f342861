"""A track in the formats of other tools."""

from collections.abc import Callable, Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from tapetum.errors import InputError
from tapetum.files import replacing, write_text
from tapetum.tracks.exports import coco, cvat, lines, yolo
from tapetum.tracks.exports.footage import Files, Footage
from tapetum.tracks.track import Track

__all__ = ["FORMATS", "Footage", "checked_format", "export", "format_name"]


class Format(NamedTuple):
    title: str
    suffix: str
    """Of a file that holds any track in this format."""
    text: Callable[[Track, Footage], Iterator[str]] | None = None
    files: Callable[[Track, Footage], Files] | None = None
    """For a format that is a folder, or a .zip of one."""


FORMATS = {
    "jsonl": Format("JSON Lines", ".jsonl", lines.json_lines),
    "mot": Format("MOTChallenge", ".txt", lines.mot),
    "cvat": Format("CVAT for video", ".xml", cvat.document),
    "coco": Format("COCO", ".json", coco.document),
    "yolo": Format("YOLO", ".zip", files=yolo.files),
    "otb": Format("OTB", ".zip", lines.otb, lines.otb_files),
}


def format_name(name: str) -> str:
    if (known := name.strip().lower()) not in FORMATS:
        raise InputError(f"there is no format {name!r}; choose from {', '.join(FORMATS)}")
    return known


def checked_format(name: str, path: Path, targets: int) -> Format:
    """The format, with only the writer that suits `path`."""
    chosen = FORMATS[format_name(name)]
    if not chosen.files:
        return chosen
    if path.suffix.lower() == ".zip":
        return chosen._replace(text=None)
    if not path.suffix:
        if path.exists():
            raise InputError(f"{path} exists; name a new folder")
        return chosen._replace(text=None)
    if not chosen.text or targets > 1:
        several = " of several targets" if chosen.text else ""
        raise InputError(f"{chosen.title}{several} is many files; name a new folder or a .zip, not {path}")
    return chosen._replace(files=None)


def export(track: Track, path: str | Path, format: str, footage: Footage) -> None:
    """Write `track` in one of `FORMATS`. The file or folder appears whole or not at all."""
    path = Path(path)
    chosen = checked_format(format, path, len(track.targets))
    if not track.frames:
        raise InputError("the track has no rows, so there is nothing to export")
    if chosen.text:
        write_text(path, chosen.text(track, footage))
    elif chosen.files:
        (_write_zip if path.suffix else _write_folder)(path, chosen.files(track, footage))


def _write_zip(path: Path, files: Files) -> None:
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            if isinstance(content, bytes):
                shrinks = len(content) > 200 and not name.endswith(".jpg")
                archive.writestr(name, content, ZIP_DEFLATED if shrinks else ZIP_STORED)
            else:
                with TextIOWrapper(archive.open(name, "w"), "utf-8", newline="") as file:
                    file.writelines(content)


def _write_folder(path: Path, files: Files) -> None:
    with replacing(path) as draft:
        draft.mkdir()
        made = {draft}
        for name, content in files:
            if (file := draft / name).parent not in made:
                file.parent.mkdir(parents=True, exist_ok=True)
                made.add(file.parent)
            with file.open("wb") as opened:
                opened.writelines([content] if isinstance(content, bytes) else map(str.encode, content))
