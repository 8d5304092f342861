"""How far the whole picture moved between two frames."""

import cv2
import numpy as np

from tapetum.box import Box
from tapetum.features.patch import View, size_with_area, small_grey
from tapetum.frame import Frame
from tapetum.jit import kernel

_THUMBNAIL_AREA = 72 * 40
# A lower peak than this is noise, as after a black frame.
_CHANCE = 0.05


class CameraMotion:
    """Phase correlation between thumbnails of consecutive frames.

    Unlike `cv2.phaseCorrelate`, it transforms each thumbnail once.
    """

    def __init__(self, frame: Box, area: int = _THUMBNAIL_AREA) -> None:
        """A thumbnail has about `area` pixels."""
        self._frame = frame
        sides = size_with_area(frame.w, frame.h, area)
        w, h = (2 * cv2.getOptimalDFTSize(min(max(round(side / 2), 8), 128)) for side in sides)
        self._size = w, h
        self._taper = cv2.createHanningWindow(self._size, cv2.CV_32F)
        self._thumbnail = np.empty((h, w), np.float32)
        self._earlier: Frame = np.zeros((h, w, 2), np.float32)

    def shift(self, view: View) -> tuple[float, float]:
        """The motion since the last call, in the frame's pixels: none if the two have nothing in common."""
        w, h = self._size
        grey = small_grey(view.thumbnail((2 * w, 2 * h)), 2)
        _level_and_taper(grey, self._taper, self._thumbnail)
        phases, self._earlier = self._earlier, cv2.dft(self._thumbnail, flags=cv2.DFT_COMPLEX_OUTPUT)
        _phase_difference(self._earlier.reshape(-1), phases.reshape(-1))
        across, down, likeness = _centroid(cv2.idft(phases, flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE))
        if not likeness > _CHANCE:
            return 0.0, 0.0
        return across * self._frame.w / w, down * self._frame.h / h


@kernel
def _level_and_taper(grey: Frame, taper: Frame, out: Frame) -> None:
    """(grey - its mean) * taper, all (h, w)."""
    mean = np.float32(grey.mean())
    for y in range(grey.shape[0]):
        for x in range(grey.shape[1]):
            out[y, x] = (np.float32(grey[y, x]) - mean) * taper[y, x]


@kernel
def _phase_difference(later: Frame, earlier: Frame) -> None:
    """Replace `earlier` by later * conj(earlier) at unit length. Both are (2n,), in complex pairs."""
    for i in range(len(later) // 2):
        real = later[2 * i] * earlier[2 * i] + later[2 * i + 1] * earlier[2 * i + 1]
        imaginary = later[2 * i + 1] * earlier[2 * i] - later[2 * i] * earlier[2 * i + 1]
        length = np.sqrt(real * real + imaginary * imaginary) + np.float32(1e-6)
        earlier[2 * i], earlier[2 * i + 1] = real / length, imaginary / length


@kernel
def _centroid(scores: Frame) -> tuple[float, float, float]:
    """The centre of the 5x5 scores around the peak of a cyclic (h, w), as a signed shift, and their sum."""
    h, w = scores.shape
    best = scores.argmax()
    top, left = (best // w + h // 2) % h - h // 2, (best % w + w // 2) % w - w // 2
    across = down = total = 0.0
    for y in range(top - 2, top + 3):
        for x in range(left - 2, left + 3):
            score = scores[y % h, x % w]
            across, down, total = across + x * score, down + y * score, total + score
    return across / total, down / total, total
