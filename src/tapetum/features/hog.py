"""Histograms of oriented gradients, in the 31-channel form of Felzenszwalb et al. (2010)."""

import math

import numpy as np
from numpy.typing import NDArray

from tapetum.frame import Bgr
from tapetum.jit import kernel

CELL = 4
CHANNELS = 32
"""18 directions, 9 orientations, 4 energies, and the cell's grey level."""

_DIRECTIONS = 18
_CLIP = np.float32(0.2)
_ENERGY_WEIGHT = np.float32(1 / math.sqrt(_DIRECTIONS))
# Keeps a flat block from dividing by zero; far below the energy of a step of one grey level.
_EPSILON = np.float32(1e-2)
# Directions are 20 degrees apart, so their borders lie at 10, 30, 50 and 70 degrees in a quadrant.
_TAN_10, _TAN_30, _TAN_50, _TAN_70 = np.tan(np.radians([10, 30, 50, 70])).astype(np.float32)


def hog(patches: Bgr) -> NDArray[np.float32]:
    """Patches (n, height, width, 3) to features (n, height / CELL, width / CELL, CHANNELS)."""
    count, height, width, _ = patches.shape
    if height % CELL or width % CELL:
        raise ValueError(f"a patch is a whole number of {CELL}-pixel cells, not {width}x{height}")
    features = np.empty((count, height // CELL, width // CELL, CHANNELS), np.float32)
    _hog(np.ascontiguousarray(patches), features)
    return features


@kernel
def _hog(patches: Bgr, features: NDArray[np.float32]) -> None:
    count, height, width, _ = patches.shape
    magnitude, direction = np.empty((height, width), np.float32), np.empty((height, width), np.uint8)
    votes = np.empty((height // CELL + 2, width // CELL + 2, _DIRECTIONS), np.float32)
    energy = np.empty(votes.shape[:2], np.float32)
    for n in range(count):
        _gradients(patches[n].reshape(-1), width, magnitude.reshape(-1), direction.reshape(-1))
        _vote(magnitude, direction, votes)
        _normalise(votes, energy, features[n])
        _mean_grey(patches[n].reshape(height, 3 * width), features[n])


@kernel
def _gradients(pixels: Bgr, width: int, magnitude: NDArray[np.float32], direction: NDArray[np.uint8]) -> None:
    """The strongest colour's gradient: pixels (3n,) to magnitude and direction (n,).

    The patch passes as one long row, which vectorises. Its border pixels come out wrong and never vote.
    """
    stride = 3 * width
    above, below = pixels[: -2 * stride], pixels[2 * stride :]
    left, right = pixels[stride - 3 :], pixels[stride + 3 :]
    magnitude, direction = magnitude[width:], direction[width:]
    for i in range(len(above) // 3):
        dx = dy = energy = np.float32(0)
        for j in range(3):
            across = np.float32(right[3 * i + j]) - np.float32(left[3 * i + j])
            down = np.float32(below[3 * i + j]) - np.float32(above[3 * i + j])
            if across * across + down * down > energy:
                dx, dy, energy = across, down, across * across + down * down
        x, y = abs(dx), abs(dy)
        step = np.int32(y > _TAN_10 * x) + (y > _TAN_30 * x) + (y > _TAN_50 * x) + (y > _TAN_70 * x)
        if dx < 0 or (dx == 0 and dy < 0):
            step = 9 - step
        if dy < 0 and step > 0:
            step = 18 - step
        magnitude[i], direction[i] = np.sqrt(energy), step


@kernel
def _vote(magnitude: NDArray[np.float32], direction: NDArray[np.uint8], votes: NDArray[np.float32]) -> None:
    """Share each pixel of (h, w) among its four nearest cells of (rows + 2, columns + 2, 18)."""
    height, width = magnitude.shape
    votes[:] = 0
    for y in range(1, height - 1):
        row = (y + CELL // 2) // CELL
        lower = np.float32(((y + CELL // 2) % CELL + 0.5) / CELL)
        upper_row, lower_row = votes[row].reshape(-1), votes[row + 1].reshape(-1)
        for column in range(width // CELL + 1):
            for offset in range(CELL):
                x = column * CELL + offset - CELL // 2
                if 0 < x < width - 1:
                    # Unsigned indices spare Numba's test for negative ones.
                    at = np.uint64(column * _DIRECTIONS + direction[y, np.uint64(x)])
                    beside = at + np.uint64(_DIRECTIONS)
                    right = magnitude[y, np.uint64(x)] * np.float32((offset + 0.5) / CELL)
                    left = magnitude[y, np.uint64(x)] - right
                    upper_row[at] += left - left * lower
                    upper_row[beside] += right - right * lower
                    lower_row[at] += left * lower
                    lower_row[beside] += right * lower


@kernel
def _normalise(votes: NDArray[np.float32], energy: NDArray[np.float32], out: NDArray[np.float32]) -> None:
    """Divide each cell's votes by the energy of its four 2x2 blocks, into out (rows, columns, 32)."""
    rows, columns, _ = out.shape
    one, half = np.float32(1), np.float32(0.5)
    for y in range(rows + 2):
        for x in range(columns + 2):
            cell = votes[min(max(y, 1), rows), min(max(x, 1), columns)]
            total = _EPSILON
            for i in range(9):
                total += (cell[i] + cell[i + 9]) * (cell[i] + cell[i + 9])
            energy[y, x] = total
    for y in range(rows + 1):
        for x in range(columns + 1):
            block = energy[y, x] + energy[y, x + 1] + energy[y + 1, x] + energy[y + 1, x + 1]
            energy[y, x] = one / np.sqrt(block)
    for y in range(rows):
        for x in range(columns):
            cell, feature = votes[y + 1, x + 1], out[y, x]
            a, b, c, d = energy[y, x], energy[y, x + 1], energy[y + 1, x], energy[y + 1, x + 1]
            for i in range(_DIRECTIONS):
                feature[i] = cell[i]
            for i in range(9):
                feature[_DIRECTIONS + i] = cell[i] + cell[i + 9]
            for i in range(27, CHANNELS):
                feature[i] = 0
            sum_a = sum_b = sum_c = sum_d = np.float32(0)
            for i in range(len(feature)):
                by_a, by_b = min(feature[i] * a, _CLIP), min(feature[i] * b, _CLIP)
                by_c, by_d = min(feature[i] * c, _CLIP), min(feature[i] * d, _CLIP)
                feature[i] = half * (by_a + by_b + by_c + by_d)
                weight = _ENERGY_WEIGHT if i < _DIRECTIONS else np.float32(0)
                sum_a, sum_b = sum_a + weight * by_a, sum_b + weight * by_b
                sum_c, sum_d = sum_c + weight * by_c, sum_d + weight * by_d
            feature[27], feature[28], feature[29], feature[30] = sum_a, sum_b, sum_c, sum_d


@kernel
def _mean_grey(pixels: Bgr, out: NDArray[np.float32]) -> None:
    """Each cell's mean of pixels (height, 3 * width), from -0.5 to 0.5, into the last channel."""
    rows, columns, _ = out.shape
    for y in range(rows):
        for x in range(columns):
            total = 0
            for down in range(CELL):
                for across in range(3 * CELL):
                    total += pixels[np.uint64(y * CELL + down), np.uint64(x * 3 * CELL + across)]
            out[y, x, CHANNELS - 1] = total / (255 * 3 * CELL * CELL) - 0.5
