import numpy as np
import pytest

from tapetum.errors import InputError
from tapetum.evaluation import open_dataset
from tapetum.evaluation.datasets import known
from tapetum.evaluation.datasets.attributes import attribute_groups
from tapetum.evaluation.datasets.flags import read_flags
from tests.evaluation.benchmarks import (
    path_of,
    three_videos,
    touch_images,
    write_boxes,
    write_text,
    write_video,
)


def by_name(path, only=()):
    return {sequence.name: sequence for sequence in open_dataset(path, only).sequences}


def frame_range(sequence):
    files = sequence.files()
    return files[0].parent.name, int(files[0].stem), int(files[-1].stem)


def add(root, truth, frames, rows=3, images=None):
    write_boxes(root / truth, path_of(rows))
    touch_images(root / frames, images or rows)


@pytest.mark.parametrize(
    ("truth", "frames", "name"),
    [
        ("anno/car_1.txt", "data_seq/car_1", "car_1"),
        ("DarkTrack2021/anno/car_1.txt", "DarkTrack2021/data_seq/car_1", "car_1"),
        ("anno/UAV123_10fps/car1_s.txt", "data_seq/UAV123_10fps/car1_s", "car1_s"),
        ("Gull2/groundtruth_rect.txt", "Gull2/img", "Gull2"),
        ("ants1/groundtruth.txt", "ants1/color", "ants1"),
        ("GOT-10k_Val_000001/groundtruth.txt", "GOT-10k_Val_000001", "GOT-10k_Val_000001"),
        ("bear/bear-2/groundtruth.txt", "bear/bear-2/img", "bear-2"),
    ],
)
def test_each_layout_is_recognised(tmp_path, truth, frames, name):
    add(tmp_path, truth, frames)
    write_text(tmp_path / "ReadMe.txt", "Please cite us")
    write_text(tmp_path / "list.txt", name)
    (sequence,) = open_dataset(tmp_path).sequences
    assert sequence.name == name
    assert [file.parent for file in sequence.files()] == [tmp_path / frames] * 3
    np.testing.assert_array_equal(sequence.truth, path_of(3))


@pytest.mark.parametrize("suffix", [".tif", ".WEBP"])
def test_a_sequence_may_be_in_any_image_format(tmp_path, suffix):
    write_boxes(tmp_path / "car/groundtruth.txt", path_of(3))
    for number in range(3):
        (tmp_path / f"car/{number}{suffix}").touch()
    assert len(by_name(tmp_path)["car"].files()) == 3


def test_otb_partly_labelled_videos_and_double_targets(tmp_path):
    add(tmp_path, "David/groundtruth_rect.txt", "David/img", 471, 770)
    add(tmp_path, "Football1/groundtruth_rect.txt", "Football1/img", 74, 81)
    add(tmp_path, "Tiger1/groundtruth_rect.txt", "Tiger1/img", 349, 354)
    for file in (
        "Jogging/groundtruth_rect.1.txt",
        "Jogging/groundtruth_rect.2.txt",
        "Human4/groundtruth_rect.2.txt",
    ):
        add(tmp_path, file, f"{file.split('/')[0]}/img")
    write_text(tmp_path / "Human4/groundtruth_rect.1.txt", "")
    assert {name: frame_range(sequence)[1:] for name, sequence in by_name(tmp_path).items()} == {
        "David": (300, 770),
        "Football1": (1, 74),
        "Human4": (1, 3),
        "Jogging-1": (1, 3),
        "Jogging-2": (1, 3),
        "Tiger1": (6, 354),
    }


def test_tiger1_starts_at_frame_six_in_other_layouts_too(tmp_path):
    add(tmp_path, "anno/tiger1.txt", "data_seq/tiger1", 349, 354)
    assert frame_range(by_name(tmp_path)["tiger1"]) == ("tiger1", 6, 354)
    video = write_video(tmp_path / "videos" / "Tiger1.mp4", path_of(354))
    write_boxes(video.with_suffix(".txt"), path_of(354)[5:])
    assert by_name(video)["Tiger1"].open()[1] == 5


def test_uav123_parts_are_ranges_of_one_video(tmp_path):
    add(tmp_path, "anno/UAV123/truck4_2.txt", "data_seq/UAV123/truck4", 685, 1261)
    write_boxes(tmp_path / "anno/UAV20L/truck4.txt", path_of(1261))
    write_text(tmp_path / "anno/UAV123/att/truck4_2.txt", "0,0,1,0,0,0,0,0,0,0,0,1")
    assert frame_range(by_name(tmp_path)["truck4_2"]) == ("truck4", 577, 1261)
    assert by_name(tmp_path)["truck4_2"].attributes == {"low resolution", "similar object"}
    assert frame_range(by_name(tmp_path / "anno/UAV20L")["truck4"]) == ("truck4", 1, 1261)
    assert known.uav123_frames("bird1_2", "UAV123_10fps") == (259, 493)


def test_the_lists_of_sequences_agree_with_got10k():
    otb = pytest.importorskip("got10k.datasets", reason="needs got10k, the reference toolkit").OTB
    assert {name.split("-")[0] for name in known.OTB2013} == set(otb._OTB__otb13_seqs)


def test_absence_files_blank_the_truth(tmp_path):
    add(tmp_path, "got/val/one/groundtruth.txt", "got/val/one")
    add(tmp_path, "got/test/two/groundtruth.txt", "got/test/two", 1, 3)
    write_text(tmp_path / "got/val/list.txt", "one")
    write_text(tmp_path / "got/val/one/absence.label", "0\n1\n0\n")
    write_text(tmp_path / "got/val/one/cover.label", "8\n0\n7\n")
    assert by_name(tmp_path / "got")["one"].visible.tolist() == [0, 2]
    with pytest.raises(InputError, match="only each sequence's first box"):
        open_dataset(tmp_path / "got/test")

    add(tmp_path, "lasot/cat/cat-1/groundtruth.txt", "lasot/cat/cat-1/img", 4)
    write_text(tmp_path / "lasot/cat/cat-1/full_occlusion.txt", "0,1,0,0")
    write_text(tmp_path / "lasot/cat/cat-1/out_of_view.txt", "0,0,0,1")
    assert by_name(tmp_path / "lasot")["cat-1"].visible.tolist() == [0, 2]
    write_text(tmp_path / "lasot/cat/cat-1/out_of_view.txt", "0,0,0")
    with pytest.raises(InputError, match=r"out_of_view\.txt has 3 flags"):
        open_dataset(tmp_path / "lasot")


def test_vot_tags_are_attributes(tmp_path):
    add(tmp_path, "ball/groundtruth.txt", "ball/color")
    write_text(tmp_path / "ball/camera_motion.tag", "0\n1\n")
    write_text(tmp_path / "ball/occlusion.tag", "0\n0\n0\n")
    assert attribute_groups(open_dataset(tmp_path), pytest.fail) == {"camera motion": [0]}


@pytest.mark.parametrize(
    ("name", "first"),
    [("Deer", "illumination variation"), ("BMX4", "scale variation"), ("mine", "attribute 1")],
)
def test_flags_are_named_only_where_their_order_is_known(tmp_path, name, first):
    write_boxes(tmp_path / f"anno/{name}.txt", path_of(3))
    write_text(tmp_path / f"anno/att/{name.lower()}.txt", "1" + ",0" * 10)
    assert by_name(tmp_path)[name].attributes == {first}
    write_text(tmp_path / "anno/att/names.txt", "fog\n" + "other\n" * 10)
    assert by_name(tmp_path)[name].attributes == {"fog"}


def test_missing_attributes_are_computed_and_say_so(tmp_path):
    large = np.tile([0.0, 0, 40, 40], (6, 1))
    write_video(tmp_path / "a-dark.mp4", large * [1, 1, 0.2, 0.2], background=10)
    write_video(tmp_path / "b-fast.mp4", large + np.outer([0, 1] * 3, [30, 0, 0, 0]))
    write_video(tmp_path / "c-growing.mp4", large + np.outer(range(6), [0, 0, 4, 4]))
    write_video(tmp_path / "d-plain.mp4", large)
    assert attribute_groups(open_dataset(tmp_path), pytest.fail) == {
        "low light (computed)": [0],
        "small target (computed)": [0],
        "fast motion (computed)": [1],
        "scale change (computed)": [2],
    }


def test_a_folder_of_sets_keeps_their_sequences_apart(tmp_path):
    three_videos(tmp_path / "day")
    three_videos(tmp_path / "night")
    assert list(by_name(tmp_path, ["night-*", "DAY-A"])) == ["day-a", "night-a", "night-b", "night-c"]
    assert attribute_groups(open_dataset(tmp_path), pytest.fail)["set night"] == [3, 4, 5]


def test_sequences_are_chosen_from_a_file_and_a_wrong_name_is_an_error(tmp_path):
    three_videos(tmp_path / "set")
    assert list(
        by_name(tmp_path / "set", [str(write_text(tmp_path / "split.txt", "\ufeffc\r\n\r\na\r\n"))])
    ) == ["a", "c"]
    with pytest.raises(InputError, match="no sequence matches 'd'"):
        open_dataset(tmp_path / "set", ["a", "d"])


@pytest.mark.parametrize(
    ("rows", "message"), [(11, "line 11: the file ends"), (14, "line 13: one row too many")]
)
def test_rows_that_do_not_match_the_frames_are_never_padded_or_cut(tmp_path, rows, message):
    write_video(tmp_path / "video/a.mp4", path_of(12))
    write_boxes(tmp_path / "video/a.txt", path_of(rows))
    add(tmp_path, "images/anno/a.txt", "images/data_seq/a", rows, 12)
    for layout in ("video", "images"):
        with pytest.raises(InputError, match=rf"a\.txt, {message}.* 12 frames"):
            by_name(tmp_path / layout)["a"].open()


def test_a_folder_that_is_no_data_set_says_what_one_looks_like(tmp_path):
    with pytest.raises(InputError, match=r"videos with a \.txt"):
        open_dataset(tmp_path)


def test_real_otb_folders(shared):
    assert [
        len(sequence.files()) for sequence in open_dataset(shared / "reference/otb-layout").sequences
    ] == [140, 120]
    otb = open_dataset(shared / "reference/otb100/anno", ["otb2013"])
    assert len(otb.sequences) == 51
    assert len(attribute_groups(otb, pytest.fail)["motion blur"]) == 12


def test_flags_read_alike_however_they_were_saved_and_a_wrong_one_is_named(tmp_path):
    for text in ("1,0,1", "\ufeff1\r\n0\r\n1\r\n\r\n", '"1";"0";"1"', "1.000e+00 0.0 1."):
        assert read_flags(write_text(tmp_path / "flags.txt", text)).tolist() == [True, False, True]
    with pytest.raises(InputError, match=r"flags\.txt, line 2: .* '10'"):
        read_flags(write_text(tmp_path / "flags.txt", "1\n10\n0"))


def test_a_note_beside_videos_is_no_sequence_but_boxes_without_their_video_are(tmp_path):
    three_videos(tmp_path)
    write_text(tmp_path / "sources.txt", "Filmed at the harbour")
    (tmp_path / "b.mp4").unlink()
    assert {name: bool(each.footage) for name, each in by_name(tmp_path).items()} == {
        "a": True,
        "b": False,
        "c": True,
    }


def test_a_pattern_may_hold_a_range_but_a_file_of_names_may_not_be_empty(tmp_path):
    for number in range(1, 5):
        write_text(tmp_path / f"set/Car-{number}.txt", "1,2,3,4\n" * 2)
    chosen = open_dataset(tmp_path / "set", ["car-[1-3]"]).sequences
    assert [sequence.name for sequence in chosen] == ["Car-1", "Car-2", "Car-3"]
    with pytest.raises(InputError, match="holds no names"):
        open_dataset(tmp_path / "set", [str(write_text(tmp_path / "none.txt", "\n"))])
