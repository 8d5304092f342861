"""The effects applied to a labelled video, frame by frame, with its boxes kept true."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.features.camera import CameraMotion
from tapetum.features.patch import View
from tapetum.frame import Bgr, frame_size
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
_THUMBNAIL_AREA = 256 * 256
"""Pixels. More than a tracker needs, since the errors of all frames add up."""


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
    # Each effect has its own random stream, so adding one leaves the others as they were.
    stages, streams = (_dropped, _shaken, _blurred, _at_night), np.random.default_rng(seed).spawn(len(Effect))
    for effect, stage, rng in zip(Effect, stages, streams, strict=True):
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
        jolt = wind.jolt(time, frame_size(image))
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
    motion, slid = None, 0j
    for frame in clip:
        whole = Box(0, 0, *frame_size(frame.image))
        motion = motion or CameraMotion(whole, _THUMBNAIL_AREA)
        slid += complex(*motion.shift(View(frame.image, whole)))  # so that pools of light stay on the ground
        yield frame._replace(image=camera(frame.image, (slid.real, slid.imag)))
