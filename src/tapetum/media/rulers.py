"""A frame with pixel rulers, for reading off a box."""

import cv2

from tapetum.frame import Bgr
from tapetum.media.drawing import CHARCOAL, WHITE, text_width, write

_STEPS = (10, 20, 50, 100, 200, 500, 1000, 2000)


def with_rulers(image: Bgr) -> Bgr:
    """The frame with a faint grid, and rulers below it and to its right.

    The frame keeps the top-left corner, so an image viewer's own coordinates are the box's too.
    """
    height, width = image.shape[:2]
    letters = max(max(width, height) // 110, 9)
    label_width = text_width(str(max(width, height)), letters)
    step = next((step for step in _STEPS if step >= 1.6 * label_width), _STEPS[-1])
    fine = step // (10 if step >= 50 else 5)

    lined = image.copy()
    lined[::step] = lined[:, ::step] = (128, 128, 128)
    picture = cv2.addWeighted(image, 0.5, lined, 0.5, 0)
    below, beside = 3 * letters, label_width + 2 * letters
    canvas = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=CHARCOAL)

    for spacing, length in (
        (fine, letters // 3),
        (step // 2 if step >= 50 else step, 2 * letters // 3),
        (step, letters),
    ):
        canvas[height : height + length, : width + 1 : spacing] = WHITE
        canvas[: height + 1 : spacing, width : width + length] = WHITE
    for x in range(0, width + 1, step):
        left = max(x - text_width(str(x), letters) // 2, 0)
        write(canvas, str(x), left, height + 5 * letters // 2, letters)
    for y in range(0, height + 1, step):
        write(canvas, str(y), width + 3 * letters // 2, max(y + letters // 2, letters + 1), letters)
    return canvas
