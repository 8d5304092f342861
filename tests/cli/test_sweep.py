import cv2
import pytest

from tapetum.errors import InputError
from tapetum.evaluation.sweeps import Sweep
from tests.command import tapetum
from tests.evaluation.benchmarks import FINDER, three_videos, write_text


def test_a_sweep_finds_the_best_value_and_plots_it(tmp_path):
    write_text(tmp_path / "finder.py", FINDER)
    three_videos(tmp_path / "set")
    command = ["sweep", "set", "--results", "results", "--tracker", "finder:Finder"]
    command += ["--vary", "shift=-24:24:24", "--plot", "sweep.png"]
    done = tapetum(*command, cwd=tmp_path)
    assert [line.split()[:3] for line in done.stdout.splitlines()] == [
        ["shift", "AUC", "precision"],
        ["-24", "7.9", "8.3"],
        ["0", "95.2", "100.0"],
        ["24", "7.9", "8.3"],
    ]
    assert cv2.imread(str(tmp_path / "sweep.png")).std() > 0
    assert "--force" in tapetum(*command, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("rate=0.10:0.30:0.05", [0.1, 0.15, 0.2, 0.25, 0.3]),
        ("rate = 1, 2.5, 1", [1, 2.5]),
        ("steer=True,false", [True, False]),
    ],
)
def test_values_are_a_list_or_a_range_with_both_ends(text, values):
    assert Sweep.parse(text).values == values


@pytest.mark.parametrize(
    "text",
    ["rate", "rate=", "=1", "rate=1:2", "rate=2:1:1", "rate=0:1:0", "rate=0:1:1e-9", "a=0:1:" + "9" * 400],
)
def test_a_malformed_sweep_is_quoted_back(text):
    with pytest.raises(InputError, match=repr(text)):
        Sweep.parse(text)
