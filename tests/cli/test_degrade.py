import numpy as np
import pytest

from tapetum.evaluation import open_dataset
from tapetum.media import open_source
from tests.command import tapetum
from tests.evaluation.benchmarks import path_of, snapshot, write_boxes, write_images, write_video


def test_boxes_and_times_follow_the_shaken_frames_that_are_left(tmp_path):
    truth = np.tile([40.0, 24, 16, 16], (60, 1))
    truth[20:30] = np.nan
    write_video(tmp_path / "day.mp4", truth, background=0)
    done = tapetum("degrade", "day.mp4", "gusty.mp4", "--effect", "shake,drop", "--strength", 3, cwd=tmp_path)
    assert done.returncode == 0
    (sequence,) = open_dataset(tmp_path / "gusty.mp4").sequences
    frames = list(open_source(tmp_path / "gusty.mp4").frames())
    assert len(frames) == len(sequence.truth) < 60
    assert np.nanstd(sequence.truth[:, 0]) > 1
    for frame, box in zip(frames, sequence.truth, strict=True):
        assert np.isnan(box[0]) == (20 <= round(frame.time * 30) < 30)
        if not np.isnan(box[0]):
            centre = np.argwhere(frame.image[..., 1] > 128).mean(axis=0)[::-1] + 0.5
            assert centre == pytest.approx(box[:2] + box[2:] / 2, abs=0.7)


def test_a_whole_set_turns_to_night_as_its_seed_says_and_one_bad_sequence_is_skipped(tmp_path):
    for name, rows in (("a", 6), ("bad", 5), ("c", 6)):
        write_images(tmp_path / f"otb/{name}/img", path_of(6))
        write_boxes(tmp_path / f"otb/{name}/groundtruth_rect.txt", path_of(rows))
    for folder in ("first", "second"):
        done = tapetum("degrade", "otb", folder, "--effect", "night", "--seed", 4, cwd=tmp_path)
    assert done.returncode == 1
    assert "bad failed" in done.stderr
    first, second = (
        {path.name: data for path, data in snapshot(tmp_path / name).items()} for name in ("first", "second")
    )
    assert first == second
    assert sorted(first) == ["a.mp4", "a.txt", "c.mp4", "c.txt"]
    assert first["a.mp4"] != first["c.mp4"]
    assert next(open_source(tmp_path / "first/a.mp4").frames()).image.mean() < 45


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a.mp4", ".", "--effect", "blur", "--force"), "is the input"),
        (("a.mp4", "a.mkv", "--effect", "blur", "--force"), "a.txt is the input"),
        (("a.mp4", "b.mp4", "--effect", "blur"), "--force"),
        ((".", "out.mp4", "--effect", "blur"), "name a folder"),
        (("a.mp4", "out", "--effect", "fog"), "no effect 'fog'"),
    ],
)
def test_mistakes_change_no_file(tmp_path, arguments, message):
    for name in "ab":
        write_video(tmp_path / f"{name}.mp4", path_of(4))
    before = snapshot(tmp_path)
    done = tapetum("degrade", *arguments, cwd=tmp_path)
    assert done.returncode == 1
    assert message in done.stderr
    assert snapshot(tmp_path) == before
