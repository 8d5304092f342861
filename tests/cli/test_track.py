import csv
import os
import re
import signal
import subprocess
import sys

import cv2
import numpy as np
import pytest

from tapetum import Box
from tests.command import TAPETUM, tapetum
from tests.footage import decode, encode, scene, walk

TRUTH = walk(30)
BOX = "60,80,40,32"
STAMPS = [40 * n + 300 * (n > 10) for n in range(33)]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


@pytest.fixture(scope="module")
def flight(tmp_path_factory):
    """Thirty frames with a pause after the tenth, then three black ones."""
    frames = [*map(scene, TRUTH), *[0 * scene(None)] * 3]
    path = tmp_path_factory.mktemp("flight") / "vol d'été [1].mp4"
    return encode(path, frames, stamps=STAMPS, muxing={"movflags": "+faststart"})


@pytest.fixture(scope="module")
def long_flight(tmp_path_factory):
    return encode(
        tmp_path_factory.mktemp("flight") / "long.mp4",
        [scene(TRUTH[0])] * 3000,
        options={"preset": "ultrafast", "g": "300"},
    )


def rows_of(text):
    return list(csv.DictReader(text.splitlines(), strict=True))


def box_of(row):
    return Box(*(float(row[key]) for key in "xywh"))


def test_rows_go_to_standard_output_and_a_summary_to_standard_error(flight):
    done = tapetum("track", flight, "--box", BOX, "--tracker", "sdm")
    rows = rows_of(done.stdout)
    assert done.returncode == 0
    assert done.stdout.splitlines()[:2] == [
        "frame,time,id,x,y,w,h,confidence,state",
        "0,0.000000,1,60.00,80.00,40.00,32.00,1.000,tracking",
    ]
    assert [float(row["time"]) for row in rows] == pytest.approx([stamp / 1000 for stamp in STAMPS])
    assert min(box_of(row).iou(box) for row, box in zip(rows[:30], TRUTH, strict=True)) > 0.85
    assert re.fullmatch(r"32,1\.580000,1,,,,,0\.0\d\d,lost", done.stdout.splitlines()[-1])
    assert done.stderr.splitlines()[-1].startswith("tracked 33 frames (3 lost")


def test_the_videos_show_the_track_with_the_sources_timing(flight, tmp_path):
    files = ["--tracker", "sdm", "--out", "a.csv", "--video", "a.mp4", "--debug-video", "debug.mp4"]
    done = tapetum(
        "track", flight, "--box", "(75, 87.5, 40, 32)", "--start", "0.2s", "--end", 20, *files, cwd=tmp_path
    )
    assert (done.returncode, done.stdout) == (0, "")
    assert [int(row["frame"]) for row in rows_of((tmp_path / "a.csv").read_text())] == list(range(5, 21))
    (times, frames), (debug_times, panels) = decode(tmp_path / "a.mp4"), decode(tmp_path / "debug.mp4")
    assert times == debug_times == pytest.approx([stamp / 1000 - 0.2 for stamp in STAMPS[5:21]])
    drawn = np.abs(frames[-1].astype(int) - scene(TRUTH[20])).max(axis=2) > 40
    x, y, w, h = map(round, TRUTH[20])
    assert drawn[y + h - 2 : y + h + 2, x : x + w].any(axis=0).all()
    assert not drawn[y + h + 5 :].any()
    assert np.abs(panels[-1].astype(int) - panels[0]).mean() > 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--box", "900,0,10,10"], "320x240"),
        (["--box", "nan,0,10,10"], "320x240"),
        (["--box", "1,2,3"], "four numbers"),
        (["--box", BOX, "--start", "99"], "ends with frame 32"),
        (["--box", BOX, "--tracker", "best"], "no tracker 'best'"),
        (["--box", BOX, "--video", "a.gif"], "end the name in"),
        (["--box", BOX, "--video", "missing/a.mp4"], "no folder missing"),
        (["--box", BOX, "--tracker", "opencv:mil", "--debug-video", "a.mp4"], "no maps"),
    ],
)
def test_a_mistake_is_named_and_costs_nothing(flight, tmp_path, arguments, message):
    (tmp_path / "old.csv").write_text("work")
    done = tapetum("track", flight, *arguments, "--out", "old.csv", "--force", cwd=tmp_path)
    assert done.returncode == 1
    assert message in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.csv", "work")]


def test_files_are_replaced_only_by_force_and_the_input_never(flight, tmp_path):
    out, footage = tmp_path / "a.csv", flight.read_bytes()
    out.write_text("work")
    assert "--force" in tapetum("track", flight, "--box", BOX, "--out", out).stderr
    assert out.read_text() == "work"
    assert tapetum("track", flight, "--box", BOX, "--out", out, "--force").returncode == 0
    assert len(rows_of(out.read_text())) == 33
    assert "is the input" in tapetum("track", flight, "--box", BOX, "--video", flight, "--force").stderr
    assert flight.read_bytes() == footage


def test_a_truncated_video_keeps_its_rows_and_says_where_it_broke(flight, tmp_path):
    (tmp_path / "cut.mp4").write_bytes(flight.read_bytes()[: flight.stat().st_size * 2 // 3])
    done = tapetum("track", "cut.mp4", "--box", BOX, "--out", "a.csv", "--video", "a.mp4", cwd=tmp_path)
    count = len(rows_of((tmp_path / "a.csv").read_text()))
    assert done.returncode == 1
    assert f"cut.mp4 breaks at frame {count} " in done.stderr
    assert 10 < count == len(decode(tmp_path / "a.mp4")[0]) < 33


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interruption_leaves_whole_rows_and_a_playable_video(long_flight, tmp_path, name):
    command = [
        *TAPETUM,
        "track",
        long_flight,
        "--box",
        BOX,
        "--tracker",
        "sdm",
        "--video",
        tmp_path / "a.mp4",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        text = "".join(process.stdout.readline() for _ in range(20))
        process.send_signal(getattr(signal, name))
        rows = rows_of(text + process.stdout.read())
        assert "interrupted after" in process.stderr.read()
    assert process.returncode == 130
    assert {row["state"] for row in rows} == {"tracking"}
    assert len(decode(tmp_path / "a.mp4")[0]) == len(rows) < 3000


@posix
def test_a_closed_pipe_ends_the_run_quietly(long_flight):
    command = [*TAPETUM, "track", long_flight, "--box", BOX]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.stdout.close()
        assert [line for line in process.stderr if "compiling" not in line] == []


@posix
def test_a_terminal_gets_a_progress_bar(flight, tmp_path):
    screen, terminal = os.openpty()
    command = [*TAPETUM, "track", flight, "--box", BOX, "--out", tmp_path / "a.csv"]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)  # or a command that fails would leave the read waiting for ever
        shown = b""
        while b"tracked 33 frames" not in shown and (more := os.read(screen, 4096)):
            shown += more
    assert b"/33" in shown


def test_only_the_first_run_says_that_it_compiles(flight, tmp_path):
    fresh = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_BOUNDSCHECK": "1"}
    first, second = (tapetum("track", flight, "--box", BOX, env=fresh) for _ in range(2))
    assert (first.returncode, first.stdout) == (0, second.stdout)
    assert (first.stderr.count("compiling"), second.stderr.count("compiling")) == (1, 0)


def test_frame_saves_the_chosen_frame_in_place_with_rulers(flight, tmp_path):
    done = tapetum("frame", flight, tmp_path / "a.png", "--start", 20)
    picture = cv2.imread(str(tmp_path / "a.png")).astype(int)
    assert "frame 20 (1.100 s, 320x240)" in done.stderr
    errors = [np.abs(picture[:240, :320] - scene(box)).mean() for box in TRUTH]
    assert np.argmin(errors) == 20
    assert np.flatnonzero(picture[247, :320, 0] > 200).tolist() == list(range(0, 320, 50))
    assert "--force" in tapetum("frame", flight, tmp_path / "a.png").stderr
