"""A track drawn on its video: box, trail, confidence and state."""

from collections import deque
from itertools import pairwise

import cv2

from tapetum.frame import Bgr
from tapetum.media.drawing import AMBER, GREEN, RED, WHITE, write_tag
from tapetum.result import TrackPoint

_TRAIL_FRAMES = 45
_DOUBTFUL_BELOW = 0.4
_FRACTION_BITS = 4  # OpenCV draws between pixels when given fixed-point places, so the box does not jitter


class Overlay:
    """Draws one target. Give it the frames in order, as it remembers the trail."""

    def __init__(self) -> None:
        self._trail: deque[tuple[int, int]] = deque(maxlen=_TRAIL_FRAMES)

    def draw(self, image: Bgr, point: TrackPoint) -> Bgr:
        """A copy of the image with the track on it."""
        canvas = image.copy()
        letters = max(min(canvas.shape[:2]) // 55, 9)
        line = max(letters // 6, 1)
        status = f"frame {point.frame}   {point.time:.2f} s   {point.state}"
        write_tag(canvas, status, letters, 3 * letters, letters, WHITE if point.box else RED)
        if point.box is None:
            self._trail.clear()
            return canvas
        x, y, w, h = point.box
        colour = AMBER if point.confidence < _DOUBTFUL_BELOW else GREEN
        self._trail.append(_fixed_point(*point.box.centre))
        for age, (newer, older) in enumerate(pairwise(reversed(self._trail))):
            faded = [value * (1 - 0.7 * age / _TRAIL_FRAMES) for value in colour]
            cv2.line(canvas, newer, older, faded, max(line // 2, 1), cv2.LINE_AA, _FRACTION_BITS)
        corners = _fixed_point(x, y), _fixed_point(x + w, y + h)
        cv2.rectangle(canvas, *corners, colour, line, cv2.LINE_AA, _FRACTION_BITS)
        write_tag(canvas, f"{point.confidence:.0%}", round(x) - line // 2, round(y) - line, letters, colour)
        return canvas


def _fixed_point(x: float, y: float) -> tuple[int, int]:
    # OpenCV's whole numbers are pixel centres; a box's are pixel corners.
    return round((x - 0.5) * 2**_FRACTION_BITS), round((y - 0.5) * 2**_FRACTION_BITS)
