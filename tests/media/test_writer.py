import os
import shutil
import subprocess

import av
import numpy as np
import pytest

from tapetum import InputError
from tapetum.media import VideoWriter
from tests.footage import add_tone, decode, encode, number_of, numbered


@pytest.mark.parametrize("name", ["out.mp4", "out.MOV", "out.mkv"])
def test_uneven_timing_is_kept(tmp_path, name):
    times = [2.0, 2.033, 2.05, 2.5, 2.533, 4.0]
    with VideoWriter(tmp_path / name, (160, 96), 30) as writer:
        for index, time in enumerate(times):
            writer.write(numbered(index), time)
    written, frames = decode(tmp_path / name)
    assert written == pytest.approx([time - 2 for time in times], abs=1e-4)
    assert [number_of(frame) for frame in frames] == list(range(6))


def test_colours_survive_and_an_odd_side_grows_by_one(tmp_path):
    with VideoWriter(tmp_path / "out.mp4", (65, 33), 25) as writer:
        writer.write(np.full((33, 65, 3), (30, 200, 90), np.uint8), 0)
    (frame,) = decode(tmp_path / "out.mp4")[1]
    assert frame.shape == (34, 66, 3)
    assert frame.mean(axis=(0, 1)) == pytest.approx((30, 200, 90), abs=3)


def test_an_error_leaves_a_playable_file(tmp_path):
    with pytest.raises(InputError, match="32x32"), VideoWriter(tmp_path / "out.mp4", (160, 96), 25) as writer:
        writer.write(numbered(0), 0)
        writer.write(numbered(1), 0.04)
        writer.write(np.zeros((32, 32, 3), np.uint8), 0.08)
    assert [number_of(frame) for frame in decode(tmp_path / "out.mp4")[1]] == [0, 1]


@pytest.mark.parametrize("start", [0, 0.6])
@pytest.mark.parametrize("codec", ["aac", "pcm_s16le"])
def test_sound_stays_in_step(tmp_path, codec, start):
    source = encode(tmp_path / "in.mov", map(numbered, range(50)), setup=lambda c, _: add_tone(c, codec))
    with VideoWriter(tmp_path / "out.mp4", (160, 96), 25, audio_from=source) as writer:
        for index in range(round(start * 25), 40):
            writer.write(numbered(index), index / 25)
    with av.open(str(tmp_path / "out.mp4")) as container:
        loud = [part.time for part in container.decode(audio=0) if np.abs(part.to_ndarray()).max() > 0.2]
    assert (loud[0], loud[-1]) == pytest.approx((1 - start, 1.6 - start), abs=0.05)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_plays_it(tmp_path):
    with VideoWriter(tmp_path / "out.mp4", (161, 97), 25) as writer:
        for index in range(25):
            writer.write(np.full((97, 161, 3), (30, 200, 90), np.uint8), index / 25)
    (tmp_path / "page.html").write_text(
        """<video src="out.mp4" muted onerror="document.title = 'failed'" onloadeddata="
        document.title = [this.videoWidth, this.videoHeight, this.duration]"></video>"""
    )
    quiet = (
        "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"
    )
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = ["chromium", *quiet.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    page = subprocess.run([*command, (tmp_path / "page.html").as_uri()], capture_output=True, timeout=120)
    assert b"<title>162,98,1</title>" in page.stdout
