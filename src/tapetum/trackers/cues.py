"""The degradation model's cues. Each scores every place in a patch, and learns from where the target was."""

import math
from typing import Protocol

import cv2
import numpy as np

from tapetum.box import Box
from tapetum.features.correlation import CorrelationFilter, Spectrum
from tapetum.features.flow import FLOW_BINS, Flow, FlowEstimator, flow_bins
from tapetum.features.histogram import COLOUR_BINS, HistogramModel, Map, box_means, colour_bins
from tapetum.features.hog import CELL, CHANNELS, hog
from tapetum.features.patch import resample
from tapetum.frame import Bgr
from tapetum.trackers.window import Layout

Offset = tuple[float, float]


class Cue(Protocol):
    def score(self, patch: Bgr) -> Map:
        """A map of size `layout.places`, from about 0 to 1, whose middle means that the target stayed put."""

    def learn(self, patch: Bgr, found_at: Offset) -> None:
        """Learn from a patch centred on the target, which lay at `found_at` in the patch last scored."""


class GradientCue:
    """A correlation filter on HOG: sharp about position, and blind to changes of light."""

    def __init__(self, layout: Layout, rate: float, sigma: float, regulariser: float) -> None:
        self._layout, self._rate = layout, rate
        columns, rows = layout.patch[0] // CELL, layout.patch[1] // CELL
        sigma_cells = sigma * math.sqrt(math.prod(layout.target)) / CELL
        self._filter = CorrelationFilter((rows, columns), CHANNELS, sigma_cells, regulariser)
        self._searched = Box.around((columns / 2, rows / 2), *(side / CELL for side in layout.places))

    def score(self, patch: Bgr) -> Map:
        by_cell = self._filter.respond(self._spectrum(patch))
        return resample(by_cell, self._searched, self._layout.places, cv2.INTER_CUBIC)

    def learn(self, patch: Bgr, found_at: Offset) -> None:
        self._filter.learn(self._spectrum(patch), self._rate)

    def _spectrum(self, patch: Bgr) -> Spectrum:
        return self._filter.transform(hog(patch[None])[0])


class ColourCue:
    """A colour histogram: vague about position, but unmoved by deformation and defocus."""

    def __init__(self, layout: Layout, rate: float, inset: float, regulariser: float) -> None:
        self._layout, self._rate, self._inset = layout, rate, inset
        self._model = HistogramModel(COLOUR_BINS, regulariser)
        self.likelihood: Map = np.zeros(layout.patch[::-1], np.float32)

    def score(self, patch: Bgr) -> Map:
        self.likelihood = self._model.likelihood(colour_bins(patch))
        return box_means(self.likelihood, self._layout.target)

    def learn(self, patch: Bgr, found_at: Offset) -> None:
        target = self._layout.target_box()
        self._model.learn(colour_bins(patch), target, _core(target, self._inset), self._rate)


class FlowCue:
    """A histogram of optical flow, the paper's degradation distribution: blur spoils looks, not motion."""

    def __init__(self, layout: Layout, rate: float, inset: float, regulariser: float) -> None:
        self._layout, self._rate, self._inset = layout, rate, inset
        self._estimate = FlowEstimator()
        self._model = HistogramModel(FLOW_BINS, regulariser)
        self._earlier: Bgr | None = None
        self.flow: Flow = np.zeros((layout.patch[1] // 2, layout.patch[0] // 2, 2), np.float32)
        self._bins = flow_bins(self.flow)

    def score(self, patch: Bgr) -> Map:
        self.flow = self._estimate(patch if self._earlier is None else self._earlier, patch)
        self._bins = flow_bins(self.flow)
        likelihood = cv2.resize(self._model.likelihood(self._bins), self._layout.patch)
        return box_means(np.asarray(likelihood, np.float32), self._layout.target)

    def learn(self, patch: Bgr, found_at: Offset) -> None:
        if self._earlier is not None:  # the first frame has no flow
            target = Box(*(value / 2 for value in self._layout.target_box(found_at)))
            self._model.learn(self._bins, target, _core(target, self._inset), self._rate)
        self._earlier = patch


def _core(target: Box, inset: float) -> Box:
    """The target less its rim, which is mostly background. A thin target keeps half its width."""
    rim = inset * (target.w + target.h) / 2
    return Box.around(target.centre, max(target.w - rim, target.w / 2), max(target.h - rim, target.h / 2))
