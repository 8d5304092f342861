"""An enhancer that works only after dark."""

import numpy as np

from tapetum.enhancers.base import Enhancer
from tapetum.frame import Bgr, Frame, frame_size, thumbnail, to_bgr8

# Grey levels. The gap between them is wider than passing clouds or a camera's exposure steps.
_DARK_BELOW = 60
_LIGHT_ABOVE = 85
_BLANK_BELOW = 2
_PATIENCE = 15  # frames; a shadow or a headlight passes sooner
_SAMPLES_A_SIDE = 32


def light_level(frame: Frame) -> float:
    """The grey level that the brightest channel reaches in a quarter of the frame."""
    frame_size(frame)
    samples = to_bgr8(thumbnail(frame, (_SAMPLES_A_SIDE, _SAMPLES_A_SIDE)))
    levels = np.sort(np.maximum(np.maximum(samples[..., 0], samples[..., 1]), samples[..., 2]), axis=None)
    return float(levels[3 * len(levels) // 4])


class Auto(Enhancer):
    """Runs `enhancer` in the dark, and leaves good light untouched.

    The first frame decides at once. After that the light must change clearly, and stay changed.
    """

    def __init__(self, enhancer: Enhancer) -> None:
        self.enhancer, self.stateless = enhancer, enhancer.stateless
        self._dark: bool | None = None
        self._frames_against = 0

    def reset(self) -> None:
        self._dark, self._frames_against = None, 0
        self.enhancer.reset()

    def wanted(self, frame: Frame) -> bool:
        level = light_level(frame)
        if level < _BLANK_BELOW:  # a dropped link looks like this too, so it changes nothing
            return self._dark is not False
        dark = level <= _LIGHT_ABOVE if self._dark else level < _DARK_BELOW
        self._frames_against = 0 if dark == self._dark else self._frames_against + 1
        if self._dark is None or self._frames_against > _PATIENCE:
            self._dark, self._frames_against = dark, 0
        return self._dark

    def enhance(self, image: Bgr) -> Bgr:
        return self.enhancer.enhance(image)
