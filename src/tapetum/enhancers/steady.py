"""Whole frames of a video, enhanced without flicker."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.enhancers.base import Enhancer
from tapetum.frame import Bgr

_CELLS = (8, 6)
_SAMPLES = (256, 192)
_RATE = 0.1  # a frame: a third of a second at 30 frames a second
_SUDDEN = 0.3  # as a log ratio; a cell that changes this much shows something new
_PEDESTAL = 2.0  # grey levels, which keep ratios near black from jumping


class Steady(Enhancer):
    """Lets an enhancer's gain in each part of the picture change only slowly.

    An enhancer judges each frame alone, so noise and passing lights make its gain jump. The frames
    themselves are never blended, so nothing that moves leaves a trail.
    """

    def __init__(self, enhancer: Enhancer) -> None:
        self.enhancer = enhancer
        self._past: tuple[NDArray[Any], NDArray[Any]] | None = None

    def reset(self) -> None:
        self._past = None
        self.enhancer.reset()

    def enhance(self, image: Bgr) -> Bgr:
        enhanced = self.enhancer(image)
        light = _log_levels(image)
        gain = steady = _log_levels(enhanced) - light
        if self._past is not None:
            light_before, gain_before = self._past
            novelty = np.abs(light - light_before).mean(axis=2, keepdims=True) / _SUDDEN
            steady = gain_before + np.minimum(_RATE + novelty**2, 1) * (gain - gain_before)
        self._past = light, steady
        correction = cv2.resize(np.exp(steady - gain), image.shape[1::-1])
        return cv2.multiply(enhanced, correction, dtype=cv2.CV_8U)


def _log_levels(image: Bgr) -> NDArray[Any]:
    samples = cv2.resize(image, _SAMPLES, interpolation=cv2.INTER_NEAREST).astype(np.float32)
    return cv2.log(cv2.resize(samples + _PEDESTAL, _CELLS, interpolation=cv2.INTER_AREA))
