import json
import os
import signal
import subprocess
import time

import pytest

from tests.command import TAPETUM, tapetum
from tests.evaluation.benchmarks import FINDER, path_of, three_videos, write_results, write_text


@pytest.fixture
def home(tmp_path):
    write_text(tmp_path / "finder.py", FINDER)
    three_videos(tmp_path / "set")
    return tmp_path


def evaluate(home, *arguments):
    return tapetum("eval", "set", "--results", "results", *arguments, cwd=home)


def test_our_runs_and_other_peoples_results_are_ranked_together(home):
    write_results(
        home / "results/Theirs",
        {name: path_of(12, y) for name, y in zip("abc", (10, 20, 30), strict=True)},
        30,
    )
    done = evaluate(home, "--tracker", "finder:Finder", "--jobs", 2, "--json", "--baseline", "Theirs")
    figures = json.loads(done.stdout)
    assert done.returncode == 0
    assert [(name, round(row["precision"], 1)) for name, row in figures.items()] == [
        ("finder:Finder", 100),
        ("Theirs", 8.3),
    ]
    assert figures["finder:Finder"]["precision_gain"]["low"] == pytest.approx(100 * 11 / 12)
    assert figures["finder:Finder"]["fps"] > 0

    table = evaluate(home, "--report", "report")
    assert [line.split()[:2] for line in table.stdout.splitlines()] == [
        ["tracker", "AUC"],
        ["finder:Finder", "95.2"],
        ["Theirs", "7.9"],
    ]
    assert "left out" in table.stderr
    assert "finder:Finder" in (home / "report/index.html").read_text(encoding="utf-8")


def test_a_crash_in_native_code_costs_one_sequence(home):
    done = evaluate(home, "--tracker", "finder:Crashing", "--tracker", "finder:Finder", "--json")
    assert done.returncode == 1
    assert "b: its process died with code 9" in done.stderr
    assert list(json.loads(done.stdout)) == ["finder:Finder"]
    assert sorted(file.stem for file in (home / "results/finder-Crashing").glob("*.txt")) == ["a", "c"]


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_stop_ends_the_workers_and_keeps_the_finished_runs_for_the_next_time(home, how):
    stall = "        while self.start[1] == 20 and os.path.exists('stall'): __import__('time').sleep(0.05)\n"
    write_text(
        home / "finder.py", FINDER.replace("        rows, columns =", f"{stall}        rows, columns =")
    )
    write_text(home / "stall", "")
    command = [*TAPETUM, "eval", "set", "--results", "results", "--tracker", "finder:Finder"]
    with subprocess.Popen(
        command, cwd=home, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        while not (home / "results/finder-Finder/a.txt").exists() and process.poll() is None:
            time.sleep(0.05)
        if how == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        # This waits for the workers too, since they hold the same pipe.
        said = process.communicate(timeout=120)[1]
    assert ("Traceback" in said, "interrupted" in said) == (False, how == "ctrl-c")
    assert process.returncode != 0
    (home / "stall").unlink()
    assert "2 runs to do, 1 already done" in evaluate(home, "--tracker", "finder:Finder").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "no folder results"),
        (("--sequences", "a,z"), "no sequence matches 'z'"),
        (("--show", "a"), "add --report"),
        (("--report", "finder.py", "--tracker", "sdm"), "needs a folder"),
    ],
)
def test_mistakes_get_a_message_and_write_nothing(home, arguments, message):
    done = evaluate(home, *arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert not (home / "results").exists()


def test_scoring_needs_neither_frames_nor_the_heavy_libraries(tmp_path):
    write_results(tmp_path / "set", {"a": path_of(5)})
    write_results(tmp_path / "results/t", {"a": path_of(5)})
    for module in ("av", "cv2", "jinja2", "matplotlib", "numba"):
        write_text(tmp_path / f"{module}.py", "raise ImportError")
    assert json.loads(evaluate(tmp_path, "--json").stdout)["t"]["precision"] == 100
