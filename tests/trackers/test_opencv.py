import os
from itertools import product

import cv2
import numpy as np
import pytest

import tapetum
from tapetum import InputError, MissingDependencyError
from tests.footage import scene, walk

TRUTH = walk(8, start=(60.4, 80, 48, 40))
FRAMES = [scene(box) for box in TRUTH]
CLASSIC = ["csrt", "kcf", "mil", "tld", "boosting"]


def create(kind):
    weights = os.environ.get("TAPETUM_OPENCV_WEIGHTS")
    if kind in ("nano", "vit") and not weights:
        pytest.skip("needs OpenCV's model files in the folder TAPETUM_OPENCV_WEIGHTS")
    if kind in CLASSIC and kind != "mil" and not hasattr(cv2, "TrackerCSRT"):
        pytest.skip("needs opencv-contrib")
    return tapetum.create_tracker(f"opencv:{kind}", weights=weights)


@pytest.mark.parametrize("kind", [*CLASSIC, "nano", "vit"])
def test_each_follows_a_target(kind):
    tracker = create(kind)
    tracker.init(FRAMES[0], TRUTH[0])
    result = [tracker.update(frame) for frame in FRAMES[1:]][-1]
    assert result.box.iou(TRUTH[-1]) > 0.5 > TRUTH[0].iou(TRUTH[-1])
    assert 0 < result.confidence <= 1


def test_the_boxes_are_opencvs_own():
    ours, theirs = create("csrt"), cv2.TrackerCSRT.create()
    ours.init(FRAMES[0], TRUTH[0])
    theirs.init(FRAMES[0], (60, 80, 48, 40))
    assert [ours.update(f).box for f in FRAMES[1:]] == [tuple(theirs.update(f)[1]) for f in FRAMES[1:]]


def test_a_miss_is_lost_with_no_box():
    tracker = create("kcf")
    tracker.init(FRAMES[0], TRUTH[0])
    tracker.update(FRAMES[1])
    assert tracker.update(np.zeros_like(FRAMES[0])) == tapetum.Result(None, 0.0)


@pytest.mark.parametrize(
    ("kind", "box"),
    [
        *product(["mil", "tld", "boosting"], [(50, 50, 4, 4), (0, 0, 320, 240)]),
        ("tld", (10, 100, 250, 10)),
        ("tld", (0, 0, 280, 20)),
    ],
)
def test_a_box_that_would_hang_or_crash_opencv_is_refused(kind, box):
    with pytest.raises(InputError, match=r"cannot start on a box .* 320x240"):
        create(kind).init(FRAMES[0], box)


def test_a_tracker_that_this_opencv_lacks_says_what_to_install(monkeypatch):
    monkeypatch.delattr(cv2, "TrackerCSRT", raising=False)
    with pytest.raises(MissingDependencyError, match=r"pip install .*opencv-contrib-python-headless"):
        tapetum.create_tracker("opencv:csrt")


def test_missing_and_broken_models_are_named(tmp_path):
    with pytest.raises(InputError, match="needs its ONNX files"):
        tapetum.create_tracker("opencv:nano")
    (tmp_path / "nanotrack_backbone_sim.onnx").write_text("a web page")
    with pytest.raises(InputError, match=r"one \*head\*\.onnx"):
        tapetum.create_tracker("opencv:nano", weights=tmp_path)
    (tmp_path / "nanotrack_head_sim.onnx").write_text("a web page")
    (tmp_path / "._nanotrack_head_sim.onnx").write_text("macOS's notes on the file")
    with pytest.raises(InputError, match=r"cannot load .*nanotrack_backbone_sim\.onnx"):
        tapetum.create_tracker("opencv:nano", weights=tmp_path).init(FRAMES[0], TRUTH[0])
