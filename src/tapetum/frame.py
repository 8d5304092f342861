"""Frames as callers hand them in: BGR, BGRA or grey; 8 or 16 bit; any strides."""

from abc import ABC, abstractmethod
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.errors import InputError

Frame = NDArray[Any]
"""Any frame that `frame_size` accepts."""
Bgr = NDArray[Any]
"""A frame of shape (height, width, 3) and type uint8."""

Size = tuple[int, int]
"""Width and height."""

MAX_SIDE = 16_384


class LazyFrame(ABC):
    """A `Bgr` that is made only where it is read. A tracker reads a twentieth of a 1080p frame."""

    shape: tuple[int, int, int]
    dtype, ndim = np.dtype(np.uint8), 3

    @property
    @abstractmethod
    def whole(self) -> Bgr: ...

    @abstractmethod
    def __getitem__(self, place: tuple[slice, slice]) -> Bgr:
        """These rows and columns of `whole`."""

    @abstractmethod
    def thumbnail(self, size: Size) -> Bgr:
        """The `thumbnail` of `whole`."""


def check_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise InputError(f"a frame is 1 to {MAX_SIDE} pixels a side, but this one is {width}x{height}")


def frame_size(frame: Frame | LazyFrame) -> Size:
    """The width and height of a frame, or an error that says why it is not one."""
    if not isinstance(frame, np.ndarray | LazyFrame):
        raise InputError(f"a frame is a NumPy array, not {type(frame).__name__}")
    if frame.dtype not in (np.uint8, np.uint16):
        raise InputError(f"a frame holds uint8 or uint16 values, not {frame.dtype}")
    if not (frame.ndim == 2 or (frame.ndim == 3 and frame.shape[2] in (1, 3, 4))):
        raise InputError(f"a frame has shape (height, width) or (height, width, 1|3|4), not {frame.shape}")
    height, width = frame.shape[:2]
    check_size(width, height)
    return width, height


def thumbnail(frame: Frame | LazyFrame, size: Size) -> Frame:
    """Single pixels on an even grid: the cheapest look at a whole frame, as it fetches the fewest rows."""
    if isinstance(frame, LazyFrame):
        return frame.thumbnail(size)
    return cv2.resize(frame, size, interpolation=cv2.INTER_NEAREST)


def colour_view(frame: Frame) -> Frame:
    """The frame as three channels, without a copy: grey is repeated and alpha left out."""
    if frame.ndim == 3 and frame.shape[2] >= 3:
        return frame[:, :, :3]
    return np.broadcast_to(np.atleast_3d(frame), (*frame.shape[:2], 3))


class Levels:
    """Maps 16-bit frames to 8 bits by the range that they use.

    A thermal camera fills a few hundred of the 65,536 levels, so dropping the low byte would leave a flat
    picture. The range follows the scene slowly, so that a target keeps its grey from frame to frame.
    """

    _RATE = 0.05
    _SAMPLES_A_SIDE = 48

    def __init__(self) -> None:
        self._range: NDArray[np.float64] | None = None

    def measure(self, frame: Frame) -> tuple[float, float]:
        """The gain and offset that bring this frame into 0 to 255."""
        if frame.dtype == np.uint8:
            return 1.0, 0.0
        down, across = (side // self._SAMPLES_A_SIDE + 1 for side in frame.shape[:2])
        values = np.sort(colour_view(frame)[::down, ::across], axis=None)
        outliers = len(values) // 500  # dead and stuck pixels
        seen = values[[outliers, -1 - outliers]].astype(np.float64)
        if seen[1] > seen[0]:  # a blank frame says nothing about the scene
            held = self._range
            unrelated = held is None or seen[0] > held[1] or seen[1] < held[0]
            self._range = seen if held is None or unrelated else held + self._RATE * (seen - held)
        low, high = (0.0, 65_535.0) if self._range is None else self._range
        headroom = (high - low) / 8  # for a small target that is hotter or colder than all the samples
        low, high = max(low - headroom, 0.0), min(high + headroom, 65_535.0)
        gain = 255.0 / (high - low)
        return float(gain), float(-low * gain)


def narrowed(frame: Frame, gain: float, offset: float) -> Frame:
    """A 16-bit frame in 8 bits, by what `Levels.measure` gave."""
    return cv2.addWeighted(frame, gain, frame, 0, offset, dtype=cv2.CV_8U)


def to_bgr8(frame: Frame, levels: Levels | None = None) -> Bgr:
    """A contiguous 8-bit BGR frame, which is `frame` itself if it is one already.

    Pass the same `levels` for all frames of a video, so that 16-bit ones do not flicker.
    """
    frame_size(frame)
    if frame.dtype == np.uint16:
        frame = narrowed(frame, *(levels or Levels()).measure(frame))
    if frame.ndim == 3 and frame.shape[2] == 3:
        return np.ascontiguousarray(frame)
    return cv2.cvtColor(frame, cv2.COLOR_BGRA2BGR if frame.shape[2:] == (4,) else cv2.COLOR_GRAY2BGR)
