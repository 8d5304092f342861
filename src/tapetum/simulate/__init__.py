"""Night, blur, shake and dropped frames, applied to real or rendered pictures. All of it is seeded."""

from tapetum.simulate.blur import motion_blur
from tapetum.simulate.clips import Effect, LabelledFrame, check_effects, degrade
from tapetum.simulate.night import Night, NightCamera, to_night
from tapetum.simulate.sensor import Sensor

__all__ = [
    "Effect",
    "LabelledFrame",
    "Night",
    "NightCamera",
    "Sensor",
    "check_effects",
    "degrade",
    "motion_blur",
    "to_night",
]
