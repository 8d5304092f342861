"""How far the whole picture moved between two frames."""

import cv2
import numpy as np

from tapetum.box import Box
from tapetum.features.patch import View, size_with_area


class CameraMotion:
    """Phase correlation between thumbnails of consecutive frames."""

    def __init__(self, frame: Box, area: int = 128 * 72) -> None:
        self._frame = frame
        w, h = (
            cv2.getOptimalDFTSize(min(max(round(n / 2), 8), 128)) * 2
            for n in size_with_area(*frame[2:], area)
        )
        self._size = w, h
        self._taper = cv2.createHanningWindow(self._size, cv2.CV_32F)
        self._earlier: np.ndarray | None = None

    def shift(self, view: View) -> tuple[float, float]:
        """The motion since the last call, in the frame's pixels."""
        w, h = self._size
        grey = cv2.cvtColor(view.sample(self._frame, (2 * w, 2 * h)), cv2.COLOR_BGR2GRAY)
        thumbnail = cv2.resize(grey, self._size, interpolation=cv2.INTER_AREA).astype(np.float32)
        thumbnail = (thumbnail - thumbnail.mean()) * self._taper
        earlier, self._earlier = self._earlier, thumbnail
        if earlier is None:
            return 0.0, 0.0
        (across, down), strength = cv2.phaseCorrelate(earlier, thumbnail)
        if not strength > 0.05:
            return 0.0, 0.0
        return across * self._frame.w / w, down * self._frame.h / h
