import cv2
import numpy as np
import pytest

import tapetum
from tapetum import Box, InputError
from tapetum.trackers.accurate.memory import MemoryBank
from tapetum.trackers.accurate.segmenter import Segmenter, _latest_segmenter
from tapetum.trackers.fast.tracker import FastTracker
from tests.footage import scene, texture, walk
from tests.threads import side_by_side

pytestmark = pytest.mark.usefixtures("checkpoint")


def follow(frames, box, **options):
    tracker = tapetum.create_tracker("accurate", **options)
    tracker.init(frames[0], box)
    return [tracker.update(frame) for frame in frames[1:]]


def count_calls(monkeypatch, owner, name):
    calls, method = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(name) or method(*arguments))
    return calls


def test_box_and_mask_follow_a_disc_also_in_the_frames_that_sam_skips(monkeypatch):
    passes = count_calls(monkeypatch, Segmenter, "describe")
    boxes = walk(8, (60, 80, 50, 50), (4, 2))
    discs = [
        cv2.circle(np.zeros((240, 320), np.uint8), tuple(map(int, box.centre)), 24, 1, -1) for box in boxes
    ]
    frames = [
        np.where(disc[..., None], scene(box), scene(None)) for box, disc in zip(boxes, discs, strict=True)
    ]
    for result, box, disc in zip(follow(frames, boxes[0]), boxes[1:], discs[1:], strict=True):
        assert result.box.iou(box) > 0.8
        found = result.mask.in_frame(320, 240)
        assert (found & disc).sum() / (found | disc).sum() > 0.85  # the disc's box would reach 0.75
    assert len(passes) < len(frames)


def test_with_every_1_sam_sees_each_frame(monkeypatch):
    passes = count_calls(monkeypatch, Segmenter, "describe")
    follow([scene(box) for box in walk(4)], walk(1)[0], every=1)
    assert len(passes) == 4


@pytest.mark.parametrize("every", [0, 1.5, "often"])
def test_every_is_a_count_of_frames(every):
    with pytest.raises(InputError, match="every must be a whole number"):
        tapetum.create_tracker("accurate", every=every)


def test_a_box_on_the_end_of_a_long_object_stays_on_that_end():
    bars = walk(8, (60, 80, 140, 36), (3, 2))
    ends = [bar._replace(w=40) for bar in bars]
    results = follow([scene(bar) for bar in bars], ends[0], every=1)
    assert min(result.box.iou(end) for result, end in zip(results, ends[1:], strict=True)) > 0.6


def test_a_hidden_target_is_lost_is_not_remembered_and_is_found_elsewhere(monkeypatch):
    before, after = walk(3), walk(8, (190, 130, 40, 32), (1, 0))
    tracker = tapetum.create_tracker("accurate")
    tracker.init(scene(before[0]), before[0])
    assert all(tracker.update(scene(box)).box for box in before[1:])
    memories = count_calls(monkeypatch, MemoryBank, "add")
    for _ in range(3):
        assert tracker.update(scene(None)) == tapetum.Result(None, 0.0)
    assert not memories
    results = [tracker.update(scene(box)) for box in after]
    assert results[-1].box.iou(after[-1]) > 0.7


def test_a_folder_gives_what_the_hub_gives_and_starting_again_forgets_everything(checkpoint):
    boxes = walk(3)
    frames = [scene(box) for box in boxes]
    expected = follow(frames, boxes[0])
    tracker = tapetum.create_tracker("accurate", weights=checkpoint)
    tracker.init(frames[2], (200, 150, 30, 30))
    tracker.update(frames[0] * 0)
    tracker.init(frames[0], boxes[0])
    assert [tracker.update(frame) for frame in frames[1:]] == expected


@pytest.mark.parametrize(
    ("convert", "enhancer"),
    [(lambda frame: 7000 + frame[..., 2].astype(np.uint16), "auto"), (lambda frame: frame // 12, "sct-lite")],
    ids=["thermal", "night"],
)
def test_faint_frames_are_tracked_and_left_unchanged(convert, enhancer):
    boxes = walk(3)
    frames = [convert(scene(box)) for box in boxes]
    for frame in frames:
        frame.flags.writeable = False
    assert follow(frames, boxes[0], enhancer=enhancer)[-1].box.iou(boxes[-1]) > 0.7


@pytest.mark.parametrize("box", [(30, 30, 1, 1), (-40, -30, 200, 150), (-99.9, 5, 100, 2)])
def test_an_odd_box_gives_a_real_box_or_none(box):
    frame = texture(64, 48, seed=4)
    for result in follow([frame, frame, frame * 0, frame], Box(*box)):
        assert 0 <= result.confidence <= 1
        assert result.box is None or (np.isfinite(result.box).all() and result.box.area > 0)


def test_sam_finds_the_target_by_itself_when_fast_has_given_up(monkeypatch):
    first, later = walk(1)[0], Box(170, 120, 40, 32)
    monkeypatch.setattr(FastTracker, "update", lambda *_: tapetum.Result(None, 0.0))
    monkeypatch.setattr(FastTracker, "expected", Box(0, 0, 10, 10))
    results = follow([scene(first), scene(None)] + [scene(later)] * 7, first)
    assert results[0].box is None
    assert max(result.box.iou(later) for result in results if result.box) > 0.7


def test_a_box_of_fast_that_sam_does_not_bear_out_has_a_low_confidence(monkeypatch):
    box = walk(1)[0]
    monkeypatch.setattr(FastTracker, "update", lambda *_: tapetum.Result(box, 1.0))
    for result in follow([scene(box), scene(None), scene(None)], box):
        assert result.box.iou(box) > 0.8
        assert result.confidence <= 0.25


def test_trackers_that_start_and_run_in_threads_give_what_they_give_alone():
    def run(path):
        return follow([scene(box) for box in path], path[0], every=1, enhancer="none")

    paths = [walk(2), walk(2, (200, 120, 50, 30), (-4, 0))]
    _latest_segmenter.cache_clear()
    assert side_by_side(run, paths) == [run(path) for path in paths]
    assert _latest_segmenter.cache_info().misses == 1
