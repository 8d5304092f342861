"""A tracker's folder of results: ours, or one that pysot, pytracking or got10k wrote.

<sequence>.txt                the boxes
times/<sequence>_time.txt     seconds for each frame
records/<sequence>.json       what made them, and from what
tapetum.json                  the tracker's name, which a folder's name may be unable to hold
superseded/<digest>/          earlier results of ours, in this same layout
"""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from tapetum.errors import InputError
from tapetum.evaluation.datasets import Dataset, Sequence, known
from tapetum.evaluation.fingerprints import digest, digest_files
from tapetum.evaluation.metrics import Values
from tapetum.evaluation.records import read_record, write_record
from tapetum.files import write_text
from tapetum.tracks.box_files import Boxes, format_boxes, read_boxes, row_count_error

_MARKER = "tapetum.json"
_LONGEST_NAME = 100
_SHORTEST, _LONGEST = 1e-12, 1e6
"""Seconds. Toolkits write 0 or NaN for a frame that they did not time."""
_WARM_UP = 2
"""Frames left out of a speed: `init`, and the first `update`, which may compile."""


@dataclass(frozen=True)
class Record:
    settings: dict[str, Any]
    """The tracker, its enhancer, its parameters, and digests of its code and models."""
    footage: str
    """A digest of the frames."""
    start: list[float]
    """The row that the run began on, and its box."""
    boxes: str = ""
    """A digest of the result file, by which we know it for our own."""


def run_name(sequence: Sequence, row: int) -> str:
    """The stem of the files of the run that begins on `row`."""
    return sequence.name if row == sequence.start_rows(1)[0] else f"{sequence.name}.from{row}"


def _folder_name(name: str) -> str:
    plain = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", name).strip(". ")
    return plain if len(plain.encode(errors="replace")) <= _LONGEST_NAME else f"{plain[:40]}-{digest(name)}"


class ResultFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._claimed_by: str | None = (read_record(path / _MARKER, name=str) or {}).get("name")

    @classmethod
    def all_in(cls, results: Path) -> list[ResultFolder]:
        if not results.is_dir():
            raise InputError(f"there is no folder {results}")
        return [cls(path) for path in sorted(results.iterdir()) if path.is_dir() and path.name[0] != "."]

    @classmethod
    def claim(cls, results: Path, name: str) -> ResultFolder:
        """The folder for our tracker `name`. One that holds anyone else's files is passed over.

        The file system itself says whether a folder is taken, so this holds where it ignores letter case.
        """
        for attempt in count():
            suffix = "" if not attempt else "-tapetum" if attempt == 1 else f"-tapetum{attempt}"
            path = results / (_folder_name(name) + suffix)
            if not os.path.lexists(path) or (path.is_dir() and not any(path.glob("[!.]*"))):
                write_record(path / _MARKER, name=name)
            if path.is_dir() and (folder := cls(path))._claimed_by == name:
                break
        return folder

    @property
    def name(self) -> str:
        """The tracker's own name, unless its folder goes by another."""
        claimed = self._claimed_by
        return claimed if claimed and _folder_name(claimed) == self.path.name else self.path.name

    @cached_property
    def _listing(self) -> dict[str, str]:
        """The folder's text files and subfolders, by their names without `.txt`."""
        return {re.sub(r"(?i)\.txt$", "", name): name for name in sorted(os.listdir(self.path))}  # noqa: PTH208

    def locate(self, dataset: Dataset) -> dict[str, Path]:
        """Each sequence's one-pass result file, where there is one, under any toolkit's spelling."""
        exact = {sequence.name for sequence in dataset.sequences}
        loose = {known.loose_name(stem): name for stem, name in self._listing.items() if stem not in exact}
        found = {}
        for sequence in exact:
            if name := self._listing.get(sequence) or loose.get(known.loose_name(sequence)):
                path = self.path / name
                found[sequence] = path if name.lower().endswith(".txt") else path / f"{name}_001.txt"
        return {sequence: path for sequence, path in found.items() if path.is_file()}

    def milliseconds(self, file: Path) -> float | None:
        """The mean time of an update in the run that `file` holds, if its toolkit kept that."""
        is_nested = file.stem not in self._listing
        stem = f"{file.parent.name if is_nested else file.stem}_time"
        beside = is_nested or stem in self._listing
        if beside or "times" in self._listing:
            # Times are an extra: without readable ones, a tracker is ranked with no speed.
            with suppress(OSError, ValueError):
                folder = file.parent if beside else self.path / "times"
                lines = (folder / f"{stem}.txt").read_bytes().split()
                seconds = np.array([line.partition(b",")[0] for line in lines], np.float64)
                seconds = seconds[(seconds > _SHORTEST) & (seconds < _LONGEST)][_WARM_UP:]
                return float(1000 * seconds.mean()) if len(seconds) else None
        return None

    def boxes_file(self, run: str) -> Path:
        return self._files(run)[0]

    def _files(self, run: str) -> tuple[Path, Path, Path]:
        """Its boxes, times and record."""
        return (
            self.path / f"{run}.txt",
            self.path / "times" / f"{run}_time.txt",
            self.path / "records" / f"{run}.json",
        )

    def record(self, run: str) -> Record | None:
        """What made this run's boxes, or None unless they are there just as we wrote them."""
        if not self._claimed_by:
            return None
        boxes, _, record = self._files(run)
        members = read_record(record, settings=dict, footage=str, start=list, boxes=str)
        if members and boxes.is_file() and members["boxes"] == digest_files([boxes]):
            return Record(**members)
        return None

    def replaceable(self, run: str) -> Record | None:
        """The record of the run that a new one would replace. Boxes that are not ours are an error."""
        boxes, record = self.boxes_file(run), self.record(run)
        if os.path.lexists(boxes) and not record:
            raise InputError(
                f"{boxes} is not as tapetum wrote it, so it is left alone; move it to run this again"
            )
        return record

    def save(self, run: str, boxes: Boxes, seconds: Values, record: Record) -> None:
        """Store a run. An earlier one of ours moves to `superseded`."""
        if earlier := self.replaceable(run):
            archive = ResultFolder(self.path / "superseded" / digest(earlier.settings)[:8])
            if archive.boxes_file(run).exists():  # the same settings, on other footage
                archive = ResultFolder(archive.path.with_name(digest(asdict(earlier))[:8]))
            for old, new in zip(self._files(run), archive._files(run), strict=True):
                new.parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileNotFoundError):
                    old.replace(new)
        boxes_file, times_file, record_file = self._files(run)
        text = format_boxes(boxes)
        # The boxes come last: wherever this is killed, no file of ours is left without its record.
        write_record(record_file, **asdict(record) | {"boxes": digest(text.encode())})
        times_file.parent.mkdir(exist_ok=True)
        write_text(times_file, (f"{value:.7f}\n" for value in seconds.tolist()))
        write_text(boxes_file, [text])


def read_run(file: Path, sequence: Sequence, row: int) -> tuple[Boxes, Boxes]:
    """A run's boxes, and the rows of the truth that they stand for."""
    boxes, truth = read_boxes(file), sequence.truth[row:]
    if known.is_tiger1(sequence.name) and len(boxes) == known.TIGER1_ROWS and row <= known.TIGER1_SKIPPED:
        # Toolkits differ on whether Tiger1 begins at frame 1 or 6, in their truth as in their results.
        if len(sequence.truth) == known.TIGER1_ROWS:
            return boxes, sequence.truth
        if len(truth) == known.TIGER1_ROWS - known.TIGER1_SKIPPED:
            return boxes[known.TIGER1_SKIPPED :], truth
    if len(boxes) != len(truth):
        raise row_count_error(file, len(truth), f"{sequence.truth_file} has {len(truth)} frames for it")
    return boxes, truth
