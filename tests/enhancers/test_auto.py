import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum.enhancers import Auto, create_enhancer
from tests.enhancers.pictures import darkened, daylight, flat


def decisions(levels):
    auto = Auto(create_enhancer("gamma"))
    return [auto.wanted(flat(int(level))) for level in levels]


def test_good_light_is_untouched():
    assert np.array_equal(create_enhancer("auto")(daylight()), daylight())


def test_night_is_enhanced_from_the_first_frame():
    night = darkened(daylight())
    assert np.array_equal(create_enhancer("auto")(night), create_enhancer("sct-lite")(night))


@given(st.integers(0, 1000), st.booleans())
def test_an_unsteady_dusk_or_dawn_switches_once(seed, dawn):
    levels = np.linspace(130, 20, 300) + np.random.default_rng(seed).uniform(-12, 12, 300)
    dark = decisions(levels[::-1] if dawn else levels)
    assert dark[0] == dawn
    assert np.count_nonzero(np.diff(dark)) == 1


@pytest.mark.parametrize(("usual", "passing"), [(150, [20] * 10), (20, [200] * 10), (150, [0] * 100)])
def test_a_shadow_a_headlight_or_a_dropped_link_changes_nothing(usual, passing):
    assert len(set(decisions([usual, *passing, usual, *passing, usual]))) == 1


def test_a_video_that_opens_on_black_is_judged_by_its_first_picture():
    assert decisions([0, 0, 150])[-1] is False


def test_reset_starts_a_new_video():
    auto = Auto(create_enhancer("gamma"))
    assert auto.wanted(flat(20))
    auto.reset()
    assert not auto.wanted(flat(150))
