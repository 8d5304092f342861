import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum import Box
from tapetum.features.camera import CameraMotion
from tapetum.features.flow import FLOW_BINS, SHRINK, FlowEstimator, bin_centres, flow_bins
from tapetum.features.patch import View, small_grey
from tests.footage import texture

GROUND = texture(940, 560, seed=0)


def test_flow_points_the_way_the_picture_moved():
    earlier = texture(144, 144, seed=0, grain=5)
    flow = FlowEstimator()(
        small_grey(earlier, SHRINK), small_grey(np.roll(earlier, (-4, 6), axis=(0, 1)), SHRINK)
    )
    assert np.median(flow, axis=(0, 1)) == pytest.approx((6, -4), abs=0.8)


def test_bins_go_by_direction_and_amplitude():
    flow = np.random.default_rng(0).normal(scale=[[[0.5]], [[6]]], size=(2, 999, 2)).astype(np.float32)
    vectors = flow[..., 0] + 1j * flow[..., 1]
    ring = np.digitize(abs(vectors), [0.5, 1, 2, 4, 8])
    direction = np.round(np.angle(vectors, deg=True) / 45) % 8
    assert np.array_equal(flow_bins(flow), np.where(ring, 1 + 8 * (ring - 1) + direction, 0))
    assert flow_bins(bin_centres()[None]).tolist() == [list(range(FLOW_BINS))]


@given(st.integers(-120, 120), st.integers(-70, 70))
def test_camera_motion_is_the_shift_of_the_whole_picture(across, down):
    frame, camera = Box(0, 0, 640, 360), CameraMotion(Box(0, 0, 640, 360))
    assert camera.shift(View(GROUND[100:460, 150:790], frame)) == (0, 0)
    moved = GROUND[100 - down : 460 - down, 150 - across : 790 - across]
    assert camera.shift(View(moved, frame)) == pytest.approx((across, down), abs=5)


def test_a_black_frame_is_no_camera_motion():
    frame, camera = Box(0, 0, 940, 560), CameraMotion(Box(0, 0, 940, 560))
    shifts = [camera.shift(View(image, frame)) for image in (GROUND, 0 * GROUND, 0 * GROUND, GROUND)]
    assert shifts == [(0, 0)] * 4
