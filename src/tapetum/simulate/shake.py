"""A camera in gusty wind: a damped spring that gusts knock away from its aim."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.box import Box
from tapetum.frame import Bgr

_STEP = 1 / 120
"""Seconds. Fixed, so that a seed gives the same wind at any frame rate."""
_SHUTTER = 1 / 40
_FREQUENCY = 2 * math.pi * 1.6
"""Radians a second, of a gimbal swinging back."""
_DAMPING = 0.35
_GUSTS_A_SECOND = 1.2
# Sideways and up in picture widths, and roll in radians, each per second.
_GUST = np.array([0.55, 0.4, 0.4])
_TREMOR = 0.03
"""The engines' push in each step, as a share of a gust."""
_MEMORY = 3.0
"""Seconds after which a gust has died away, so that a longer gap between frames need not be simulated."""


@dataclass(frozen=True, slots=True)
class Jolt:
    """How a frame is knocked: rolled about its centre, then shifted."""

    shift: tuple[float, float]
    """Pixels."""
    roll: float
    """Radians, clockwise on the screen."""
    smear: tuple[float, float]
    """Pixels that the picture slides while the shutter is open."""
    size: tuple[int, int]

    @property
    def matrix(self) -> NDArray[np.float64]:
        """The jolt as OpenCV's 2x3 affine matrix."""
        cos, sin = math.cos(self.roll), math.sin(self.roll)
        # OpenCV counts from the first pixel's centre, and boxes from its corner.
        x, y = self._move_point(0.5, 0.5)
        return np.array([[cos, -sin, x - 0.5], [sin, cos, y - 0.5]])

    def move_image(self, image: Bgr) -> Bgr:
        # A mirrored border would show the target twice.
        return cv2.warpAffine(image, self.matrix, self.size, borderMode=cv2.BORDER_REPLICATE)

    def move_box(self, box: Box) -> Box | None:
        """The box of the ellipse inside `box` after the jolt, or None if that is out of the picture."""
        cos, sin = math.cos(self.roll), math.sin(self.roll)
        w, h = math.hypot(box.w * cos, box.h * sin), math.hypot(box.w * sin, box.h * cos)
        moved = Box.around(self._move_point(*box.centre), w, h)
        return moved if moved.intersection(Box(0, 0, *self.size)).area else None

    def _move_point(self, x: float, y: float) -> tuple[float, float]:
        middle = complex(*self.size) / 2
        turn = complex(math.cos(self.roll), math.sin(self.roll))
        point = (complex(x, y) - middle) * turn + middle + complex(*self.shift)
        return point.real, point.imag


class Wind:
    """The camera's jolts over time. It is at rest at the first time asked for."""

    def __init__(self, rng: np.random.Generator, strength: float = 1.0) -> None:
        self._rng = rng
        self._gust = strength * _GUST
        self._pose = np.zeros(3)
        self._velocity = np.zeros(3)
        self._step: int | None = None

    def jolt(self, time: float, size: tuple[int, int]) -> Jolt:
        step = round(time / _STEP)
        for _ in range(0 if self._step is None else min(step - self._step, round(_MEMORY / _STEP))):
            self._advance()
        self._step = step
        x, y, roll = self._pose.tolist()
        across, down, _ = (self._velocity * _SHUTTER).tolist()
        side = max(size)
        return Jolt((x * side, y * side), roll, (across * side, down * side), size)

    def _advance(self) -> None:
        push = 1.0 if self._rng.uniform() < _GUSTS_A_SECOND * _STEP else _TREMOR
        self._velocity += push * self._gust * self._rng.standard_normal(3)
        self._velocity -= (_FREQUENCY**2 * self._pose + 2 * _DAMPING * _FREQUENCY * self._velocity) * _STEP
        self._pose += self._velocity * _STEP
