"""The scale filter of Danelljan et al. (DSST, 2014): a correlation filter along a ladder of sizes."""

import math

import cv2
import numpy as np

from tapetum.box import Box
from tapetum.features.correlation import CorrelationFilter, Spectrum, peak
from tapetum.features.hog import CELL, CHANNELS, hog
from tapetum.features.patch import View, size_with_area

# The rungs are cut from one patch with this many times their resolution, so that cutting adds little blur.
_OVERSAMPLING = 3


class ScaleFilter:
    def __init__(
        self, view: View, box: Box, count: int, step: float, rate: float, sigma: float, area: int
    ) -> None:
        self._step, self._rate = step, rate
        sides = size_with_area(box.w, box.h, min(area, box.area))
        most = area // CELL**2 // 2
        w, h = (CELL * min(max(round(side / CELL), 2), most) for side in sides)
        factors = step ** (np.arange(count) - (count - 1) / 2)
        self._reach = float(factors[-1])
        self._source = w * _OVERSAMPLING, h * _OVERSAMPLING
        self._ladder_shape = count, h, w, 3
        spacing = factors[:, None, None] * _OVERSAMPLING / self._reach
        down, across = np.meshgrid(np.arange(h) - (h - 1) / 2, np.arange(w) - (w - 1) / 2, indexing="ij")
        self._x = (across * spacing + (self._source[0] - 1) / 2).astype(np.float32).reshape(count, -1)
        self._y = (down * spacing + (self._source[1] - 1) / 2).astype(np.float32).reshape(count, -1)
        channels = w * h // CELL**2 * CHANNELS
        self._filter = CorrelationFilter((count,), channels, sigma * math.sqrt(count), 1e-3 / count)
        self._filter.learn(self._spectrum(view, box), rate)

    def follow(self, view: View, box: Box, least: float, most: float) -> float:
        """By what factor, within these limits, the target at `box` has grown. Learns from it too."""
        spectrum = self._spectrum(view, box)
        (rungs,) = peak(self._filter.respond(spectrum))
        factor = min(max(float(self._step**rungs), least), most)
        # The same ladder serves for learning, with the label moved to the rung that was found.
        self._filter.learn(spectrum, self._rate, (math.log(factor, self._step),))
        return factor

    def _spectrum(self, view: View, box: Box) -> Spectrum:
        source = view.sample(box.scaled(self._reach), self._source)
        ladder = cv2.remap(source, self._x, self._y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return self._filter.transform(hog(ladder.reshape(self._ladder_shape)).reshape(len(ladder), -1))
