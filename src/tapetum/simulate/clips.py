"""The effects applied to a labelled video, frame by frame, with its boxes kept true."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

import cv2
import numpy as np

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.frame import Bgr
from tapetum.simulate.blur import motion_blur
from tapetum.simulate.night import Night, NightCamera
from tapetum.simulate.shake import Wind

MAX_STRENGTH = 4.0

_TYPICAL_SMEAR = 0.012
"""Picture widths, along each axis."""
_SMEAR_MEMORY = 0.8
"""The share of a frame's smear that carries over to the next."""
_DROP_CHANCE = 0.05
_MEAN_FRAMES_A_DROP = 4
_THUMBNAIL_SIDE = 192


class Effect(str, Enum):
    """In the order in which they are applied."""

    DROP = "drop"
    SHAKE = "shake"
    BLUR = "blur"
    NIGHT = "night"


class LabelledFrame(NamedTuple):
    image: Bgr
    box: Box | None
    """None where the target is absent."""
    time: float
    """Seconds."""


Clip = Iterable[LabelledFrame]


def check_effects(effects: Collection[Effect | str], strength: float, seed: int) -> None:
    names = [effect.value for effect in Effect]
    if unknown := [name for name in effects if name not in names]:
        raise InputError(f"there is no effect {unknown[0]!r}; choose from {', '.join(names)}")
    if not 0 < strength <= MAX_STRENGTH:
        raise InputError(f"strength is above 0 and at most {MAX_STRENGTH:g}, not {strength:g}")
    if seed < 0:
        raise InputError(f"a seed is 0 or more, not {seed}")


def degrade(clip: Clip, effects: Collection[Effect | str], strength: float = 1.0, seed: int = 0) -> Clip:
    """The clip with `effects` applied, lazily. The first frame is never dropped, moved or blurred."""
    check_effects(effects, strength, seed)
    stages = (_dropped, _shaken, _blurred, _at_night)
    # Each effect has its own random stream, so adding one leaves the others as they were.
    for effect, stage, rng in zip(
        Effect, stages, np.random.default_rng(seed).spawn(len(stages)), strict=True
    ):
        if effect in effects:
            clip = stage(clip, strength, rng)
    return clip


def _dropped(clip: Clip, strength: float, rng: np.random.Generator) -> Iterator[LabelledFrame]:
    """A radio link loses frames in bursts. The others keep their times."""
    to_drop = 0
    for frame in clip:
        if to_drop:
            to_drop -= 1
            continue
        yield frame
        if rng.uniform() < _DROP_CHANCE * strength:
            to_drop = rng.geometric(1 / _MEAN_FRAMES_A_DROP)


def _shaken(clip: Clip, strength: float, rng: np.random.Generator) -> Iterator[LabelledFrame]:
    wind = Wind(rng, strength)
    for image, box, time in clip:
        jolt = wind.jolt(time, (image.shape[1], image.shape[0]))
        yield LabelledFrame(motion_blur(jolt.move_image(image), jolt.smear), box and jolt.move_box(box), time)


def _blurred(clip: Clip, strength: float, rng: np.random.Generator) -> Iterator[LabelledFrame]:
    smear = np.zeros(2)
    for frame in clip:
        across, down = smear * strength * _TYPICAL_SMEAR * max(frame.image.shape[:2])
        yield frame._replace(image=motion_blur(frame.image, (across, down)))
        smear = _SMEAR_MEMORY * smear + np.sqrt(1 - _SMEAR_MEMORY**2) * rng.standard_normal(2)


def _at_night(clip: Clip, strength: float, rng: np.random.Generator) -> Iterator[LabelledFrame]:
    usual = Night()
    camera = NightCamera(replace(usual, sky=usual.sky / strength, lamp=usual.lamp / strength), rng)
    ground = _GroundSlide()
    for frame in clip:
        yield frame._replace(image=camera(frame.image, ground.follow(frame.image)))


class _GroundSlide:
    """How far the scene has slid since the first frame, so that pools of light stay on the ground."""

    def __init__(self) -> None:
        self._previous: Bgr | None = None
        self._total = np.zeros(2)

    def follow(self, image: Bgr) -> tuple[float, float]:
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        size = (_THUMBNAIL_SIDE, _THUMBNAIL_SIDE)
        halved = cv2.resize(grey, (2 * _THUMBNAIL_SIDE, 2 * _THUMBNAIL_SIDE))
        thumbnail = cv2.resize(halved, size, interpolation=cv2.INTER_AREA).astype(np.float32)
        thumbnail = (thumbnail - thumbnail.mean()) * cv2.createHanningWindow(size, cv2.CV_32F)
        if self._previous is not None:
            shift, response = cv2.phaseCorrelate(self._previous, thumbnail)
            if response > 0.1:  # else a cut or a blank frame
                self._total += np.multiply(shift, grey.shape[::-1]) / _THUMBNAIL_SIDE
        self._previous = thumbnail
        return float(self._total[0]), float(self._total[1])
