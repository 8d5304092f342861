"""LIME (Guo, Li and Ling, 2017): divide the image by a smoothed map of its brightest channel."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.enhancers.base import Enhancer
from tapetum.frame import Bgr
from tapetum.jit import kernel

_SMOOTHNESS = 0.15
_GAMMA = 0.8
_SIGMA = 2.0
_EPSILON = 1e-3
_MAX_SIDE = 320  # light varies slowly, so a small map holds it
_SHARES_OF_WHITE = np.arange(256, dtype=np.float32) / 255


class Lime(Enhancer):
    """The weighted least squares are solved along rows and then columns, and no denoiser follows."""

    stateless = True

    def enhance(self, image: Bgr) -> Bgr:
        height, width, _ = image.shape
        colours = blue, green, red = cv2.split(image)
        size = min(width, _MAX_SIDE), min(height, _MAX_SIDE)
        brightest = cv2.LUT(cv2.max(cv2.max(blue, green), red), _SHARES_OF_WHITE)
        rough = cv2.resize(brightest, size, interpolation=cv2.INTER_AREA)
        light = _smooth_columns(rough, _stiffness(rough))
        light = _smooth_columns(np.ascontiguousarray(light.T), _stiffness(rough.T)).T
        gain = cv2.resize(np.maximum(light, 1 / 255) ** -_GAMMA, (width, height))
        return cv2.merge([cv2.multiply(colour, gain, dtype=cv2.CV_8U) for colour in colours])


def _stiffness(light: NDArray[Any]) -> NDArray[Any]:
    """How hard each pixel is tied to the one below: weakly across an edge, whose gradients agree."""
    gradient = np.diff(light, axis=0, append=light[-1:])
    coherent = cv2.GaussianBlur(gradient, (0, 0), _SIGMA)
    return np.ascontiguousarray(_SMOOTHNESS / ((np.abs(coherent) + _EPSILON) * (np.abs(gradient) + _EPSILON)))


@kernel
def _smooth_columns(values: NDArray[Any], ties: NDArray[Any]) -> NDArray[Any]:
    """The t (h, w) that minimises (t - values)^2 + ties * (t below - t)^2, by Thomas's algorithm."""
    height, width = values.shape
    smooth, stiffness = values.copy(), np.ones_like(values)
    for y in range(1, height):
        for x in range(width):
            pull = ties[y - 1, x] / (stiffness[y - 1, x] + ties[y - 1, x])
            stiffness[y, x] += pull * stiffness[y - 1, x]
            smooth[y, x] += pull * smooth[y - 1, x]
    smooth[-1] /= stiffness[-1]
    for y in range(height - 2, -1, -1):
        for x in range(width):
            smooth[y, x] = (smooth[y, x] + ties[y, x] * smooth[y + 1, x]) / (stiffness[y, x] + ties[y, x])
    return smooth
