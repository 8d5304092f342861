"""Frames with their place in a video, and the part of a video that a user asks for."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from pathlib import Path

from tapetum.errors import InputError, MediaError
from tapetum.frame import Bgr, LazyFrame
from tapetum.media.ahead import read_ahead

Position = int | str
"""A frame number counted from 0, or a time such as "4.5s" or "1:02.5"."""

_TIME = re.compile(r"(?:(?:(\d{1,6}):)?(\d{1,6}):)?(\d{1,9}(?:\.\d*)?|\.\d+) ?s?", re.IGNORECASE)
# Players round times to the millisecond, and such a time should still name its frame.
_SLACK = 0.00051
_BYTES_HELD_BACKWARDS = 256 << 20


@dataclass(frozen=True, slots=True)
class VideoFrame:
    index: int
    """Counted from 0."""
    time: float
    """Seconds since the first frame."""
    pixels: Bgr | LazyFrame

    @property
    def image(self) -> Bgr:
        """Upright."""
        return self.pixels.whole if isinstance(self.pixels, LazyFrame) else self.pixels


@dataclass(frozen=True, slots=True)
class Mark:
    """A parsed `Position`."""

    value: float
    is_time: bool = False

    @classmethod
    def parse(cls, position: Position) -> Mark:
        text = str(position).strip()
        if re.fullmatch(r"\d{1,12}", text):
            return cls(int(text))
        if isinstance(position, str | Integral) and (time := _TIME.fullmatch(text)):
            hours, minutes, seconds = (float(part or 0) for part in time.groups())
            return cls(3600 * hours + 60 * minutes + seconds, is_time=True)
        raise InputError(f"{position!r} is neither a frame number (0, 120) nor a time ('4.5s', '1:02.5')")

    def is_after(self, index: int, time: float) -> bool:
        return self.value - _SLACK > (time if self.is_time else index)

    def is_before(self, index: int, time: float) -> bool:
        return self.value + _SLACK < (time if self.is_time else index)

    def __str__(self) -> str:
        return f"{self.value:g} s" if self.is_time else f"frame {self.value}"


class Source(ABC):
    """A video, read in constant memory. It holds no file open between calls."""

    path: Path
    files: list[Path]
    """Every file that the frames come from."""
    size: tuple[int, int]
    """Width and height of the upright frames."""
    rate: Fraction
    """Frames a second, on average."""
    time_base: Fraction
    """Every frame's time is a multiple of this."""
    frame_count: int | None
    """What the file claims, which is good enough for a progress bar."""

    def frames(
        self,
        start: Position | None = None,
        end: Position | None = None,
        *,
        threaded: bool = True,
        lazy: bool = False,
    ) -> Generator[VideoFrame]:
        """The frames from `start` to `end`, both included.

        Other threads decode a few ahead if `threaded`. `lazy` is for a caller that seldom needs `image`.
        """
        first = Mark(0) if start is None else Mark.parse(start)
        last = None if end is None else Mark.parse(end)
        frames = self._between(first, last, threaded, lazy)
        return read_ahead(frames) if threaded else frames

    def frames_backwards(self, first: int, last: int, *, threaded: bool = True) -> Generator[VideoFrame]:
        """The frames from `last` down to `first`. Video decodes only forwards, so it is read in pieces."""
        most = max(_BYTES_HELD_BACKWARDS // (3 * self.size[0] * self.size[1]), 1)
        while last >= first:
            start = first if last - first < most else self._piece_start(last - most + 1, last)
            piece = list(self._between(Mark(start), Mark(last), threaded, lazy=True))
            if piece[-1].index < last:
                raise self._past_the_end(Mark(last), piece[-1].index, piece[-1].time)
            while piece:
                yield piece.pop()
            last = start - 1

    def frame_at(self, position: Position) -> VideoFrame:
        with closing(self.frames(position, threaded=False)) as frames:
            return next(frames)

    def has_frame(self, index: int) -> bool:
        try:
            return index < (self.frame_count or 0) or bool(self.frame_at(index))
        except InputError:
            return False

    def index_of(self, start: Position) -> int:
        """The number of the frame that `frames` would start on."""
        mark = Mark.parse(start)
        return self.frame_at(start).index if mark.is_time else int(mark.value)

    def last_index(self, end: Position) -> int | None:
        """The number of the frame that `frames` would end on. None means that the video ends sooner."""
        if not (mark := Mark.parse(end)).is_time:
            return int(mark.value)
        try:
            frame = self.frame_at(end)
        except InputError:
            return None
        return frame.index - mark.is_before(frame.index, frame.time)

    def estimate_count(self, start: Position | None = None, end: Position | None = None) -> int | None:
        """About how many frames `frames` will give."""

        def index(position: Position) -> int:
            mark = Mark.parse(position)
            return round(mark.value * (float(self.rate) if mark.is_time else 1))

        limits = [n for n in (self.frame_count, None if end is None else index(end) + 1) if n is not None]
        return max(min(limits) - index(start or 0), 1) if limits else None

    @abstractmethod
    def count_frames(self) -> int:
        """The exact number of frames."""

    @abstractmethod
    def _read(self, first: Mark, threaded: bool) -> Generator[VideoFrame]:
        """The frames from `first` on, or an error if there is none."""

    def _piece_start(self, earliest: int, last: int) -> int:
        """The frame from `earliest` to `last` from which it is cheapest to read up to `last`."""
        return earliest

    def _between(self, first: Mark, last: Mark | None, threaded: bool, lazy: bool) -> Generator[VideoFrame]:
        with closing(self._read(first, threaded)) as frames:
            for count, frame in enumerate(frames):
                if last and last.is_before(frame.index, frame.time):
                    if not count:
                        raise InputError(f"there is no frame from the start ({first}) to the end ({last})")
                    return
                yield frame if lazy else VideoFrame(frame.index, frame.time, frame.image)
                if last and not last.is_after(frame.index, frame.time):
                    return  # without reading on, where damage would be none of this run's business

    def _past_the_end(self, first: Mark, index: int, time: float) -> InputError:
        return InputError(f"cannot start at {first}: {self.path} ends with frame {index}, at {time:.3f} s")

    def _check_size(self, name: object, size: tuple[int, int]) -> None:
        if size != self.size:
            raise MediaError("{} is {}x{}, but the first frame is {}x{}".format(name, *size, *self.size))
