"""The frames to time: the demo's, or the user's own."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tapetum.box import Box, checked_box
from tapetum.errors import InputError
from tapetum.frame import Bgr, frame_size
from tapetum.media import open_source
from tapetum.simulate.scene import FRAMES, night_flight

Shot = tuple[Bgr, float]
"""A frame and its time in seconds."""


class Footage(NamedTuple):
    name: str
    first: Bgr
    box: Box
    """The target in the first frame."""
    later: Iterator[Shot]
    length: int
    """About how many frames are in `later`."""

    @property
    def size(self) -> tuple[int, int]:
        return frame_size(self.first)


def demo_footage(most: int) -> Footage:
    frames = night_flight()
    first = next(frames)
    assert first.box is not None
    later = ((frame.image, frame.time) for frame in islice(frames, most))
    return Footage("the demo's night flight", first.image, first.box, later, min(most, FRAMES - 1))


def own_footage(path: Path, box: Iterable[float | str], most: int) -> Footage:
    source = open_source(path)
    target = checked_box(box, *source.size)
    if not source.has_frame(1):
        raise InputError(f"{path} has one frame, and timing needs at least two")
    # A decoder that ran ahead would take a core from whatever is being timed.
    frames = source.frames(end=most, threaded=False)
    first, later = next(frames), ((frame.image, frame.time) for frame in frames)
    return Footage(str(path), first.image, target, later, (source.estimate_count(end=most) or 1) - 1)
