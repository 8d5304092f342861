import math
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tapetum
from tapetum import Box, InputError
from tests.footage import scene, texture, through_one_buffer, walk

both = pytest.mark.parametrize("name", ["sdm", "staple"])
TRUTH = walk(30)
FRAMES = [scene(box) for box in TRUTH]


def run(name, frames, box, **options):
    tracker = tapetum.create_tracker(name, **options)
    frames = iter(frames)
    tracker.init(next(frames), box)
    return [tracker.update(frame) for frame in frames]


def worst_overlap(results, truth):
    return min(result.box.iou(box) if result.box else 0 for result, box in zip(results, truth, strict=True))


@both
def test_it_follows_a_moving_target_confidently(name):
    results = run(name, FRAMES, TRUTH[0])
    assert worst_overlap(results, TRUTH[1:]) > 0.85
    assert all(result.state == "tracking" and 0.7 < result.confidence <= 1 for result in results)


@both
@pytest.mark.parametrize("growth", [0.985, 1.015])
def test_the_box_follows_the_targets_size(name, growth):
    truth = [Box(130, 100, 50, 40).scaled(growth**n) for n in range(40)]
    assert run(name, map(scene, truth), truth[0])[-1].box.w == pytest.approx(truth[-1].w, rel=0.08)


def test_flow_steers_through_jolts_that_throw_staple_off():
    jolts = [(0, 0)] * 5 + [(55, -20), (-10, 30), (50, 45), (0, -15), (-45, 20)]
    truth = [Box(140 + x, 100 + y, 30, 24) for x, y in jolts]
    frames = [scene(box, camera=jolt) for box, jolt in zip(truth, jolts, strict=True)]
    assert worst_overlap(run("sdm", frames, truth[0]), truth[1:]) > 0.8
    assert worst_overlap(run("staple", frames, truth[0]), truth[1:]) < 0.1


def test_the_flow_cue_picks_out_a_target_by_its_motion():
    tracker = tapetum.create_tracker("sdm")
    tracker.init(FRAMES[0], TRUTH[0])
    for frame in FRAMES[1:]:
        tracker.update(frame)
    by_pixel = tracker.maps()["flow by pixel"]
    h, w = by_pixel.shape
    assert by_pixel[h // 2 - 3 : h // 2 + 3, w // 2 - 3 : w // 2 + 3].mean() > 0.6
    assert by_pixel[:4].mean() < 0.3


def test_staple_is_sdm_without_flow():
    assert run("staple", FRAMES, TRUTH[0]) == run("sdm", FRAMES, TRUTH[0], flow_merge=0, flow_steering=False)
    assert run("staple", FRAMES, TRUTH[0]) != run("sdm", FRAMES, TRUTH[0], flow_steering=False)


@both
@pytest.mark.parametrize("gap", ["black", "white", "ground"])
def test_a_missing_target_is_lost_then_found_where_it_was(name, gap):
    empty = scene(None) if gap == "ground" else np.full_like(FRAMES[0], 255 * (gap == "white"))
    results = run(name, FRAMES[:15] + [empty] * 60 + FRAMES[15:], TRUTH[0])
    assert {(result.state, result.box) for result in results[14:74]} == {("lost", None)}
    assert max(result.confidence for result in results[14:74]) < 0.35
    assert worst_overlap(results[74:], TRUTH[15:]) > 0.8


@both
def test_a_frozen_picture_leaves_the_box_still(name):
    assert run(name, [FRAMES[0]] * 300, TRUTH[0])[-1].box == pytest.approx(TRUTH[0], abs=0.5)


@both
@pytest.mark.parametrize("level", [0, 255])
def test_starting_on_a_blank_frame_invents_nothing(name, level):
    assert {result.box for result in run(name, [np.full_like(FRAMES[0], level)] * 5, TRUTH[0])} == {None}


@both
@pytest.mark.parametrize(
    "box",
    [
        (100.25, 80.5, 33.3, 20.7),
        (200, 100, 4, 4),
        (200, 100, 4, 60),
        (50, 170, 500, 10),
        (-30, 100, 60, 60),
    ],
    ids=str,
)
def test_awkward_boxes_track(name, box):
    ground = texture(700, 400, seed=5, grain=1.5)
    frames = [ground[20 - n : 380 - n, 20 - n : 660 - n] for n in range(8)]
    found = run(name, frames, box)[-1].box
    assert found.centre == pytest.approx(np.add(Box(*box).centre, 7), abs=max(1.5, max(box[2:]) / 80))
    assert found[2:] == pytest.approx(box[2:], rel=0.1)


@both
def test_a_box_as_large_as_the_frame_tracks(name):
    # The patch takes every seventh pixel, so it cannot see a fine grain.
    ground = texture(700, 420, seed=5, grain=8)
    frames = [ground[40 - n : 400 - n, 40 - n : 680 - n] for n in range(0, 40, 5)]
    assert run(name, frames, (0, 0, 640, 360))[-1].box == pytest.approx((35, 35, 640, 360), abs=5)


@settings(max_examples=40)
@given(st.integers(1, 200), st.integers(1, 200), st.data())
def test_any_box_in_any_frame_stays_sane(width, height, data):
    w, h = data.draw(st.floats(1, 4 * width)), data.draw(st.floats(1, 4 * height))
    box = Box(data.draw(st.floats(0.5 - w, width - 0.5)), data.draw(st.floats(0.5 - h, height - 0.5)), w, h)
    frames = np.random.default_rng(0).integers(0, 256, (6, height, width, 3), np.uint8)
    for result in run("sdm", frames, box, lost_below=0):
        assert 0 <= result.confidence <= 1
        if result.box:
            assert all(map(math.isfinite, result.box))
            assert result.box.w <= 1.001 * max(w, width) * max(1, h / height)
            assert min(result.box[2:]) >= 0.999


def interleaved(frame):
    wide = np.zeros((frame.shape[0], frame.shape[1] * 2, 3), np.uint8)
    wide[:, ::2] = frame
    return wide[:, ::2]


@pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        interleaved,
        lambda f: f[..., ::-1].copy()[..., ::-1],
        lambda f: cv2.cvtColor(f, cv2.COLOR_BGR2BGRA),
    ],
)
def test_strides_and_alpha_change_nothing(layout):
    results, plain = run("sdm", map(layout, FRAMES[:8]), TRUTH[0]), run("sdm", FRAMES[:8], TRUTH[0])
    assert worst_overlap(results, [result.box for result in plain]) > 0.99


@pytest.mark.parametrize(
    "convert",
    [
        lambda f: f[..., 2],
        lambda f: f[..., 2:],
        lambda f: f.astype(np.uint16) * 257,
        lambda f: f[..., 2].astype(np.uint16) + 7700,
    ],
    ids=["grey", "one channel", "16-bit", "thermal"],
)
def test_grey_and_deep_frames_track(convert):
    assert worst_overlap(run("sdm", map(convert, FRAMES), TRUTH[0]), TRUTH[1:]) > 0.8


def test_the_callers_buffer_is_neither_written_nor_kept():
    assert run("sdm", through_one_buffer(FRAMES), TRUTH[0]) == run("sdm", FRAMES, TRUTH[0])


def test_init_again_starts_afresh_at_any_size():
    tracker = tapetum.create_tracker("sdm")
    tracker.init(texture(100, 90, seed=0), (5, 5, 20, 60))
    tracker.update(texture(100, 90, seed=1))
    tracker.init(FRAMES[0], TRUTH[0])
    assert [tracker.update(frame) for frame in FRAMES[1:]] == run("sdm", FRAMES, TRUTH[0])


def test_trackers_in_threads_do_not_disturb_each_other():
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda _: run("sdm", FRAMES, TRUTH[0]), range(3)))
    assert runs == [run("sdm", FRAMES, TRUTH[0])] * 3


def test_an_enhancer_gets_one_small_patch_a_frame():
    class Doubler(tapetum.Enhancer):
        def enhance(self, image):
            sizes.append(image.size)
            return image * 2

    sizes = []
    frames = [scene(box, (960, 720)) // 2 for box in TRUTH[:10]]
    assert worst_overlap(run("sdm", frames, TRUTH[0], enhancer=Doubler()), TRUTH[1:10]) > 0.85
    assert len(sizes) == len(frames)
    assert max(sizes) < frames[0].size / 10


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"flow_marge": 0.1}, "no parameter 'flow_marge'.*flow_merge"),
        ({"flow_rate": 1.5}, "flow_rate must be from 0 to 1"),
        ({"flow_rate": "high"}, "flow_rate must be from 0 to 1"),
        ({"flow_steering": "no"}, "flow_steering must be true or false"),
        ({"flow_merge": 0.8}, "add up to less than 1"),
    ],
)
def test_a_bad_parameter_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        tapetum.create_tracker("sdm", **settings)
