import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tapetum import Box
from tapetum.features.patch import View, resample

places, sides = st.floats(-90, 90), st.floats(0.5, 120)


@given(st.builds(Box, places, places, sides, sides))
def test_a_patch_of_a_ramp_holds_its_own_coordinates(region):
    y, x = np.mgrid[:40, :60] + 0.5
    patch = resample(np.dstack([x, y, x]).astype(np.float32), region, (12, 8))
    down, across = np.mgrid[:8, :12] + 0.5
    np.testing.assert_allclose(
        patch[..., 0], np.clip(region.x + across * region.w / 12, 0.5, 59.5), atol=0.04
    )
    np.testing.assert_allclose(patch[..., 1], np.clip(region.y + down * region.h / 8, 0.5, 39.5), atol=0.04)


def test_a_view_of_a_part_is_addressed_in_frame_pixels():
    frame = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8)
    part = View(frame[10:30, 20:50], Box(20, 10, 30, 20))
    assert np.array_equal(part.sample(Box(25, 12, 8, 6), (8, 6)), frame[12:18, 25:33])
