"""The arithmetic on either side of an SCT network: its thumbnail, and the robust curve of equation 6."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tapetum.frame import Bgr
from tapetum.jit import kernel

STEPS = 8
"""T in equation 6."""
FLOOR, CEILING = -0.25, 1.25
"""Each step starts within these. Outside 0 to 1 the curve squares its distance, and would overflow."""
_LANES = 64  # rows are padded to a multiple of this, so that no values are left to slow scalar code


@kernel
def _tent_filter(length: int, side: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each of `side` outputs, its first input (side,) and the weights from there on (side, taps)."""
    step = length / side
    reach = max(step, 1.0)
    taps = min(int(2 * reach) + 1, length)
    firsts, weights = np.empty(side, np.uint32), np.empty((side, taps), np.float32)
    for i in range(side):
        centre = (i + 0.5) * step - 0.5
        first = min(max(int(np.floor(centre - reach)) + 1, 0), length - taps)
        total = 0.0
        for tap in range(taps):
            weights[i, tap] = max(1 - abs(first + tap - centre) / reach, 0.0)
            total += weights[i, tap]
        for tap in range(taps):
            weights[i, tap] /= total
        firsts[i] = first
    return firsts, weights


@kernel
def thumbnail(image: Bgr, side: int) -> NDArray[Any]:
    """Contiguous BGR (h, w, 3) -> RGB (1, 3, side, side) from 0 to 1, by an anti-aliased bilinear filter.

    It does not round: at night one grey level can be a fifth of the signal.
    """
    height, width, _ = image.shape
    rows = image.reshape(height, 3 * width)
    tops, down = _tent_filter(height, side)
    lefts, across = _tent_filter(width, side)
    small = np.empty((1, 3, side, side), np.float32)
    line = np.empty(3 * width, np.float32)
    for y in range(side):
        line[:] = 0
        for tap in range(down.shape[1]):
            row, weight = rows[tops[y] + tap], down[y, tap] / np.float32(255)
            for i in range(3 * width):
                line[i] += weight * np.float32(row[i])
        for x in range(side):
            blue = green = red = np.float32(0)
            for tap in range(across.shape[1]):
                at, weight = np.uint32(3 * (lefts[x] + tap)), across[x, tap]
                blue += weight * line[at]
                green += weight * line[at + 1]
                red += weight * line[at + 2]
            small[0, 0, y, x], small[0, 1, y, x], small[0, 2, y, x] = red, green, blue
    return small


@kernel
def _neighbours(side: int, length: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each of `length` outputs, the first of its two inputs, and the share of the second."""
    firsts, shares = np.empty(length, np.uint32), np.empty(length, np.float32)
    for i in range(length):
        place = min(max((i + 0.5) * side / length - 0.5, 0.0), side - 1.0)
        firsts[i] = min(int(place), side - 2)
        shares[i] = place - firsts[i]
    return firsts, shares


@kernel
def _widen(
    planes: NDArray[Any], y: int, lefts: NDArray[Any], shares: NDArray[Any], line: NDArray[Any]
) -> None:
    """Row `y` of RGB planes (3, side, side), stretched into a line of BGR pixels (3w,)."""
    red, green, blue = planes[0, y], planes[1, y], planes[2, y]
    for x in range(len(lefts)):
        left, right, share = lefts[x], np.uint32(lefts[x] + 1), shares[x]
        line[3 * x] = blue[left] + share * (blue[right] - blue[left])
        line[3 * x + 1] = green[left] + share * (green[right] - green[left])
        line[3 * x + 2] = red[left] + share * (red[right] - red[left])


@kernel
def _curve(values: NDArray[Any], light: NDArray[Any], noise: NDArray[Any]) -> None:
    """Equation 6 in place, on arrays (n,).

    A step waits for the one before, so two sweep the whole array at a time, which keeps the processor busy.
    """
    for _ in range(STEPS // 2):
        for i in range(len(values)):
            value = values[i]
            for _ in range(2):
                value = min(max(value - noise[i], np.float32(FLOOR)), np.float32(CEILING))
                value += light[i] * (value - value * value)
            values[i] = value


@kernel
def project(image: Bgr, maps: NDArray[Any]) -> Bgr:
    """Equation 6 on contiguous BGR (h, w, 3), with RGB illumination and noise maps (6, side, side).

    The maps are stretched bilinearly a row at a time, so no full-size map or intermediate image exists.
    """
    height, width, _ = image.shape
    tops, downs = _neighbours(maps.shape[1], height)
    lefts, shares = _neighbours(maps.shape[2], width)
    rows, enhanced = image.reshape(height, 3 * width), np.empty((height, 3 * width), np.uint8)
    padded = (3 * width + _LANES - 1) // _LANES * _LANES
    values = np.zeros(padded, np.float32)
    light, noise = np.empty_like(values), np.empty_like(values)
    # Two map rows are in use at a time, so row r lives in slot r % 2.
    lights, noises = np.zeros((2, padded), np.float32), np.zeros((2, padded), np.float32)
    held = np.full(2, -1)
    one, white = np.float32(1), np.float32(255)
    for y in range(height):
        top = np.int64(tops[y])
        for needed in range(top, top + 2):
            if held[needed % 2] != needed:
                held[needed % 2] = needed
                _widen(maps[:3], needed, lefts, shares, lights[needed % 2])
                _widen(maps[3:], needed, lefts, shares, noises[needed % 2])
        odd = one - downs[y] if top % 2 else downs[y]
        for i in range(3 * width):
            values[i] = np.float32(rows[y, i]) / white
        for i in range(padded):
            light[i] = lights[0, i] + odd * (lights[1, i] - lights[0, i])
            noise[i] = noises[0, i] + odd * (noises[1, i] - noises[0, i])
        _curve(values, light, noise)
        for i in range(3 * width):
            enhanced[y, i] = np.int32(min(max(values[i], np.float32(0)), one) * white + np.float32(0.5))
    return enhanced.reshape(height, width, 3)
