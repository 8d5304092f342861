"""Axis-aligned boxes, in the pixels of the upright frame."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from tapetum.errors import InputError


class Box(NamedTuple):
    """The top-left corner, counted from 0, and the size. Pixel (0, 0) is `Box(0, 0, 1, 1)`."""

    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: tuple[float, float], w: float, h: float) -> Box:
        return cls(centre[0] - w / 2, centre[1] - h / 2, w, h)

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def area(self) -> float:
        return self.w * self.h

    def scaled(self, factor: float) -> Box:
        """The box with the same centre and sides `factor` times as long."""
        return Box.around(self.centre, self.w * factor, self.h * factor)

    def toward(self, other: Box, share: float) -> Box:
        """The box that lies this share of the way to `other`."""
        return Box(*(mine + share * (theirs - mine) for mine, theirs in zip(self, other, strict=True)))

    def intersection(self, other: Box) -> Box:
        """The part that both boxes cover, which has no area if they are apart."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.w, other.x + other.w)
        bottom = min(self.y + self.h, other.y + other.h)
        return Box(x, y, max(right - x, 0.0), max(bottom - y, 0.0))

    def iou(self, other: Box) -> float:
        shared = self.intersection(other).area
        # Rounding can make the shared part a hair larger than either box.
        return min(shared / (self.area + other.area - shared), 1.0) if shared else 0.0


# A box may hang over the frame's edge, but one many times the frame's size is a typing slip.
_MAX_OVERSIZE = 4


def checked_box(values: Iterable[float | str], width: int, height: int) -> Box:
    """A user's `x, y, w, h` as a box that can be tracked in a frame of this size."""
    frame = f"the frame is {width}x{height}"
    try:
        # Text is iterable too, and "1234" must not pass for a box.
        box = Box(*map(float, [] if isinstance(values, str | bytes) else values))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"a box is four numbers x, y, w, h, not {values!r} ({frame})") from None
    shown = ",".join(f"{value:g}" for value in box)
    if not all(map(math.isfinite, box)):
        raise InputError(f"box {shown} holds a value that is not a finite number ({frame})")
    if box.w < 1 or box.h < 1:
        raise InputError(f"box {shown} is empty: width and height must be at least 1 pixel ({frame})")
    if not box.intersection(Box(0, 0, width, height)).area:
        raise InputError(f"box {shown} lies wholly outside the frame ({frame})")
    if box.w > _MAX_OVERSIZE * width or box.h > _MAX_OVERSIZE * height:
        raise InputError(f"box {shown} is over {_MAX_OVERSIZE} times the frame's size ({frame})")
    return box
