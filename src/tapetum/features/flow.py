"""Dense optical flow between two patches, and its histogram bins."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.features.histogram import Bins
from tapetum.frame import Frame
from tapetum.jit import kernel

Flow = NDArray[np.float32]
"""(height, width, 2): how far each pixel has come since the earlier patch, across and down."""

SHRINK = 4
DIRECTIONS = 8
AMPLITUDES = 5
"""Rings that start at 0.5, 1, 2, 4 and 8 pixels. Slower flow has no direction to trust, and is bin 0."""
FLOW_BINS = 1 + DIRECTIONS * AMPLITUDES

_TAN_22 = np.float32(np.tan(np.pi / DIRECTIONS))


class FlowEstimator:
    """Dense inverse search (Kroeger et al., 2016), between grey patches made `SHRINK` times smaller."""

    def __init__(self) -> None:
        self._search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._search.setFinestScale(0)
        # Coarser than the preset, which is still far finer than the histogram's bins.
        self._search.setPatchStride(5)
        self._search.setGradientDescentIterations(6)

    def __call__(self, earlier: Frame, later: Frame) -> Flow:
        """The flow in the pixels of the full-size patch."""
        # Searching backwards puts the vectors on the later patch, where the target is sought.
        backwards = self._search.calc(later, earlier, None)  # type: ignore[call-overload]
        flow: Flow = backwards * -SHRINK
        return flow


def flow_bins(flow: Flow) -> Bins:
    bins = np.empty(flow.shape[:2], np.uint16)
    _flow_bins(flow.reshape(-1), bins.reshape(-1))
    return bins


@kernel
def _flow_bins(vectors: Flow, bins: Bins) -> None:
    """Vectors (2n,) to bins (n,). Directions count clockwise from the right, as y points down."""
    for i in range(len(bins)):
        dx, dy = vectors[2 * i], vectors[2 * i + 1]
        direction = np.int32(abs(dy) > _TAN_22 * abs(dx)) + (_TAN_22 * abs(dy) > abs(dx))
        if dx < 0:
            direction = 4 - direction
        if dy < 0 and direction > 0:
            direction = 8 - direction
        square = dx * dx + dy * dy
        ring = np.int32(square >= 1) + (square >= 4) + (square >= 16) + (square >= 64)
        bins[i] = 1 + ring * DIRECTIONS + direction if square >= 0.25 else 0


def bin_centres() -> Flow:
    """A typical vector for each bin, (FLOW_BINS, 2)."""
    ring, direction = np.divmod(np.arange(FLOW_BINS - 1), DIRECTIONS)
    vectors = 0.75 * 2.0**ring * np.exp(2j * np.pi * direction / DIRECTIONS)
    return np.append(0, vectors).astype(np.complex64).view(np.float32).reshape(-1, 2)
