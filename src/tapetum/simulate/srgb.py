"""Between 8-bit sRGB and linear light, where exposure, blur and noise really happen."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.frame import Bgr

Linear = NDArray[Any]
"""Light in float32, shape (height, width, 3), BGR. 1 is the brightest that the picture can show."""

STEPS = 8191
"""Fine enough that the darkest two grey levels, 1/3294 apart, stay distinct."""

_grey = np.arange(256) / 255
_DECODE = np.where(_grey <= 0.04045, _grey / 12.92, ((_grey + 0.055) / 1.055) ** 2.4).astype(np.float32)

ENCODE = np.rint(np.interp(np.arange(STEPS + 1) / STEPS, _DECODE, np.arange(256))).astype(np.uint8)
"""The grey level of the light `index / STEPS`."""


def to_linear(image: Bgr) -> Linear:
    return cv2.LUT(image, _DECODE)
