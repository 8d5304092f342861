import threading
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from tapetum.enhance_files import Enhancement
from tapetum.enhancers import Enhancer, create_enhancer
from tapetum.errors import InputError, MediaError
from tests.command import tapetum
from tests.enhancers.pictures import darkened, daylight
from tests.footage import number_of, numbered

NIGHT = darkened(daylight())
MILLISECONDS = [0, 40, 80, 200, 240, 250, 400, 440]


def read(path):
    return cv2.imread(str(path))


@pytest.fixture
def stills(tmp_path):
    (tmp_path / "stills").mkdir()
    for name in ("1.png", "2.PNG"):
        cv2.imwrite(str(tmp_path / "stills" / name), NIGHT)
    (tmp_path / "stills/notes.txt").write_text("stray")
    return tmp_path / "stills"


@pytest.fixture
def video(tmp_path):
    """Uneven timing, and a tone."""
    with av.open(tmp_path / "night.mp4", "w") as container:
        pictures = container.add_stream("libx264", 25, width=160, height=120, time_base=Fraction(1, 1000))
        sound = container.add_stream("aac", 8000, layout="mono")
        for stamp in MILLISECONDS:
            frame = av.VideoFrame.from_ndarray(darkened(daylight(), noise=2, seed=stamp), "bgr24")
            frame.pts, frame.time_base = stamp, Fraction(1, 1000)
            container.mux(pictures.encode(frame))
        tone = av.AudioFrame.from_ndarray(np.sin(np.arange(3800, dtype=np.float32))[None] / 2, "fltp", "mono")
        tone.sample_rate, tone.pts = 8000, 0
        container.mux([*pictures.encode(None), *sound.encode(tone), *sound.encode(None)])
    return tmp_path / "night.mp4"


def decoded(path, **stream):
    with av.open(path) as container:
        return list(container.decode(**stream))


def test_an_image_is_enhanced_by_sct_beside_its_original(stills, tmp_path):
    assert tapetum("enhance", stills / "1.png", tmp_path / "out.png", "--side-by-side").returncode == 0
    assert np.array_equal(read(tmp_path / "out.png"), np.hstack([NIGHT, create_enhancer("sct")(NIGHT)]))


def test_a_video_keeps_its_timing_and_sound_and_does_not_flicker(video, tmp_path):
    assert tapetum("enhance", video, tmp_path / "out.mp4").returncode == 0
    frames = decoded(tmp_path / "out.mp4", video=0)
    assert [round(1000 * frame.time) for frame in frames] == MILLISECONDS
    levels = [frame.to_ndarray(format="bgr24").mean() for frame in frames]
    assert min(levels) > 4 * NIGHT.mean()
    assert np.abs(np.diff(levels)).max() < 2
    before, after = (
        np.hstack([part.to_ndarray() for part in decoded(path, audio=0)])
        for path in (video, tmp_path / "out.mp4")
    )
    assert after.shape == pytest.approx(before.shape, abs=1024)
    assert after.std() == pytest.approx(before.std(), rel=0.15)


def test_each_still_in_a_folder_is_judged_alone(stills, tmp_path):
    cv2.imwrite(str(stills / "day.png"), daylight(50, 40))
    Enhancement(stills, tmp_path / "out", "auto").run()
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["1.png", "2.PNG", "day.png"]
    assert read(tmp_path / "out/2.PNG").mean() > 4 * NIGHT.mean()
    assert np.array_equal(read(tmp_path / "out/day.png"), daylight(50, 40))


def test_a_folder_of_frames_becomes_a_video(stills, tmp_path):
    Enhancement(stills, tmp_path / "out.mp4", "gamma", side_by_side=True, rate=5).run()
    assert [frame.time for frame in decoded(tmp_path / "out.mp4", video=0)] == [0, 0.2]
    assert [(frame.width, frame.height) for frame in decoded(tmp_path / "out.mp4", video=0)] == [
        (320, 120)
    ] * 2


class Watched(Enhancer):
    def __init__(self, stateless):
        self.stateless, self.calls = stateless, []

    def enhance(self, image):
        self.calls.append((number_of(image), threading.current_thread()))
        return image.copy()


@pytest.mark.parametrize("stateless", [False, True])
def test_every_frame_before_a_break_is_kept_in_order(tmp_path, stateless):
    (tmp_path / "frames").mkdir()
    for n in range(12):
        cv2.imwrite(str(tmp_path / f"frames/{n}.png"), numbered(n))
    (tmp_path / "frames/12.png").write_bytes(b"broken")
    enhancer, kept = Watched(stateless), []
    with pytest.raises(MediaError, match=r"12\.png"):
        list(Enhancement(tmp_path / "frames", tmp_path / "out.mp4", enhancer).steps(kept.append))
    pictures = [frame.to_ndarray(format="bgr24") for frame in decoded(kept[0], video=0)]
    assert [number_of(picture) for picture in pictures] == list(range(12))
    one_by_one = [(n, threading.current_thread()) for n in range(12)]
    assert (enhancer.calls != one_by_one) == stateless


def test_a_damaged_still_is_named_and_the_others_are_done(stills, tmp_path):
    (stills / "0.png").write_text("damaged")
    done = tapetum("enhance", stills, tmp_path / "out", "--enhancer", "gamma")
    assert done.returncode == 1
    assert "0.png is damaged" in done.stderr
    assert len(list((tmp_path / "out").iterdir())) == 2


def test_nothing_is_written_or_replaced_without_force(stills, tmp_path):
    (tmp_path / "2.PNG").write_text("mine")
    with pytest.raises(InputError, match=r"2\.PNG exists"):
        Enhancement(stills, tmp_path, "gamma").run()
    assert not (tmp_path / "1.png").exists()
    Enhancement(stills, tmp_path, "gamma", force=True).run()
    assert read(tmp_path / "2.PNG").shape == NIGHT.shape


def test_the_input_is_never_replaced(stills, video):
    for source in (stills, stills / "1.png", video):
        with pytest.raises(InputError, match="is the input"):
            Enhancement(source, source, "gamma", force=True).run()


def test_a_failed_video_leaves_the_older_output(stills, tmp_path):
    (stills / "3.png").write_text("damaged")
    (tmp_path / "out.mp4").write_text("older")
    with pytest.raises(MediaError, match="frame 2"):
        Enhancement(stills, tmp_path / "out.mp4", "gamma", force=True).run()
    assert (tmp_path / "out.mp4").read_text() == "older"


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("gone.mp4", "out.mp4", "no file or folder"),
        ("stills/1.png", "out.mp4", "is an image"),
        ("night.mp4", "out.png", "end the name in"),
        ("stills", "a/b", "there is no folder"),
        (".", "out", "no images in"),
    ],
)
def test_a_mistake_is_explained(stills, video, tmp_path, source, output, message):
    with pytest.raises(InputError, match=message):
        Enhancement(tmp_path / source, tmp_path / output, "gamma").run()
