"""How likely a pixel is to be the target's, from running foreground and background histograms."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.box import Box
from tapetum.frame import Bgr, Frame, Size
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
        self._regulariser = regulariser
        self._trained = False

    def likelihood(self, bins: Bins) -> Map:
        scores = np.empty(bins.shape, np.float32)
        _likelihood(self.foreground, self.background, self._regulariser, bins.reshape(-1), scores.reshape(-1))
        return scores

    def learn(self, bins: Bins, target: Box, core: Box, rate: float) -> None:
        """Blend in the pixels of `core` as foreground, and those outside `target` as background."""
        rate = rate if self._trained else 1.0
        self._trained = True
        _blend(self.foreground, bins, _edges(core), True, rate)
        _blend(self.background, bins, _edges(target), False, rate)


def _edges(box: Box) -> tuple[int, int, int, int]:
    left, top = round(box.x), round(box.y)
    return left, top, max(round(box.x + box.w), left + 1), max(round(box.y + box.h), top + 1)


@kernel
def _likelihood(foreground: Map, background: Map, regulariser: float, bins: Bins, scores: Map) -> None:
    """Bins (n,) to scores (n,)."""
    for i in range(len(bins)):
        scores[i] = foreground[bins[i]] / (
            foreground[bins[i]] + background[bins[i]] + np.float32(regulariser)
        )


@kernel
def _blend(histogram: Map, bins: Bins, edges: tuple[int, int, int, int], inside: bool, rate: float) -> None:
    """Blend in the histogram of the bins (h, w) that are inside, or outside, left, top, right and bottom."""
    height, width = bins.shape
    left, top, right, bottom = max(edges[0], 0), max(edges[1], 0), min(edges[2], width), min(edges[3], height)
    within = max(right - left, 0) * max(bottom - top, 0)
    for i in range(len(histogram)):
        # A bin that faded into denormal numbers would slow every later frame.
        histogram[i] = (
            histogram[i] * np.float32(1 - rate) if histogram[i] > np.float32(1e-12) else np.float32(0)
        )
    weight = np.float32(rate / max(within if inside else bins.size - within, 1))
    for y in range(height):
        for x in range(width):
            if (top <= y < bottom and left <= x < right) == inside:
                histogram[bins[y, x]] += weight


def box_means(values: Map, size: Size) -> Map:
    """The mean under a box of this size, for every place where it fits."""
    means = np.empty((values.shape[0] - size[1] + 1, values.shape[1] - size[0] + 1), np.float32)
    _box_means(cv2.integral(values, sdepth=cv2.CV_32F), *size, means)
    return means


@kernel
def _box_means(sums: Frame, w: int, h: int, means: Map) -> None:
    """A summed-area table (rows + h, columns + w) to means (rows, columns)."""
    share = np.float32(1 / (w * h))
    for y in range(means.shape[0]):
        top, bottom, top_right, bottom_right = sums[y], sums[y + h], sums[y, w:], sums[y + h, w:]
        for x in range(means.shape[1]):
            means[y, x] = share * (bottom_right[x] - top_right[x] - bottom[x] + top[x])
