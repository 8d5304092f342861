"""One frame of `fast`: forecast, look, take the best candidate, and learn only from a sure one."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tapetum.box import Box
from tapetum.enhancers import Enhancer
from tapetum.features.patch import View
from tapetum.frame import Bgr, Frame, Levels, frame_size
from tapetum.result import Result
from tapetum.trackers.base import Tracker
from tapetum.trackers.fast.appearance import Appearance
from tapetum.trackers.fast.candidates import candidates
from tapetum.trackers.fast.judge import Judge, Verdict
from tapetum.trackers.fast.matcher import Answers, Memory, load_matcher
from tapetum.trackers.fast.motion import Forecast, Motion, Pace, Point, certainty
from tapetum.trackers.fast.patches import SEARCH, TEMPLATE, is_blank, levelled, template_side
from tapetum.trackers.fast.sweep import Sweep
from tapetum.trackers.fast.templates import Templates
from tapetum.trackers.parameters import FastParameters

# In log odds.
_LOST_BELOW, _FOUND_FROM = -2.5, -1.0
_LOOK_FURTHER_BELOW, _LEARN_FROM, _EASY_FROM = 0.5, 2.0, 3.0
_UNEXPECTED = -3.0
# Fitted so that the confidence is the chance that the box overlaps the target by half or more.
_CONFIDENCE_SLOPE = 0.48

_TEMPLATE_EVERY, _TEMPLATE_QUALITY = 5, 0.6
_EASY_FRAMES, _EASY_CHANGE = 3, 0.15
_APART = 0.6  # template sides between the two guesses, beyond which one look cannot serve both
_SWEEP_ZOOM = 1.2


class _Look(NamedTuple):
    verdict: Verdict
    patch: Bgr
    answers: Answers


class FastTracker(Tracker):
    reads_patches = True

    def __init__(self, settings: FastParameters, enhancer: Enhancer, weights: Path | None) -> None:
        self._settings, self._enhancer, self._matcher = settings, enhancer, load_matcher(weights)

    @property
    def parameters(self) -> dict[str, Any]:
        return asdict(self._settings)

    @property
    def expected(self) -> Box:
        """Where the target is or, while it is lost, where its motion has most likely taken it."""
        return Box.around(self._motion.likeliest, self._box.w, self._box.h)

    def correct(self, frame: Frame, box: Box) -> None:
        """A better judge has found the target at `box` in the frame of the last `update`.

        Unlike `init`, this keeps the first template and all that has been learnt.
        """
        self._box, self._lost = box, False
        self._motion.move_to(box)
        self._templates.renew(self._template(self._view(frame)), box)

    def maps(self) -> dict[str, Frame]:
        if self._size is None:
            return {}
        odds = np.exp(self._last.answers[..., 0])
        shown = {
            "first template": levelled(self._templates.first_patch),
            "recent template": levelled(self._templates.recent_patch),
            "search patch": levelled(self._last.patch),
            "network score": np.sqrt(odds / (1 + odds.sum())),
            "due for a look": self._sweep.picture(),
        }
        opinion = self._last.verdict.opinion
        return shown | (self._appearance.maps(opinion) if opinion else {})

    def _init(self, frame: Frame, box: Box) -> None:
        self._frame, self._levels, self._box = Box(0, 0, *frame_size(frame)), Levels(), box
        self._enhancer.reset()
        view, self._dark = self._view(frame), self._enhancer.wanted(frame)
        self._scene.shift(view)
        self._templates = Templates(self._matcher, self._template(view), box)
        self._appearance = Appearance(view, box)
        self._judge = Judge(self._frame, self._appearance if self._settings.cues else None)
        self._motion, self._pace, self._sweep = Motion(box, self._frame), Pace(), Sweep(self._frame)
        self._lost, self._easy_frames = False, 0
        self._last = self._look(view, self._region(box.centre), certainty(box), self._templates.both)
        self._judge.calibrate(self._last.verdict.candidate.box, box)

    def _update(self, frame: Frame, time: float | None) -> Result:
        view = self._view(frame)
        shift = self._scene.shift(view) if self._settings.camera_motion else (0.0, 0.0)
        forecast = self._motion.forecast(shift, self._pace.frames_until(time))
        if not self._follow_cheaply(view, forecast):
            self._dark = self._enhancer.wanted(frame)
            self._last = self._find(view, forecast)
            self._conclude(view, self._last.verdict)
        if self._lost:
            return Result(None, 0.0)
        return Result(self._box, 1 / (1 + math.exp(-_CONFIDENCE_SLOPE * self._last.verdict.odds)))

    def _follow_cheaply(self, view: View, forecast: Forecast) -> bool:
        """Let the correlation filter alone move the box, if the frame is an easy one."""
        if not (self._easy_frames and self._motion.is_steady(forecast)):
            return False
        self._easy_frames -= 1
        w, h = self._box[2:]
        centre = self._appearance.locate(view, Box.around((forecast.item(0, 0), forecast.item(0, 1)), w, h))
        if centre:
            self._move_to(Box.around(centre, w, h))
        return centre is not None

    def _find(self, view: View, forecast: Forecast) -> _Look:
        """At most three looks, which bounds the time of a frame."""
        (x, y, _, _), (other_x, other_y, _, _) = forecast.tolist()
        apart = max(abs(x - other_x), abs(y - other_y)) > _APART * template_side(*self._box[2:])
        region = self._region((x, y) if apart else ((x + other_x) / 2, (y + other_y) / 2))
        first = self._look(view, region, forecast, self._templates.both)
        if first.verdict.odds > _LOOK_FURTHER_BELOW:
            self._sweep.restart()
            return first
        if not self._settings.redetection or (
            is_blank(first.patch) and is_blank(view.thumbnail((TEMPLATE, TEMPLATE)))
        ):
            return first

        self._sweep.wait(forecast, self._appearance.colour_map(view, self._sweep.size), self._box)
        self._sweep.looked_at(region)
        for looks_left in (1, 0):
            if apart and looks_left and not self._lost:
                region = self._region((other_x, other_y))
            else:
                region = self._region(self._sweep.next_place()).scaled(_SWEEP_ZOOM)
            self._sweep.looked_at(region)
            look = self._look(view, region, forecast, self._templates.both)
            if look.verdict.odds <= max(first.verdict.odds, _LOST_BELOW):
                if first.verdict.odds > _LOST_BELOW:  # a weak match gets one more look, and a loss two
                    break
                continue
            if look.verdict.candidate.expected > _UNEXPECTED:
                return look
            if not looks_left:
                self._sweep.look_first_at(look.verdict.box.centre)  # no time is left to check it now
                break
            return max(first, self._checked(view, look, forecast), key=lambda each: each.verdict.odds)
        return first

    def _checked(self, view: View, look: _Look, forecast: Forecast) -> _Look:
        """A find far from the forecast may be a look-alike, so the first template has half of the say."""
        again = self._look(view, self._region(look.verdict.box.centre), forecast, self._templates.first_alone)
        odds = (look.verdict.odds + again.verdict.odds) / 2
        return again._replace(verdict=again.verdict._replace(odds=odds))

    def _look(self, view: View, region: Box, forecast: Forecast, memory: Memory) -> _Look:
        patch = view.sample(region, (SEARCH, SEARCH))
        blank = is_blank(patch)
        patch = patch if blank else self._enhanced(patch)
        answers = memory.search(patch)
        verdicts = (
            self._judge.weigh(view, candidate, self._box, self._motion.unseen)
            for candidate in candidates(answers, region, forecast)
        )
        best = max(verdicts, key=lambda verdict: verdict.odds)
        return _Look(best._replace(odds=-math.inf) if blank else best, patch, answers)

    def _conclude(self, view: View, verdict: Verdict) -> None:
        self._lost = verdict.odds < (_FOUND_FROM if self._lost else _LOST_BELOW)
        self._easy_frames = 0
        if self._lost:
            self._templates.step_back()
            return
        self._move_to(verdict.box)
        if verdict.odds < _LEARN_FROM:  # hidden in part, or smeared
            return
        if opinion := verdict.opinion:
            self._appearance.learn(opinion, verdict.box.centre)
            if verdict.odds > _EASY_FROM and verdict.change < _EASY_CHANGE and opinion.sharp:
                self._easy_frames = _EASY_FRAMES
        due = self._settings.recent_template and self._templates.age >= _TEMPLATE_EVERY
        if due and verdict.candidate.quality > _TEMPLATE_QUALITY:
            self._templates.renew(self._template(view), self._box)

    def _move_to(self, box: Box) -> None:
        self._box = box
        self._motion.found(box)
        self._templates.age += 1

    def _region(self, centre: Point) -> Box:
        side = template_side(self._box.w, self._box.h) * SEARCH / TEMPLATE
        return Box.around(centre, side, side)

    def _template(self, view: View) -> Bgr:
        region = self._region(self._box.centre).scaled(TEMPLATE / SEARCH)
        return self._enhanced(view.sample(region, (TEMPLATE, TEMPLATE)))

    def _view(self, frame: Frame) -> View:
        return View(frame, self._frame, self._levels.measure(frame))

    def _enhanced(self, patch: Bgr) -> Bgr:
        return self._enhancer.enhance(patch) if self._dark else patch
