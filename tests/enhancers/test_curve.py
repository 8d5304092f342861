import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tapetum.enhancers.curve import project, thumbnail
from tests.enhancers.pictures import flat

sides = st.integers(1, 90)
seeds = st.integers(0, 1000)


def equation_6(image, maps):
    rgb = image[..., ::-1] / 255
    light, noise = (cv2.resize(half.transpose(1, 2, 0), image.shape[1::-1]) for half in np.split(maps, 2))
    for _ in range(8):
        denoised = rgb - noise
        rgb = denoised + light * denoised * (1 - denoised)
    return 255 * rgb[..., ::-1].clip(0, 1)


@given(sides, sides, st.integers(2, 40), seeds)
def test_the_fused_pass_is_equation_6_on_stretched_maps(width, height, side, seed):
    rng = np.random.default_rng(seed)
    image = rng.integers(0, 256, (height, width, 3), np.uint8)
    maps = np.concatenate(
        [rng.uniform(-0.3, 0.6, (3, side, side)), rng.uniform(-0.01, 0.01, (3, side, side))]
    )
    maps = maps.astype(np.float32)
    assert np.abs(project(image, maps) - equation_6(image, maps)).max() < 0.51


def test_the_first_map_channel_is_red():
    maps = np.zeros((6, 4, 4), np.float32)
    maps[0] = 0.5
    blue, green, red = project(flat(10), maps)[0, 0]
    assert (blue, green) == (10, 10)
    assert red > 100


@pytest.mark.parametrize(("light", "noise", "level"), [(1, 1, 0), (-1, 1, 0), (-1, -1, 255), (1, -1, 255)])
def test_extreme_maps_saturate_and_never_wrap_around(light, noise, level):
    maps = np.repeat(np.float32([light, noise]), 3 * 16).reshape(6, 4, 4)
    enhanced = project(np.arange(256, dtype=np.uint8).repeat(3).reshape(16, 16, 3), maps)
    assert np.abs(enhanced.astype(int) - level).max() <= 32


@given(sides, sides, st.integers(2, 40), seeds)
def test_the_thumbnail_matches_pillow(width, height, side, seed):
    image = np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)
    planes = (Image.fromarray(np.float32(image[..., channel] / 255)) for channel in (2, 1, 0))
    expected = [np.asarray(plane.resize((side, side), Image.Resampling.BILINEAR)) for plane in planes]
    np.testing.assert_allclose(thumbnail(image, side)[0], expected, atol=1e-5)
