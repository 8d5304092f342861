"""Full disks, closed pipes, interruptions and kills, in the commands that read a video."""

import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tapetum.tracks import read_track
from tests.command import TAPETUM, in_process, tapetum
from tests.footage import decode, encode, scene, walk

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

BOX = "60,80,40,32"
COUNT = 4000


@pytest.fixture(scope="module")
def flight(tmp_path_factory):
    path = tmp_path_factory.mktemp("flight") / "long.mp4"
    options = {"preset": "ultrafast", "g": "100"}
    encode(path, [scene(walk(1)[0])] * COUNT, options=options, muxing={"movflags": "+faststart"})
    rows = "".join(f"{n},{n / 25},1,{BOX},1,tracking\n" for n in range(COUNT))
    path.with_suffix(".csv").write_text("frame,time,id,x,y,w,h,confidence,state\n" + rows)
    return path


def filming(command, flight):
    """The arguments with which this command writes out.mp4."""
    return {
        "track": ["track", flight, "--box", BOX, "--video", "out.mp4"],
        "render": ["render", flight, flight.with_suffix(".csv"), "out.mp4"],
        "enhance": ["enhance", flight, "out.mp4", "--enhancer", "gamma"],
    }[command]


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@contextmanager
def running(arguments, folder, until):
    """The command's process, from when `until` holds."""
    command = [*TAPETUM, *map(str, arguments)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        while not until():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.01)
        yield process


def test_a_full_disk_keeps_whole_rows_and_names_the_file(flight, tmp_path):
    done = tapetum("track", flight, "--box", BOX, "--out", "a.csv", cwd=tmp_path, preexec_fn=disk_of(1000))
    assert done.returncode == 1
    assert "a.csv: File too large" in done.stderr
    assert (tmp_path / "a.csv").read_text().endswith("tracking\n")
    assert len(read_track(tmp_path / "a.csv").frames) > 10


@pytest.mark.parametrize("command", ["track", "render", "enhance"])
def test_a_full_disk_leaves_the_older_video_and_no_half_of_the_new(flight, tmp_path, command):
    (tmp_path / "out.mp4").write_text("older")
    done = tapetum(*filming(command, flight), "--force", cwd=tmp_path, preexec_fn=disk_of(20_000))
    assert done.returncode == 1
    assert "cannot write out.mp4: File too large" in done.stderr
    assert names_in(tmp_path) == ["out.mp4"]
    assert (tmp_path / "out.mp4").read_text() == "older"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_named_once(flight):
    with Path("/dev/full").open("w") as full:
        command = [*TAPETUM, "track", flight, "--box", BOX]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("error: standard output: No space left on device\n")


def test_a_closed_pipe_says_that_the_files_are_short(flight, tmp_path):
    command = [*TAPETUM, "track", flight, "--box", BOX, "--export", f"otb={tmp_path / 'a.txt'}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert [process.stdout.readline() for _ in range(5)][-1].startswith("3,")
        process.stdout.close()
        assert "standard output was closed" in process.stderr.read()
    assert process.returncode == 1


@pytest.mark.parametrize(("command", "stop"), [("render", signal.SIGINT), ("enhance", signal.SIGTERM)])
def test_an_interrupted_video_is_kept_under_another_name(flight, tmp_path, command, stop):
    (tmp_path / "out.unfinished.mp4").write_text("from an earlier try")
    with running(filming(command, flight), tmp_path, lambda: len(names_in(tmp_path)) > 1) as process:
        process.send_signal(stop)
        message = process.stderr.read().decode()
    assert process.returncode == 130
    assert names_in(tmp_path) == ["out.unfinished-2.mp4", "out.unfinished.mp4"]
    count = len(decode(tmp_path / "out.unfinished-2.mp4")[0])
    assert f"kept in out.unfinished-2.mp4\ninterrupted after {count} of {COUNT}" in message


def test_enhancing_a_damaged_video_keeps_the_frames_before_the_damage(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = encode(tmp_path / "cut.mp4", map(scene, walk(40)), muxing={"movflags": "+faststart"})
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    message = in_process("enhance", path, "out.mp4", "--enhancer", "gamma")
    assert names_in(tmp_path) == ["cut.mp4", "out.unfinished.mp4"]
    assert f"breaks at frame {len(decode('out.unfinished.mp4')[0])} " in message


def test_a_kill_leaves_marked_rows_and_no_video_and_the_next_run_clears_up(flight, tmp_path):
    arguments, rows = [*filming("track", flight), "--out", "a.csv"], tmp_path / "a.csv"
    with running(arguments, tmp_path, lambda: rows.exists() and rows.stat().st_size > 2000) as process:
        process.kill()
    assert [name for name in names_in(tmp_path) if name[0] != "."] == ["a.csv", "a.csv.unfinished"]
    assert 30 < len(read_track(rows).frames) < COUNT
    assert tapetum(*arguments, "--end", 3, "--force", cwd=tmp_path).returncode == 0
    assert names_in(tmp_path) == ["a.csv", "out.mp4"]


@pytest.mark.parametrize("name", ["live.mp4", "live.mkv"])
def test_the_video_of_a_live_run_outlasts_a_kill(flight, tmp_path, name):
    arguments = ["track", flight, "--box", BOX, "--realtime", "--out", "a.csv", "--video", name]
    rows = tmp_path / "a.csv"
    with running(arguments, tmp_path, lambda: rows.exists() and rows.stat().st_size > 2500) as process:
        process.kill()
    assert f"{name}.unfinished" in names_in(tmp_path)
    assert decode(tmp_path / name)[0][-1] > 0.9
