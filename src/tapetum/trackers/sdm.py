"""The statistical degradation model, which is Staple (Bertinetto et al., 2016) with a third cue, flow."""

from dataclasses import asdict
from typing import Any, NamedTuple

import cv2

from tapetum.box import Box
from tapetum.enhancers import Enhancer
from tapetum.features.correlation import Spectrum, peak
from tapetum.features.histogram import Map
from tapetum.features.patch import View
from tapetum.frame import Bgr, Frame, Levels, frame_size
from tapetum.result import Result
from tapetum.trackers.base import Tracker
from tapetum.trackers.cues import ColourCue, Cue, FlowCue, GradientCue
from tapetum.trackers.parameters import SdmParameters
from tapetum.trackers.scale import ScaleFilter
from tapetum.trackers.steering import Steering
from tapetum.trackers.window import Window

# A match's strength is its gradient score, plus this much of its colour score's lead over the patch's mean.
# Blur wipes out gradients, and the colour keeps such a frame from counting as lost.
_COLOUR_IN_STRENGTH = 0.5
# Confidence is strength over its running mean, since what is strong differs from target to target.
_FIRST_STRENGTH, _STRENGTH_RATE = 0.4, 0.03
# A gradient score below this share of the usual strength sends the search to the steered window.
_WEAK = 0.6
# That window must score this many times better: an occluder can pass for camera motion.
_CLEARLY_BETTER = 1.15
_BLANK = 0.1  # grey levels of deviation


class _Look(NamedTuple):
    """One window of a frame, as the gradient cue sees it."""

    window: Window
    view: View
    patch: Bgr
    spectrum: Spectrum
    score: Map
    best: float


class _Reading(NamedTuple):
    weight: float
    cue: Cue[Any]
    features: Any
    score: Map


class SdmTracker(Tracker):
    reads_patches = True

    def __init__(self, settings: SdmParameters, enhancer: Enhancer) -> None:
        self._settings, self._enhancer = settings, enhancer
        self._readings: list[_Reading] = []

    @property
    def parameters(self) -> dict[str, Any]:
        return asdict(self._settings)

    def maps(self) -> dict[str, Frame]:
        if not self._readings:
            return {}
        seen: dict[str, Frame] = {"patch": self._patch}
        for reading in reversed(self._readings):
            seen |= reading.cue.maps(reading.features)
        scores = {f"{reading.cue.name} score": reading.score for reading in self._readings}
        return seen | scores | {"merged score": self._merged()}

    def _init(self, frame: Frame, box: Box) -> None:
        settings = self._settings
        self._frame, self._levels = Box(0, 0, *frame_size(frame)), Levels()
        self._window = Window.around(box)
        layout = self._window.layout
        self._gradient = GradientCue(layout, settings.gradient_rate)
        self._histograms: list[tuple[float, Cue[Any]]] = [
            (settings.colour_merge, ColourCue(layout, settings.colour_rate))
        ]
        if settings.flow_merge:
            self._histograms.append((settings.flow_merge, FlowCue(layout, settings.flow_rate)))
        self._usual_strength = _FIRST_STRENGTH
        self._enhancer.reset()

        view = self._view(frame)
        self._steering = Steering(view, self._scene) if settings.flow_steering else None
        look = self._search(view, None)
        self._scale = ScaleFilter(look.view, box, self._frame, settings.scale_rate)
        self._read(look)
        self._learn(0.0, 0.0)

    def _update(self, frame: Frame, time: float | None) -> Result:
        view = self._view(frame)
        look = self._search(view, self._steering.steered(view, self._window) if self._steering else None)
        self._read(look)
        merged = self._merged()

        strength = self._strength(int(merged.argmax()))
        confidence = min(strength / self._usual_strength, 1.0)
        if not strength or confidence < self._settings.lost_below:
            if self._steering:
                self._steering.lost()
            return Result(None, confidence)

        across, down = peak(merged)
        window = look.window.moved(across * look.window.step, down * look.window.step, self._frame)
        window = window.scaled(self._scale.follow(look.view, window.box))
        self._learn(across, down)
        self._usual_strength += _STRENGTH_RATE * (strength - self._usual_strength)
        if self._steering:
            self._steering.found(self._window.box.centre, window.box.centre)
        self._window = window
        return Result(window.box, confidence)

    def _view(self, frame: Frame) -> View:
        return View(frame, self._frame, self._levels.measure(frame))

    def _search(self, view: View, steered: Window | None) -> _Look:
        """Look where the target was and, if the match there is weak, where the flow has carried it."""
        enhance = self._enhancer.wanted(view.image)
        here = self._look(view, self._window, enhance)
        if steered is None or here.best > _WEAK * self._usual_strength:
            return here
        there = self._look(view, steered, enhance)
        return there if there.best > _CLEARLY_BETTER * here.best else here

    def _look(self, view: View, window: Window, enhance: bool) -> _Look:
        patch = window.sample(view)
        if enhance:
            patch = self._enhancer.enhance(patch)
            view = View(patch, window.region)
        spectrum = self._gradient.describe(patch)
        score = self._gradient.score(spectrum)
        return _Look(window, view, patch, spectrum, score, score.item(score.argmax()))

    def _read(self, look: _Look) -> None:
        rest = 1 - sum(weight for weight, _ in self._histograms)
        self._patch, self._readings = look.patch, [_Reading(rest, self._gradient, look.spectrum, look.score)]
        for weight, cue in self._histograms:
            features = cue.describe(look.patch)
            self._readings.append(_Reading(weight, cue, features, cue.score(features)))

    def _merged(self) -> Map:
        """The paper's linear merge, whose maximum is the target's new centre."""
        first, *others = (reading.weight * reading.score for reading in self._readings)
        return sum(others, first)

    def _strength(self, place: int) -> float:
        # A blank patch matches nothing, though its mean grey would still score.
        if max(cv2.meanStdDev(self._patch)[1].ravel().tolist()) < _BLANK:
            return 0.0
        gradient, colour = self._readings[0].score, self._readings[1].score
        colour_lead = colour.item(place) - cv2.mean(colour)[0]
        return max(gradient.item(place) + _COLOUR_IN_STRENGTH * colour_lead, 0.0)

    def _learn(self, across: float, down: float) -> None:
        for reading in self._readings:
            reading.cue.learn(reading.features, (across, down))
