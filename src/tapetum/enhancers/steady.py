"""Whole frames of a video, enhanced without flicker."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.enhancers.base import Enhancer
from tapetum.frame import Bgr, Frame, to_bgr8

_CELLS = (8, 6)
_SAMPLES = (256, 192)
_MEMORY = 0.9  # from frame to frame: a third of a second at 30 frames a second
_CUT = 0.5  # the mean change of the cells' log levels that starts a new scene
_PEDESTAL = 2.0  # grey levels, which keep ratios near black from jumping


class _Seen(NamedTuple):
    scene: NDArray[Any]
    """The log level of each cell, as filmed."""
    level: NDArray[Any]
    """The log level of each colour, as enhanced."""
    correction: NDArray[Any]
    """The log gain that was then applied to each colour."""
    enhanced: bool


class Steady:
    """Enhances the frames of one video in turn, and lets their brightness and colour change only slowly.

    An enhancer judges each frame alone, and magnifies the flicker of lamps and of the camera's exposure.
    Only one gain a colour is carried over, so nothing that moves leaves a trail.
    """

    def __init__(self, enhancer: Enhancer) -> None:
        self._enhancer = enhancer
        self._before: _Seen | None = None
        enhancer.reset()

    def __call__(self, frame: Frame) -> Bgr:
        image = to_bgr8(frame)
        return self.evened(image, self._enhancer.enhance(image) if self._enhancer.wanted(frame) else None)

    def evened(self, image: Bgr, bright: Bgr | None) -> Bgr:
        """For a caller that runs the enhancer itself. `bright` is None if the frame needed nothing."""
        enhanced, wanted = image if bright is None else bright, bright is not None
        scene, level = np.log(_cells(image)), np.log(_cells(enhanced).mean(axis=(0, 1)))
        before, correction = self._before, np.zeros(3)
        if before is not None and np.abs(scene - before.scene).mean() < _CUT:
            jump = level - before.level if wanted or before.enhanced else 0  # good light stays as filmed
            correction = _MEMORY * (before.correction - jump)
        self._before = _Seen(scene, level, correction, wanted)
        return cv2.transform(enhanced, np.diag(np.exp(correction)))


def _cells(image: Bgr) -> NDArray[Any]:
    samples = cv2.resize(image, _SAMPLES, interpolation=cv2.INTER_NEAREST).astype(np.float32)
    return cv2.resize(samples + _PEDESTAL, _CELLS, interpolation=cv2.INTER_AREA)
