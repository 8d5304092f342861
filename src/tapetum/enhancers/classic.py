"""The baselines that a learned enhancer has to beat."""

import math

import cv2
import numpy as np

from tapetum.enhancers.base import Enhancer
from tapetum.frame import Bgr


class Gamma(Enhancer):
    """The power curve that takes the image's mean level to mid-grey. It never darkens."""

    stateless = True
    _TARGET = 0.45

    def enhance(self, image: Bgr) -> Bgr:
        level = min(max(sum(cv2.mean(image)) / 3, 1) / 255, self._TARGET)
        curve = 255 * np.linspace(0, 1, 256) ** (math.log(self._TARGET) / math.log(level))
        return cv2.LUT(image, np.rint(curve).astype(np.uint8))


class Clahe(Enhancer):
    """Contrast-limited adaptive histogram equalisation of the luma."""

    stateless = True

    def enhance(self, image: Bgr) -> Bgr:
        # It works in buffers of its own, so threads cannot share one.
        equaliser = cv2.createCLAHE(clipLimit=4.0, tileGridSize=(4, 4))
        luma, *chroma = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
        return cv2.cvtColor(cv2.merge([equaliser.apply(luma), *chroma]), cv2.COLOR_YCrCb2BGR)
