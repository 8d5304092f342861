import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import cv2
import pytest

from tapetum import Box
from tests.footage import decode, encode, scene, walk

TRUTH = walk(8)


@pytest.fixture
def run(monkeypatch, capsys):
    def lines_of(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(Path(__file__).parents[1] / "examples" / name)
        return [line.split() for line in capsys.readouterr().out.splitlines()]

    return lines_of


def overlap(line, box):
    return box.iou(Box(*map(float, line[-4:])))


def test_an_opencv_loop_follows_the_target(run, tmp_path):
    lines = run(
        "opencv_loop.py", encode(tmp_path / "a.mp4", map(scene, TRUTH)), "60,80,40,32", tmp_path / "b.avi"
    )
    assert overlap(lines[-1], TRUTH[-1]) > 0.6
    assert len(decode(tmp_path / "b.avi")[1]) == 7


def test_a_detector_starts_the_tracker_once_the_target_appears(run, tmp_path):
    lines = run("detector_handoff.py", encode(tmp_path / "a.mp4", map(scene, [None, None, *TRUTH])))
    assert [line[1] for line in lines] == ["detector"] * 3 + ["tracker"] * 7
    assert overlap(lines[-1], TRUTH[-1]) > 0.6


def test_opencvs_mil_is_shown_a_brighter_target_and_follows_it(run, tmp_path, monkeypatch):
    truth, mil, shown = walk(10, step=(4, 1)), cv2.TrackerMIL.create(), []
    night = [scene(box) // 10 for box in truth]
    for index, frame in enumerate(night):
        cv2.imwrite(str(tmp_path / f"{index}.png"), frame)
    watched = SimpleNamespace(init=mil.init, update=lambda frame: shown.append(frame) or mil.update(frame))
    monkeypatch.setattr(cv2, "TrackerMIL", SimpleNamespace(create=lambda: watched))

    lines = run("enhance_any_tracker.py", tmp_path, "60,80,40,32")
    for line, box, dark, seen in zip(lines, truth[1:], night[1:], shown, strict=True):
        # MIL draws random numbers, so this is the benchmarks' mark of success. A still box ends at 0.04.
        assert overlap(line, box) > 0.5
        x, y, w, h = map(int, box)
        assert seen[y : y + h, x : x + w].mean() > 3 * dark[y : y + h, x : x + w].mean()


@pytest.mark.parametrize("name", ["opencv_loop.py", "detector_handoff.py", "enhance_any_tracker.py"])
def test_without_arguments_an_example_shows_its_usage(run, name):
    with pytest.raises(SystemExit, match=f"python examples/{name}"):
        run(name)
