import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum.enhancers import ENHANCERS, create_enhancer
from tapetum.enhancers.lime import _smooth_columns
from tapetum.errors import InputError
from tests.enhancers.pictures import darkened, daylight, flat

ACTIVE = [name for name in ENHANCERS if name != "none"]
LEARNED = ["sct", "sct-lite"]


@pytest.fixture(scope="module", params=ACTIVE)
def enhancer(request):
    return create_enhancer(request.param)


def test_a_dark_picture_gets_brighter_and_keeps_its_content(enhancer):
    day = daylight()
    night = darkened(day)
    enhanced = enhancer(night)
    assert (enhanced.shape, enhanced.dtype) == (day.shape, np.uint8)
    assert enhanced.mean() > 1.5 * night.mean()
    assert np.corrcoef(enhanced.ravel(), day.ravel())[0, 1] > 0.5
    assert np.array_equal(night, darkened(day))
    assert np.array_equal(enhancer(night), enhanced)


@pytest.mark.parametrize("size", [(1, 1), (1, 50), (50, 1), (3, 2), (701, 33)])
def test_any_size_works(enhancer, size):
    assert enhancer(flat(12, *size)).shape == (size[1], size[0], 3)


def test_every_kind_of_frame_gives_the_same_picture(enhancer):
    grey = darkened(daylight())[..., 0]
    colour = np.dstack([grey] * 3)
    read_only = colour.copy()
    read_only.flags.writeable = False
    for frame in (grey, np.dstack([colour, grey]), np.asfortranarray(colour), read_only):
        assert np.array_equal(enhancer(frame), enhancer(colour))
    assert enhancer(grey.astype(np.uint16) * 200).shape == colour.shape


def test_black_stays_dark_and_white_stays_bright(enhancer):
    assert enhancer(flat(0)).mean() < 100
    assert enhancer(flat(255)).mean() > 180


@pytest.mark.parametrize("name", LEARNED)
@pytest.mark.parametrize("channel", range(3))
def test_a_coloured_object_keeps_its_colour(name, channel):
    day = daylight()
    day[45:75, 65:95] = 40 + 170 * np.eye(3, dtype=np.uint8)[channel]
    assert create_enhancer(name)(darkened(day))[50:70, 70:90].mean((0, 1)).argmax() == channel


@pytest.mark.parametrize("name", LEARNED)
def test_learned_enhancers_leave_less_grain_for_their_brightness_than_gamma(name):
    def grain(enhancer):
        first, second = (enhancer(darkened(daylight(112, 112), noise=2, seed=seed)) for seed in range(2))
        return cv2.absdiff(first, second).mean() / first.mean()

    assert grain(create_enhancer(name)) < grain(create_enhancer("gamma"))


@given(st.integers(1, 255))
def test_gamma_lifts_a_flat_picture_to_mid_grey_and_never_darkens(level):
    assert create_enhancer("gamma")(flat(level))[0, 0, 0] == max(level, 115)


def test_lime_divides_by_the_light_on_each_side_of_an_edge():
    enhanced = create_enhancer("lime")(np.hstack([flat(10), flat(200)]))
    assert enhanced[:, :64].min() > 90
    assert np.ptp(enhanced[:, :64]) < 5, "no halo beside the edge"
    assert enhanced.max() < 255


@given(st.integers(1, 255))
def test_lime_divides_a_flat_picture_by_its_light_to_the_power_0_8(level):
    assert create_enhancer("lime")(flat(level))[9, 9, 0] == pytest.approx(255 * (level / 255) ** 0.2, abs=1)


@given(st.integers(1, 12), st.integers(0, 1000))
def test_limes_smoother_solves_its_least_squares(height, seed):
    rng = np.random.default_rng(seed)
    values, ties = rng.random((height, 1), np.float32), 1000 * rng.random((height, 1), np.float32)
    steps = np.diff(np.eye(height), axis=0)
    expected = np.linalg.solve(np.eye(height) + steps.T @ (ties[:-1] * steps), values)
    np.testing.assert_allclose(_smooth_columns(values, ties), expected, atol=1e-4)


def test_none_gives_a_copy():
    night = darkened(daylight())
    same = create_enhancer("none")(night)
    assert np.array_equal(same, night)
    assert not np.shares_memory(same, night)


@pytest.mark.parametrize(
    ("name", "message"), [("sctt", "choose from auto, sct,"), ("gone.onnx", "no file gone")]
)
def test_an_unknown_enhancer_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        create_enhancer(name)


def test_the_shipped_networks_run_without_pytorch():
    script = (
        "import sys, numpy; sys.modules['torch'] = sys.modules['onnx'] = None\n"
        "from tapetum.enhancers import create_enhancer\n"
        "assert 'onnxruntime' not in sys.modules\n"
        "assert create_enhancer('sct')(numpy.full((40, 40), 9, 'uint8')).mean() > 20"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
