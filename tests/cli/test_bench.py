import json
import re
import shutil

import cv2
import pytest

from tapetum.trackers import TRACKERS
from tapetum.weights import SHIPPED
from tests.command import in_process
from tests.footage import scene, walk

BOX = "60,80,40,32"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("[bold]frames")
    for index, box in enumerate(walk(5)):
        cv2.imwrite(str(folder / f"{index}.png"), scene(box))
    return folder


@pytest.fixture
def summary(capsys):
    def run(*arguments):
        assert in_process("bench", *arguments, "--json") == 0
        return json.loads(capsys.readouterr().out)

    return run


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


def test_by_default_every_tracker_is_timed_or_has_a_reason_not_to_be(summary):
    threads = cv2.getNumThreads()
    found = summary("--frames", 2, "--seconds", 600)
    trackers, enhancers = by_name(found["trackers"]), by_name(found["enhancers"])
    assert sorted([*trackers, *found["skipped"]]) == sorted(TRACKERS)
    assert "--tracker accurate" in found["skipped"]["accurate"]
    assert "--weights" in found["skipped"]["opencv:nano"]
    assert set(enhancers) == {"sct", "sct-lite", "gamma", "clahe", "lime"}
    assert {"camera motion", "patches", "network", "other"} < set(trackers["fast"]["stages"])
    assert set(trackers["sdm"]["stages"]) - set(trackers["staple"]["stages"]) == {"camera motion", "flow cue"}
    assert set(enhancers["sct"]["stages"]) == {"thumbnail", "network", "curve", "other"}
    for entry in (*trackers.values(), *enhancers.values()):
        assert entry["frames"] == 2
        assert all(0 < ms < entry["ms"] for ms in entry["stages"].values())
    assert found["machine"]["versions"]["OpenCV"] == cv2.__version__
    assert cv2.getNumThreads() == threads


def test_named_trackers_run_on_the_users_frames_beside_csrt(summary, folder):
    found = summary(folder, "--box", BOX, "--tracker", "SDM", "--tracker", "sdm", "--seconds", 600)
    assert found["footage"] == {"name": str(folder), "width": 320, "height": 240}
    assert not found["enhancers"]
    sdm, *others = found["trackers"]
    assert (sdm["name"], sdm["frames"], sdm["tracking"]) == ("sdm", 4, 1)
    if hasattr(cv2, "TrackerCSRT"):
        (csrt,) = others
        assert sdm["times_csrt"] == pytest.approx(csrt["ms"] / sdm["ms"])


def test_each_stops_when_its_time_is_up(summary, folder):
    found = summary(folder, "--box", BOX, "--enhancer", "gamma", "--seconds", 1e-9)
    assert [(entry["name"], entry["frames"]) for entry in found["enhancers"]] == [("gamma", 1)]
    assert not found["trackers"]


def test_without_csrt_the_tables_say_so_and_have_no_ratio(folder, capsys, monkeypatch):
    monkeypatch.delattr(cv2, "TrackerCSRT", raising=False)
    assert in_process("bench", folder, "--box", BOX, "--tracker", "fast", "--enhancer", "sct-lite") == 0
    shown = capsys.readouterr().out
    assert str(folder) in shown
    assert re.search(r"^fast +\d+\.\d\d +100% +\d\n(.*\n)*  network +\d+\.\d\d +\d+%", shown, re.MULTILINE)
    assert re.search(r"^sct-lite .*\n(.*\n)*  curve", shown, re.MULTILINE)
    assert "opencv:csrt: not in this build of OpenCV" in shown
    assert "vs CSRT" not in shown


def test_weights_go_only_to_the_trackers_that_they_belong_to(summary, folder, tmp_path):
    shutil.copy(SHIPPED / "sct-lite.onnx", tmp_path / "backbone.onnx")
    found = summary(folder, "--box", "60,80,4,4", "--weights", tmp_path, "--frames", 1)
    assert "fast" in by_name(found["trackers"])
    assert "*head*.onnx" in found["skipped"]["opencv:nano"]
    assert "cannot start on a box of 4x4" in found["skipped"]["opencv:mil"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["{}"], "--box"),
        (["--box", BOX], "SOURCE"),
        (["{}", "--box", "1,2,3"], "box"),
        (["{}/0.png", "--box", BOX], "at least two"),
        (["{}/missing.mp4", "--box", BOX], "missing.mp4"),
        (["{}", "--box", BOX, "--tracker", "slow"], "no tracker 'slow'"),
        (["{}", "--box", BOX, "--tracker", "opencv:nano"], "ONNX files"),
        (["{}", "--box", BOX, "--enhancer", "torch"], "no enhancer 'torch'"),
        (["{}", "--box", BOX, "--weights", "{}"], "model files"),
        (["--seconds", "0"], "above 0"),
        (["--seconds", "nan"], "above 0"),
    ],
)
def test_a_mistake_is_named(folder, arguments, message):
    assert message in in_process("bench", *(argument.format(folder) for argument in arguments))
