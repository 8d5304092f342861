import itertools

import numpy as np

from tapetum.enhancers import Enhancer, create_enhancer
from tapetum.enhancers.steady import Steady
from tests.enhancers.pictures import darkened, daylight


class Nervous(Enhancer):
    def __init__(self):
        self.gains = itertools.cycle([4, 5, 6, 4, 6])

    def enhance(self, image):
        return image * next(self.gains)


def flicker(enhancer, frames):
    return np.abs(np.diff([enhancer(frame).mean() for frame in frames])).mean()


def test_a_jumping_gain_is_evened_out():
    frames = [darkened(daylight(), noise=1, seed=seed) for seed in range(40)]
    assert flicker(Steady(Nervous()), frames) < flicker(Nervous(), frames) / 8


def test_flickering_lamps_are_evened_out():
    frames = [darkened(daylight(), 0.1 + 0.02 * (index % 2)) for index in range(40)]
    assert flicker(Steady(create_enhancer("lime")), frames) < flicker(create_enhancer("lime"), frames) / 4


def test_auto_fades_in_at_dusk():
    frames = [darkened(daylight(), gain) for gain in np.linspace(0.6, 0.15, 150)]
    sudden, faded = (
        np.diff([enhance(frame).mean() for frame in frames])
        for enhance in (create_enhancer("auto"), Steady(create_enhancer("auto")))
    )
    assert 0 < faded.max() < sudden.max() / 4


def test_a_cut_is_followed_at_once():
    gamma, steady = create_enhancer("gamma"), Steady(create_enhancer("gamma"))
    steady(darkened(daylight(), 0.05))
    lit = darkened(daylight(), 0.7)
    assert np.array_equal(steady(lit), gamma(lit))


def test_a_moving_object_leaves_no_trail():
    steady = Steady(create_enhancer("gamma"))
    for x in range(20, 100, 10):
        frame = np.full((120, 160, 3), 12, np.uint8)
        frame[50:56, x : x + 6] = 40
        enhanced = steady(frame)
    assert np.flatnonzero(np.diff(enhanced[53, :, 0])).tolist() == [89, 95], (
        "the only edges are the object's own"
    )


def test_frames_that_need_nothing_stay_as_they_are():
    steady = Steady(create_enhancer("auto"))
    for gain in (1, 0.9, 1):
        assert np.array_equal(steady(darkened(daylight(), gain)), darkened(daylight(), gain))
