"""Motion blur: the picture slides over the sensor while the shutter is open."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.errors import InputError
from tapetum.frame import MAX_SIDE, Bgr, Frame, to_bgr8
from tapetum.jit import kernel
from tapetum.simulate.srgb import ENCODE, STEPS, to_linear


def motion_blur(frame: Frame, smear: tuple[float, float]) -> Bgr:
    """The frame smeared along a line of `smear` pixels (x, y), centred so that no box moves.

    Light adds up linearly, so lamps leave bright streaks where a blur of grey levels would dim them.
    """
    if not math.hypot(*smear) <= MAX_SIDE:
        raise InputError(f"a smear is at most {MAX_SIDE} pixels long, not {smear}")
    image = to_bgr8(frame)
    shifts, weights = _line_taps(smear)
    across, down = np.abs(shifts).max(axis=0).tolist()
    padded = to_linear(cv2.copyMakeBorder(image, down, down, across, across, cv2.BORDER_REPLICATE))
    blurred = np.empty_like(image)
    starts = (shifts + np.array([across, down])) * np.array([3, 1])
    _sum_taps(padded.reshape(len(padded), -1), starts, weights, ENCODE, blurred.reshape(len(image), -1))
    return blurred


def _line_taps(smear: tuple[float, float]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The pixels that the line passes through, and the share of the exposure spent in each."""
    samples = 8 * math.ceil(math.hypot(*smear)) + 1
    along = (np.arange(samples) - samples // 2) / samples
    shifts, counts = np.unique(np.rint(np.outer(along, smear)).astype(np.int64), axis=0, return_counts=True)
    return shifts, (counts / samples).astype(np.float32)


@kernel
def _sum_taps(
    light: NDArray[Any],
    starts: NDArray[np.int64],
    weights: NDArray[np.float32],
    encode: NDArray[np.uint8],
    picture: NDArray[np.uint8],
) -> None:
    """light (padded h, padded 3w), starts (taps, 2) as column and row, weights (taps) -> picture (h, 3w)."""
    height, length = picture.shape
    total = np.empty(length, np.float32)
    for y in range(height):
        total[:] = 0.5
        for tap in range(len(weights)):
            row = light[y + starts[tap, 1], starts[tap, 0] :]
            weight = weights[tap] * np.float32(STEPS)
            for i in range(length):
                total[i] += weight * row[i]
        for i in range(length):  # the rounding of thousands of taps can add up to more than white
            picture[y, i] = encode[min(np.uint32(total[i]), np.uint32(STEPS))]
