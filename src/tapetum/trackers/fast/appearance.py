"""What the degradation model's cues have learnt of this very target, which tells it from look-alikes."""

from typing import NamedTuple

import cv2

from tapetum.box import Box
from tapetum.features.correlation import Spectrum, peak
from tapetum.features.histogram import Bins, Map
from tapetum.features.patch import View
from tapetum.frame import Bgr, Frame, Size
from tapetum.trackers.cues import ColourCue, GradientCue
from tapetum.trackers.fast.motion import Point
from tapetum.trackers.window import Layout

# Every box is stretched to the same square, so the cues follow changes of shape.
_TARGET, _PATCH = 36, 64
_LAYOUT = Layout((_PATCH, _PATCH), (_TARGET, _TARGET))
_NEAR = 7  # patch pixels from the box within which the filter may put the target
_MIDDLE = slice(_LAYOUT.places[0] // 2 - _NEAR, _LAYOUT.places[0] // 2 + _NEAR + 1)
_INSIDE = slice((_PATCH - _TARGET) // 2, (_PATCH + _TARGET) // 2)
_GRADIENT_RATE, _COLOUR_RATE, _USUAL_RATE = 0.02, 0.04, 0.05
_FIRST_GRADIENT, _FIRST_COLOUR_SHARE = 0.5, 0.9  # no later frame matches as the first does
_SHARP, _SHARP_SHORTFALL = 0.3, 0.1


class Opinion(NamedTuple):
    gradient: float
    """The filter's score less its usual one, like `colour`."""
    colour: float
    centre: Point
    """Where the filter puts the target."""
    sharp: bool
    """Whether the filter alone could follow it."""
    box: Box
    patch: Bgr
    spectrum: Spectrum
    bins: Bins


class Appearance:
    def __init__(self, view: View, box: Box) -> None:
        self._gradient, self._colour = GradientCue(_LAYOUT, _GRADIENT_RATE), ColourCue(_LAYOUT, _COLOUR_RATE)
        patch = _sample(view, box)
        bins = self._colour.describe(patch)
        self._gradient.learn(self._gradient.describe(patch), (0, 0))
        self._colour.learn(bins, (0, 0))
        self._usual_gradient = _FIRST_GRADIENT
        self._usual_colour = _FIRST_COLOUR_SHARE * self._colour_score(bins)

    def judge(self, view: View, box: Box) -> Opinion:
        patch = _sample(view, box)
        spectrum, bins = self._gradient.describe(patch), self._colour.describe(patch)
        score, centre = self._filter_peak(spectrum, box)
        gradient, colour = score - self._usual_gradient, self._colour_score(bins) - self._usual_colour
        return Opinion(gradient, colour, centre, self._is_sharp(score), box, patch, spectrum, bins)

    def locate(self, view: View, box: Box) -> Point | None:
        """The target's centre, if the filter alone is sure that it is near the middle of `box`."""
        score, centre = self._filter_peak(self._gradient.describe(_sample(view, box)), box)
        return centre if self._is_sharp(score) else None

    def learn(self, opinion: Opinion, centre: Point) -> None:
        """Learn from the patch behind `opinion`, whose target was at `centre`."""
        box = opinion.box
        x, y = box.centre
        offset = (centre[0] - x) / box.w * _TARGET, (centre[1] - y) / box.h * _TARGET
        self._gradient.learn(opinion.spectrum, offset)
        self._colour.learn(opinion.bins, offset)
        self._usual_gradient += _USUAL_RATE * opinion.gradient
        self._usual_colour += _USUAL_RATE * opinion.colour

    def colour_map(self, view: View, size: Size) -> Map:
        """How like the target's each colour of the whole frame is."""
        return self._colour.by_pixel(self._colour.describe(view.thumbnail(size)))

    def maps(self, opinion: Opinion) -> dict[str, Frame]:
        scores = {"gradient score": self._gradient.score(opinion.spectrum)}
        return {"candidate": opinion.patch} | scores | self._colour.maps(opinion.bins)

    def _filter_peak(self, spectrum: Spectrum, box: Box) -> tuple[float, Point]:
        near = self._gradient.score(spectrum)[_MIDDLE, _MIDDLE]
        (x, y), (across, down) = box.centre, peak(near)
        return near.item(near.argmax()), (x + across * box.w / _TARGET, y + down * box.h / _TARGET)

    def _is_sharp(self, score: float) -> bool:
        return score > max(_SHARP, self._usual_gradient - _SHARP_SHORTFALL)

    def _colour_score(self, bins: Bins) -> float:
        return cv2.mean(self._colour.by_pixel(bins)[_INSIDE, _INSIDE])[0]


def _sample(view: View, box: Box) -> Bgr:
    return view.sample(box.scaled(_PATCH / _TARGET), _LAYOUT.patch)
