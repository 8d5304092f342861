"""The statistical degradation model, and Staple, which is the same without the flow cue."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tapetum.box import Box
from tapetum.enhancers import Enhancer
from tapetum.features.camera import CameraMotion
from tapetum.features.correlation import peak
from tapetum.features.patch import View
from tapetum.frame import Frame, Levels, frame_size
from tapetum.result import Result
from tapetum.trackers.base import Tracker
from tapetum.trackers.cues import ColourCue, Cue, FlowCue, GradientCue
from tapetum.trackers.scale import ScaleFilter
from tapetum.trackers.window import Window


@dataclass(frozen=True)
class SdmParameters:
    flow_merge: float = 0.15
    flow_rate: float = 0.20
    flow_steering: bool = True
    colour_merge: float = 0.3
    colour_rate: float = 0.04
    gradient_rate: float = 0.01
    scale_rate: float = 0.025
    padding: float = 1.0
    lost_below: float = 0.1
    hist_reg: float = 1e-6
    cf_reg: float = 1e-3
    mode: int = 0
    thumb: int = 128 * 72


class SdmTracker(Tracker):
    def __init__(self, settings: SdmParameters, enhancer: Enhancer) -> None:
        self._settings, self._enhancer = settings, enhancer
        self._maps: dict[str, Frame] = {}

    @property
    def parameters(self) -> dict[str, Any]:
        return asdict(self._settings)

    def maps(self) -> dict[str, Frame]:
        return self._maps

    def _init(self, frame: Frame, box: Box) -> None:
        s = self._settings
        self._frame = Box(0, 0, *frame_size(frame))
        self._levels = Levels()
        self._enhancer.reset()
        self._window = Window.around(box, s.padding, 150 * 150)
        layout = self._window.layout
        self._gradient = GradientCue(layout, s.gradient_rate, 1 / 16, s.cf_reg)
        self._cues: list[tuple[float, Cue]] = [
            (s.colour_merge, ColourCue(layout, s.colour_rate, 0.2, s.hist_reg))
        ]
        if s.flow_merge:
            self._cues.append((s.flow_merge, FlowCue(layout, s.flow_rate, 0.2, 1e-3)))
        view = View(frame, self._frame, self._levels.measure(frame))
        self._camera = CameraMotion(self._frame, s.thumb) if s.flow_steering else None
        if self._camera:
            self._camera.shift(view)
        view = self._enhanced(view)
        self._scale = ScaleFilter(view, box, 33, 1.02, s.scale_rate, 1 / 4, 32 * 16)
        self._smallest = min(4.0, box.w, box.h)
        self._largest = max(1.0, box.w / self._frame.w, box.h / self._frame.h)
        self._learn(view, (0.0, 0.0))

    def _update(self, frame: Frame, time: float | None) -> Result:
        s = self._settings
        view = View(frame, self._frame, self._levels.measure(frame))
        windows = [self._window]
        if self._camera:
            shift = self._camera.shift(view)
            steered = self._window.moved(*shift, self._frame)
            far = math.hypot(*shift) / self._window.step > 12
            windows = (
                [steered]
                if s.mode == 0
                else [steered, self._window]
                if far
                else [steered]
                if s.mode == 1
                else windows
            )
        self._window = windows[0]
        view = self._enhanced(view)
        found = [(w, p := w.sample(view), self._gradient.score(p)) for w in windows]
        window, patch, gradient = max(found, key=lambda f: f[2].max())
        scores = [cue.score(patch) for _, cue in self._cues]
        merged = (1 - sum(w for w, _ in self._cues)) * gradient + sum(
            w * m for (w, _), m in zip(self._cues, scores)
        )
        self._maps = {"patch": patch, "gradient score": gradient, "merged score": merged}
        confidence = float(np.clip(gradient.flat[merged.argmax()], 0, 1))
        self.debug = (
            confidence,
            float(gradient.std()),
            float(scores[0].flat[merged.argmax()]),
            float(scores[0].mean()),
        )
        if confidence < s.lost_below or not np.ptp(patch):
            return Result(None, confidence)
        down, across = peak(merged)
        window = window.moved(across * window.step, down * window.step, self._frame)
        box = window.box
        most = self._largest * min(self._frame.w / box.w, self._frame.h / box.h)
        self._window = window.scaled(self._scale.follow(view, box, self._smallest / min(box.w, box.h), most))
        self._learn(view, (across, down))
        return Result(self._window.box, confidence)

    def _learn(self, view: View, found_at: tuple[float, float]) -> None:
        patch = self._window.sample(view)
        self._gradient.learn(patch, found_at)
        for _, cue in self._cues:
            cue.learn(patch, found_at)

    def _enhanced(self, view: View) -> View:
        if not self._enhancer.wanted(view.image):
            return view
        region = self._window.region.scaled(1.5)
        w, h = self._window.layout.patch
        return View(self._enhancer.enhance(view.sample(region, (w * 3 // 2, h * 3 // 2))), region)
