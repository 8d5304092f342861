"""Dense optical flow between two patches, and its histogram bins."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.features.histogram import Bins
from tapetum.frame import Bgr

Flow = NDArray[np.float32]
"""(height, width, 2): how far each pixel has come since the earlier patch, across and down."""

DIRECTIONS = 8
AMPLITUDES = 5
"""Rings that start at 0.5, 1, 2, 4 and 8 pixels. Slower flow has no direction to trust, and is bin 0."""
FLOW_BINS = 1 + DIRECTIONS * AMPLITUDES


class FlowEstimator:
    """Dense inverse search (Kroeger et al., 2016), at half the patch's resolution."""

    def __init__(self) -> None:
        self._search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._search.setFinestScale(1)

    def __call__(self, earlier: Bgr, later: Bgr) -> Flow:
        # Searching backwards puts the vectors on the later patch, where the target is sought.
        backwards = self._search.calc(_half_grey(later), _half_grey(earlier), None)  # type: ignore[call-overload]
        flow: Flow = backwards * -2
        return flow


def _half_grey(patch: Bgr) -> NDArray[np.uint8]:
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY)
    return np.asarray(cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)


def flow_bins(flow: Flow) -> Bins:
    amplitude, angle = cv2.cartToPolar(flow[..., 0], flow[..., 1])
    direction = (angle * (DIRECTIONS / (2 * np.pi)) + 0.5).astype(np.uint16) % DIRECTIONS
    ring = np.minimum(np.frexp(amplitude)[1], AMPLITUDES - 1)
    return np.where(amplitude < 0.5, 0, 1 + ring * DIRECTIONS + direction).astype(np.uint16)
