"""How far the whole picture moved between two frames."""

import cv2
import numpy as np

from tapetum.box import Box
from tapetum.features.patch import View, size_with_area, small_grey
from tapetum.frame import Frame

_THUMBNAIL_AREA = 72 * 40
# A lower peak than this is noise, as after a black frame.
_CHANCE = 0.05


class CameraMotion:
    """Phase correlation between thumbnails of consecutive frames."""

    def __init__(self, frame: Box) -> None:
        self._frame = frame
        sides = size_with_area(frame.w, frame.h, _THUMBNAIL_AREA)
        # Even sides, or OpenCV's answer is half a pixel off.
        w, h = (2 * cv2.getOptimalDFTSize(min(max(round(side / 2), 8), 128)) for side in sides)
        self._size = w, h
        self._taper = cv2.createHanningWindow(self._size, cv2.CV_32F)
        self._earlier: Frame | None = None

    def shift(self, view: View) -> tuple[float, float]:
        """The motion since the last call, in the frame's pixels: none if the two have nothing in common."""
        w, h = self._size
        # The time goes in fetching the frame's rows from memory, and the nearest pixel needs half as many.
        grey = small_grey(view.sample(self._frame, (2 * w, 2 * h), cv2.INTER_NEAREST), 2)
        thumbnail = (grey - np.float32(cv2.mean(grey)[0])) * self._taper
        earlier, self._earlier = self._earlier, thumbnail
        if earlier is None:
            return 0.0, 0.0
        (across, down), likeness = cv2.phaseCorrelate(earlier, thumbnail)
        if not likeness > _CHANCE:
            return 0.0, 0.0
        return across * self._frame.w / w, down * self._frame.h / h
