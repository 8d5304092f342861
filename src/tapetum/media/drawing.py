"""The colours and lettering that all of tapetum's pictures share."""

import cv2

from tapetum.frame import Bgr

Colour = tuple[int, int, int]
"""Blue, green, red."""

GREEN: Colour = (120, 235, 70)
AMBER: Colour = (50, 190, 255)
RED: Colour = (80, 80, 255)
WHITE: Colour = (240, 240, 240)
CHARCOAL: Colour = (28, 24, 22)

_FONT = cv2.FONT_HERSHEY_SIMPLEX


def text_width(text: str, height: int) -> int:
    return cv2.getTextSize(text, _FONT, *_style(height))[0][0]


def write(image: Bgr, text: str, left: int, baseline: int, height: int, colour: Colour = WHITE) -> None:
    """Text whose capitals are about `height` pixels tall."""
    scale, thickness = _style(height)
    cv2.putText(image, text, (left, baseline), _FONT, scale, colour, thickness, cv2.LINE_AA)


def write_tag(image: Bgr, text: str, left: int, bottom: int, height: int, colour: Colour) -> None:
    """Text on a dark plate, moved into the picture if it would stick out."""
    margin = height // 2
    w, h = text_width(text, height) + 2 * margin, height + 2 * margin
    left, top = max(min(left, image.shape[1] - w), 0), max(min(bottom, image.shape[0]) - h, 0)
    image[top : top + h, left : left + w] = CHARCOAL
    write(image, text, left + margin, top + margin + height, height, colour)


def _style(height: int) -> tuple[float, int]:
    return height / 22, max(height // 10, 1)
