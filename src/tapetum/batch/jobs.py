"""The table of jobs: a row for each video."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.media import is_live
from tapetum.tracks.table import Row, read_table
from tapetum.tracks.targets import box_in, label_in

_OPTIONAL = ("name", *"xywh", "keyframes", "label", "start", "end", "backto", "tracker", "enhancer", "fps")
_KNOWN = {"", "source", *_OPTIONAL}
_LONGEST_NAME = 150  # bytes; a draft's name adds to it, and file systems stop at 255


@dataclass(frozen=True)
class Settings:
    """What holds for every job, unless its row says otherwise."""

    tracker: str | None = None
    enhancer: str | None = None
    weights: Path | None = None
    backwards: bool = False
    video: bool = False
    exports: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    name: str
    """The stem of its outputs."""
    source: Path
    target: Box | Path
    """A box in the start frame, or a keyframe file."""
    label: str
    start: str
    end: str | None
    back_to: str | None
    fps: float | None
    settings: Settings


def read_jobs(
    path: Path, settings: Settings, notify: Callable[[str], object] = lambda _: None
) -> tuple[list[Job], list[str]]:
    """The jobs, and a message for each row that is not one. Paths count from the table's own folder."""
    jobs, faults, names = [], [], _Names()
    for place, row in enumerate(read_table(path, ["source"], _OPTIONAL)):
        unknown = [] if place else [name for name in row.header.columns if name not in _KNOWN]
        if unknown:  # a misspelt `start` would put every box in the wrong frame
            notify(f"{path}: passing over the column{'s' * (len(unknown) > 1)} {', '.join(unknown)}")
        try:
            if row.looks_like_totals() and not (row.text("source") and _path_in(row, "source").exists()):
                notify(f"{path}, line {row.line}: passing over a row of totals")
                continue
            job = _job_in(row, settings)
            jobs.append(replace(job, name=names.take(job.name, row)))
        except InputError as error:
            faults.append(str(error))
    if not (jobs or faults):
        raise InputError(f"{path} has no jobs under its header")
    return jobs, faults


class _Names:
    """Keeps jobs' names apart, even where a file system ignores letter case."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def take(self, wanted: str, row: Row) -> str:
        name = wanted
        while name.casefold() in self._taken:
            if row.text("name"):
                raise row.error(f"an earlier job is named {wanted!r} too")
            self._repeats[wanted.casefold()] += 1
            name = f"{wanted}-{self._repeats[wanted.casefold()] + 1}"
        self._taken.add(name.casefold())
        return name


def _job_in(row: Row, settings: Settings) -> Job:
    if not row.text("source") or is_live(row.text("source")):
        raise row.error("the source must be a video file or a folder of images")
    box, enhancer = box_in(row), row.text("enhancer")
    if bool(box) == bool(row.text("keyframes")):
        raise row.error("give either a box in the columns x, y, w and h, or a file in the column keyframes")
    if not box and (row.text("start") or row.text("label")):
        raise row.error("start and label go with a box; keyframes have their own")
    enhancer = str(_path_in(row, "enhancer")) if enhancer.lower().endswith(".onnx") else enhancer.lower()
    return Job(
        name=_name_in(row),
        source=_path_in(row, "source"),
        target=box or _path_in(row, "keyframes"),
        label=label_in(row),
        start=_position_in(row, "start") or "0",
        end=_position_in(row, "end"),
        back_to=_position_in(row, "backto") or ("0" if settings.backwards else None),
        fps=row.number("fps") if row.text("fps") else None,
        settings=replace(
            settings, tracker=row.text("tracker") or settings.tracker, enhancer=enhancer or settings.enhancer
        ),
    )


def _path_in(row: Row, column: str) -> Path:
    if "\0" in row.text(column):
        raise row.error(f"{column} holds a control character")
    return row.header.path.parent / row.text(column).replace("\\", "/")  # the table may come from Windows


def _position_in(row: Row, column: str) -> str | None:
    text = row.text(column)
    if re.search("[:s]", text, re.IGNORECASE):
        return text.replace(",", ".")
    return str(row.count(column)) if text else None


def _name_in(row: Row) -> str:
    """By default the source's path, since every camera card has a DJI_0001."""
    if not (name := row.text("name")):
        source = PurePosixPath(row.text("source").replace("\\", "/"))
        folders = () if source.is_absolute() else source.parent.parts
        name = "-".join(part for part in (*folders, source.stem) if part != "..")
        name = re.sub(r'[:*?"<>|]', "-", name).lstrip(".") or "frames"
    if re.search(r'^\.|[/\\:*?"<>|\x00-\x1f]', name) or len(name.encode()) > _LONGEST_NAME:
        raise row.error(f"{name[:40]!r} cannot name a file; give a short, plain one in the column name")
    return name
