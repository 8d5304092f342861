"""Where a correlation tracker looks, and how that maps to its fixed-size patch."""

from __future__ import annotations

from dataclasses import dataclass

from tapetum.box import Box
from tapetum.features.hog import CELL
from tapetum.features.patch import View, size_with_area
from tapetum.frame import Bgr, Size

Offset = tuple[float, float]
"""Across and down."""

_PATCH_AREA = 150 * 150


@dataclass(frozen=True, slots=True)
class Layout:
    """The patch and the target in its middle, in the patch's pixels. All four sides are even."""

    patch: Size
    target: Size

    @property
    def places(self) -> Size:
        """The size of a score map: one score for each place where the target fits in the patch."""
        return self.patch[0] - self.target[0] + 1, self.patch[1] - self.target[1] + 1

    def target_box(self, offset: Offset) -> Box:
        return Box.around((self.patch[0] / 2 + offset[0], self.patch[1] / 2 + offset[1]), *self.target)


@dataclass(frozen=True, slots=True)
class Window:
    """The target's box, widened and heightened by its mean side."""

    box: Box
    step: float
    """Frame pixels per patch pixel."""
    layout: Layout

    @classmethod
    def around(cls, box: Box) -> Window:
        margin = (box.w + box.h) / 2
        sides = size_with_area(box.w + margin, box.h + margin, _PATCH_AREA)
        step = (box.w + margin) / sides[0]
        w, h = (CELL * round(side / CELL) for side in sides)
        target_w, target_h = (2 * max(round(side / step / 2), 1) for side in box[2:])
        return cls(box, step, Layout((w, h), (target_w, target_h)))

    @property
    def region(self) -> Box:
        return Box.around(self.box.centre, self.layout.patch[0] * self.step, self.layout.patch[1] * self.step)

    def sample(self, view: View) -> Bgr:
        return view.sample(self.region, self.layout.patch)

    def moved(self, across: float, down: float, within: Box) -> Window:
        """Moved by so many frame pixels, but never so far that less than a quarter of a side is `within`."""
        x, y, w, h = self.box
        x = min(max(x + across, min(x, -0.75 * w)), max(x, within.w - 0.25 * w))
        y = min(max(y + down, min(y, -0.75 * h)), max(y, within.h - 0.25 * h))
        return Window(Box(x, y, w, h), self.step, self.layout)

    def scaled(self, factor: float) -> Window:
        return Window(self.box.scaled(factor), self.step * factor, self.layout)
