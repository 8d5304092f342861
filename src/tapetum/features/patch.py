"""Patches cut from a frame, at a cost that depends on the patch's size and not on the frame's."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tapetum.box import Box
from tapetum.frame import Bgr, Frame, Size, narrowed, thumbnail, to_bgr8


def resample(image: Frame, region: Box, size: Size, interpolation: int = cv2.INTER_LINEAR) -> Frame:
    """`region` of an image at a new size, to a fraction of a pixel. Beyond the image its edge repeats."""
    # OpenCV copies an array whose strides it cannot use, so it gets only the part that it will read.
    columns, rows = _span(region.x, region.w, image.shape[1]), _span(region.y, region.h, image.shape[0])
    across, down = region.w / size[0], region.h / size[1]
    to_source = [
        [across, 0.0, region.x - columns.start + (across - 1) / 2],
        [0.0, down, region.y - rows.start + (down - 1) / 2],
    ]
    flags = interpolation | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        image[rows, columns], np.array(to_source), size, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )


def _span(start: float, length: float, limit: int) -> slice:
    reach = 2  # pixels beyond the region that interpolation may read
    first = min(max(math.floor(start) - reach, 0), limit - 1)
    return slice(first, max(math.ceil(start + length) + reach, first + 1))


def small_grey(patch: Bgr, shrink: int) -> Frame:
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY)
    for _ in range(shrink.bit_length() - 1):  # halving is OpenCV's fast path
        grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return grey


def size_with_area(w: float, h: float, area: float) -> tuple[float, float]:
    zoom = math.sqrt(area / (w * h))
    return w * zoom, h * zoom


@dataclass(frozen=True, slots=True)
class View:
    """A frame, or a prepared part of one, addressed in the whole frame's pixels."""

    image: Frame
    covers: Box
    levels: tuple[float, float] = (1.0, 0.0)
    """The gain and offset that bring a 16-bit image into 8 bits."""

    def sample(self, region: Box, size: Size, interpolation: int = cv2.INTER_LINEAR) -> Bgr:
        """An 8-bit BGR patch of `region`."""
        across, down = self.image.shape[1] / self.covers.w, self.image.shape[0] / self.covers.h
        x, y = (region.x - self.covers.x) * across, (region.y - self.covers.y) * down
        inside = Box(x, y, region.w * across, region.h * down)
        return self._as_bgr8(resample(self.image, inside, size, interpolation))

    def thumbnail(self, size: Size) -> Bgr:
        """An 8-bit BGR picture of all that it covers."""
        return self._as_bgr8(thumbnail(self.image, size))

    def _as_bgr8(self, patch: Frame) -> Bgr:
        if patch.dtype == np.uint16:
            patch = narrowed(patch, *self.levels)
        return patch if patch.shape[2:] == (3,) else to_bgr8(patch)
