"""A small image sensor at high gain."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.errors import InputError
from tapetum.frame import Bgr
from tapetum.jit import kernel
from tapetum.simulate.srgb import ENCODE, STEPS, Linear

# A random byte picks one of these, which is many times faster than drawing a normal deviate.
_NORMAL = np.array([NormalDist().inv_cdf((byte + 0.5) / 256) for byte in range(256)], np.float32)

# Demosaicing shares each colour sample over a 2x2 cell, so part of the noise is coarser and coloured.
_COLOURED_VARIANCE = 0.35
_GREY_GRAIN = _NORMAL * math.sqrt(1 - _COLOURED_VARIANCE)
_COLOUR_GRAIN = _NORMAL * math.sqrt(_COLOURED_VARIANCE)


@dataclass(frozen=True, slots=True)
class Sensor:
    white_electrons: float = 1500.0
    """Electrons in a pixel that shows as white. A higher ISO means fewer, and so more shot noise."""
    read_noise: float = 2.0
    """Electrons, as a standard deviation. It is what remains in the shadows."""

    def __post_init__(self) -> None:
        if not (self.white_electrons > 0 and self.read_noise >= 0):
            raise InputError(f"white_electrons is above 0 and read_noise is 0 or more, unlike in {self}")

    def capture(self, light: Linear, rng: np.random.Generator) -> Bgr:
        """The 8-bit picture that this sensor makes of `light`."""
        height, width, _ = light.shape
        grey = cv2.LUT(_random_bytes(rng, height, width), _GREY_GRAIN)
        colour = cv2.LUT(_random_bytes(rng, (height + 1) // 2, (width + 1) // 2 * 3), _COLOUR_GRAIN)
        shot_variance = np.float32(1 / self.white_electrons)
        read_variance = np.float32((self.read_noise / self.white_electrons) ** 2)
        rows = np.ascontiguousarray(light, np.float32).reshape(height, 3 * width)
        return _expose(rows, grey, colour, shot_variance, read_variance, ENCODE).reshape(light.shape)


def _random_bytes(rng: np.random.Generator, rows: int, columns: int) -> NDArray[np.uint8]:
    words = rng.bit_generator.random_raw(rows * columns // 4 + 1).astype(np.uint32)
    return words.view(np.uint8)[: rows * columns].reshape(rows, columns)


@kernel
def _expose(
    light: NDArray[Any],
    grey: NDArray[Any],
    colour: NDArray[Any],
    shot_variance: np.float32,
    read_variance: np.float32,
    encode: NDArray[np.uint8],
) -> NDArray[np.uint8]:
    """light (h, 3w), grey (h, w) and colour (h/2, 3w/2) noise -> (h, 3w) grey levels."""
    height, length = light.shape
    picture = np.empty((height, length), np.uint8)
    noise = np.empty(length, np.float32)
    steps = np.empty(length, np.uint32)
    zero, half, top = np.float32(0), np.float32(0.5), np.float32(STEPS)
    for y in range(height):
        for x in range(length // 3):
            for channel in range(3):
                noise[3 * x + channel] = grey[y, x] + colour[y >> 1, 3 * (x >> 1) + channel]
        row = light[y]
        for i in range(length):
            value = row[i] + noise[i] * np.sqrt(row[i] * shot_variance + read_variance)
            steps[i] = np.int32(min(max(zero, value * top + half), top))
        for i in range(length):
            picture[y, i] = encode[steps[i]]
    return picture
