"""The scale filter of Danelljan et al. (DSST, 2014): a correlation filter along a ladder of sizes."""

import math

import cv2
import numpy as np

from tapetum.box import Box
from tapetum.features.correlation import CorrelationFilter, Spectrum, peak
from tapetum.features.hog import CELL, CHANNELS, hog
from tapetum.features.patch import View, size_with_area

# Staple's ladder is 33 rungs, 2% apart. Every second one is enough, as the peak is found between rungs.
_RUNGS = 17
_STEP = 1.02**2
_LABEL_SIGMA = math.sqrt(33) / 4 / 2
_RUNG_AREA = 32 * 16
_PLACES = np.arange(_RUNGS) - _RUNGS // 2
_FACTORS = _STEP**_PLACES
_REACH = float(_FACTORS[-1])
# The rungs are cut from one patch with this many times their resolution, so that cutting adds little blur.
_OVERSAMPLING = 3
_SMALLEST_SIDE = 4.0


class ScaleFilter:
    """Keeps the box no larger than the frame and no thinner than 4 pixels, unless it started so."""

    def __init__(self, view: View, box: Box, frame: Box, rate: float) -> None:
        self._rate = rate
        self._narrowest = box.w * min(_SMALLEST_SIDE / min(box.w, box.h), 1)
        self._widest = box.w * max(min(frame.w / box.w, frame.h / box.h), 1)

        sides = size_with_area(box.w, box.h, min(_RUNG_AREA, box.area))
        w, h = (CELL * min(max(round(side / CELL), 2), _RUNG_AREA // CELL**2 // 2) for side in sides)
        self._ladder_shape = _RUNGS, h, w, 3
        self._source = w * _OVERSAMPLING, h * _OVERSAMPLING
        spacing = _FACTORS[:, None] * _OVERSAMPLING / _REACH
        down, across = np.indices((h, w)).reshape(2, -1)
        self._x = ((across - (w - 1) / 2) * spacing + (self._source[0] - 1) / 2).astype(np.float32)
        self._y = ((down - (h - 1) / 2) * spacing + (self._source[1] - 1) / 2).astype(np.float32)

        self._shape = 1, _RUNGS, w * h // CELL**2 * CHANNELS
        self._filter = CorrelationFilter(self._shape, _LABEL_SIGMA, 1e-3 / _RUNGS, (_PLACES, [0.0]))
        self._filter.learn(self._spectrum(view, box), rate, (0.0, 0.0))

    def follow(self, view: View, box: Box) -> float:
        """By what factor the target at `box` has grown. The filter learns from it too."""
        spectrum = self._spectrum(view, box)
        rungs, _ = peak(self._filter.respond(spectrum))
        factor = min(max(math.pow(_STEP, rungs), self._narrowest / box.w), self._widest / box.w)
        self._filter.learn(spectrum, self._rate, (math.log(factor, _STEP), 0.0))
        return factor

    def _spectrum(self, view: View, box: Box) -> Spectrum:
        source = view.sample(box.scaled(_REACH), self._source)
        ladder = cv2.remap(source, self._x, self._y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return self._filter.transform(hog(ladder.reshape(self._ladder_shape)).reshape(self._shape))
