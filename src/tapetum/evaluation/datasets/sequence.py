"""A labelled sequence, and a set of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tapetum.errors import InputError
from tapetum.evaluation.datasets import known
from tapetum.tracks.box_files import Boxes, row_count_error

if TYPE_CHECKING:
    from tapetum.media import Source


@dataclass(frozen=True, eq=False)
class Sequence:
    name: str
    truth: Boxes
    truth_file: Path
    footage: Path | None = None
    """A video or a folder of images. Scoring does without."""
    span: tuple[int, int] | None = None
    """The first and last image, counted from 1, if the sequence is only a part of its folder."""
    attributes: frozenset[str] = field(default_factory=frozenset)

    @cached_property
    def visible(self) -> NDArray[np.intp]:
        """The rows where the target is present."""
        return np.flatnonzero(~np.isnan(self.truth[:, 0]))

    def start_rows(self, count: int) -> list[int]:
        """Where runs begin: first the row that one pass counts from, then evenly spread ones."""
        is_whole_tiger1 = known.is_tiger1(self.name) and len(self.truth) == known.TIGER1_ROWS
        first = known.TIGER1_SKIPPED if is_whole_tiger1 and self.visible[-1] >= known.TIGER1_SKIPPED else 0
        if count == 1:
            return [first]
        visible = self.visible[self.visible >= first]
        later = visible[np.arange(1, count) * len(visible) // count]
        return [first, *sorted(set(later.tolist()) - {visible[0]})]

    def start(self, row: int) -> list[float]:
        """The first row from `row` on that shows the target, then its box."""
        first = int(self.visible[self.visible.searchsorted(row)])
        return [first, *self.truth[first].tolist()]

    def files(self) -> list[Path]:
        """The video, or the images that the rows stand for."""
        if self.footage is None:
            raise InputError(f"found no frames for {self.truth_file}; without them it can only be scored")
        if not self.footage.is_dir():
            return [self.footage]
        from tapetum.media import list_frames

        images = list_frames(self.footage)
        first, last = self.span or self._labelled_part(len(images))
        if last > len(images):
            raise InputError(f"{self.name} is frames {first} to {last}, but {self.footage} has {len(images)}")
        self._check_rows(last - first + 1)
        return images[first - 1 : last]

    def open(self) -> tuple[Source, int]:
        """The frames, and the number of the one that the first row stands for."""
        from tapetum.media import ImageSequence, VideoFile

        files = self.files()
        if files != [self.footage]:
            return ImageSequence(files), 0
        video = VideoFile(files[0])
        count = video.count_frames()
        if count < len(self.truth):
            list(video.frames(max(count - 1, 0)))  # a video that was cut short takes the blame itself
        first, last = self._labelled_part(count)
        self._check_rows(last - first + 1)
        return video, first - 1

    def _labelled_part(self, frames: int) -> tuple[int, int]:
        first, last = known.otb_labelled_frames(self.name) or (1, frames)
        is_known_offset = frames != len(self.truth) == last - first + 1 and last <= frames
        return (first, last) if is_known_offset else (1, frames)

    def _check_rows(self, frames: int) -> None:
        if frames != len(self.truth):
            raise row_count_error(
                self.truth_file, frames, f"there are {frames} frames for it in {self.footage}"
            )


@dataclass(frozen=True)
class Dataset:
    name: str
    sequences: list[Sequence]

    def places(self, names: Iterable[str]) -> list[int]:
        """Where these sequences are in `sequences`."""
        place = {sequence.name: index for index, sequence in enumerate(self.sequences)}
        try:
            return [place[name] for name in names]
        except KeyError as error:
            raise InputError(f"{self.name} has no sequence {error}") from None
