"""How likely a pixel is to be the target's, from running foreground and background histograms."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.box import Box
from tapetum.features.patch import Size
from tapetum.frame import Bgr
from tapetum.jit import kernel

Bins = NDArray[np.uint16]
"""An image of histogram bin numbers."""
Map = NDArray[np.float32]

_COLOUR_SHIFT = 3
_LEVELS = 256 >> _COLOUR_SHIFT
COLOUR_BINS = _LEVELS**3


def colour_bins(patch: Bgr) -> Bins:
    bins = np.empty(patch.shape[:2], np.uint16)
    _colour_bins(patch.reshape(-1), bins.reshape(-1))
    return bins


@kernel
def _colour_bins(pixels: Bgr, bins: Bins) -> None:
    """Pixels (3n,) to bins (n,)."""
    for i in range(len(bins)):
        blue, green = pixels[3 * i] >> _COLOUR_SHIFT, pixels[3 * i + 1] >> _COLOUR_SHIFT
        bins[i] = (blue * _LEVELS + green) * _LEVELS + (pixels[3 * i + 2] >> _COLOUR_SHIFT)


class HistogramModel:
    """A pixel in bin b scores fg(b) / (fg(b) + bg(b) + regulariser)."""

    def __init__(self, bin_count: int, regulariser: float) -> None:
        self.foreground = np.zeros(bin_count, np.float32)
        self.background = np.zeros(bin_count, np.float32)
        self._likelihood = np.zeros(bin_count, np.float32)
        self._regulariser = regulariser
        self._trained = False

    def likelihood(self, bins: Bins) -> Map:
        return self._likelihood.take(bins)

    def learn(self, bins: Bins, target: Box, core: Box, rate: float) -> None:
        """Blend in the pixels of `core` as foreground, and those outside `target` as background."""
        rate = rate if self._trained else 1.0
        self._trained = True
        counts = np.zeros((2, len(self._likelihood)), np.int32)
        _count(bins, _edges(target), _edges(core), counts)
        _blend(self.foreground, counts[0], rate)
        _blend(self.background, counts[1], rate)
        np.divide(self.foreground, self.foreground + self.background + self._regulariser, self._likelihood)


def _edges(box: Box) -> tuple[int, int, int, int]:
    left, top = round(box.x), round(box.y)
    return left, top, max(round(box.x + box.w), left + 1), max(round(box.y + box.h), top + 1)


@kernel
def _count(bins: Bins, target: tuple[int, ...], core: tuple[int, ...], counts: NDArray[np.int32]) -> None:
    """Histograms (2, bins) of the pixels inside `core` and outside `target` (left, top, right, bottom)."""
    for y in range(bins.shape[0]):
        for x in range(bins.shape[1]):
            if not (target[1] <= y < target[3] and target[0] <= x < target[2]):
                counts[1, bins[y, x]] += 1
            elif core[1] <= y < core[3] and core[0] <= x < core[2]:
                counts[0, bins[y, x]] += 1


@kernel
def _blend(histogram: Map, counts: NDArray[np.int32], rate: float) -> None:
    total = 0
    for i in range(len(counts)):
        total += counts[i]
    kept, weight = np.float32(1 - rate), np.float32(rate / max(total, 1))
    for i in range(len(counts)):
        share = kept * histogram[i] + weight * np.float32(counts[i])
        # A bin that faded into denormal numbers would slow every later frame.
        histogram[i] = share if share > np.float32(1e-12) else np.float32(0)


def box_means(values: Map, size: Size) -> Map:
    """The mean under a box of this size, for every place where it fits."""
    w, h = size
    sums = cv2.integral(values, sdepth=cv2.CV_64F)
    means: Map = ((sums[h:, w:] - sums[:-h, w:] - sums[h:, :-w] + sums[:-h, :-w]) / (w * h)).astype(
        np.float32
    )
    return means
