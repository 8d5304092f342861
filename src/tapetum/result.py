"""What a tracker says about a frame."""

from dataclasses import dataclass
from typing import Literal

from tapetum.box import Box

State = Literal["tracking", "lost"]


@dataclass(frozen=True, slots=True)
class Result:
    box: Box | None
    """None while the target is lost, so that nobody steers toward a guess."""
    confidence: float
    """From 0 to 1."""

    @property
    def state(self) -> State:
        return "lost" if self.box is None else "tracking"


@dataclass(frozen=True, slots=True)
class TrackPoint(Result):
    """A result with its place in the video."""

    frame: int
    """Counted from 0."""
    time: float
    """Seconds since the first frame of the video."""
