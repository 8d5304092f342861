import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum import Box, InputError
from tapetum.training.tracker.examples import Examples
from tapetum.training.tracker.labels import picture_folders, read_clips
from tapetum.training.tracker.sightings import collect
from tapetum.training.tracker.stage import Stage, posed, random_pose
from tests.footage import texture

VOC = (
    "<annotation><object><name>car</name><bndbox>"
    "<xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></bndbox></object></annotation>"
)


def mask_of(*objects):
    mask = np.zeros((90, 120, 3), np.uint8)
    for (x, y, w, h), colour in objects:
        mask[y : y + h, x : x + w] = colour
    return mask


def write(folder, name, label, images="images", labels="labels"):
    image, label_path = folder / images / name, folder / labels / name
    for path in (image, label_path):
        path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(image), texture(120, 90, seed=0))
    if isinstance(label, str):
        label_path.with_suffix(".xml").write_text(label)
    elif label is not None:
        cv2.imwrite(str(label_path.with_suffix(".png")), label)


def boxes(folder):
    tracks = collect("set", read_clips(*picture_folders(folder))).tracks
    return sorted([sighting.box for sighting in track] for track in tracks)


def test_masks_and_voc_files_give_their_objects(tmp_path):
    write(tmp_path, "a.jpg", mask_of(((10, 20, 30, 40), (0, 0, 128)), ((60, 10, 20, 20), (0, 128, 0))))
    write(tmp_path, "b.JPG", VOC.format(5, 6, 45, 36))
    soft = cv2.GaussianBlur(mask_of(((30, 30, 40, 20), 255)), (3, 3), 0)
    write(tmp_path, "c.png", soft)
    assert boxes(tmp_path) == [[(5, 6, 40, 30)], [(10, 20, 30, 40)], [(30, 30, 40, 20)], [(60, 10, 20, 20)]]


def test_a_folder_is_a_video_in_which_a_name_is_one_object(tmp_path):
    for number in (1, 2, 10):
        write(tmp_path, f"drive/{number}.jpg", VOC.format(number, 6, number + 40, 36), "Images", "LABELS")
    assert boxes(tmp_path) == [[(1, 6, 40, 30), (2, 6, 40, 30), (10, 6, 40, 30)]]


@pytest.mark.parametrize(
    ("label", "message"),
    [
        (None, r"a\.jpg has no \.png or \.xml"),
        ("<annotation>", r"a\.xml is not a Pascal VOC file"),
        (VOC.format(1, 2, "", 4), r"a\.xml is not a Pascal VOC file"),
        (VOC.format(1, 2, "inf", 40), r"a\.xml .* not a finite number"),
        ('<?xml version="1.0" encoding="runes"?><a/>', r"a\.xml is not a Pascal VOC file"),
        (texture(120, 90, seed=1) // 2, r"a\.png has \d+ colours"),
        (VOC.format(1, 2, 4, 5), "no labelled object of 11 pixels"),
        (np.zeros((9, 12), np.uint8), "is 12x9, but its image is 120x90"),
    ],
)
def test_a_bad_label_is_named(tmp_path, label, message):
    write(tmp_path, "a.jpg", label)
    with pytest.raises(InputError, match=message):
        boxes(tmp_path)


@given(st.tuples(*[st.floats(-99, 200) | st.sampled_from([1e-300, -1e9, 1e9, 1e200, "nan", "x"])] * 4))
def test_any_box_is_learnt_from_or_refused(tmp_path_factory, edges):
    write(folder := tmp_path_factory.mktemp("voc"), "a.jpg", VOC.format(*edges))
    try:
        collection = collect("set", read_clips(*picture_folders(folder)))
    except InputError as error:
        assert "a.xml" in str(error) or "no labelled object" in str(error)
    else:
        assert np.isfinite(Examples([collection], [1]).draw(np.random.default_rng(0)).box).all()


@given(st.integers(0, 1000), st.sampled_from([0, 0.05]))
def test_a_pasted_objects_box_is_the_extent_of_what_was_painted(seed, bend):
    rng, stage = np.random.default_rng(seed), Stage(np.zeros((128, 128, 3), np.uint8))
    disc = cv2.circle(np.zeros((41, 41, 4), np.uint8), (20, 20), 20, (255,) * 4, -1)
    box = stage.paste(posed(disc, random_pose(rng, 1.5), rng, bend), (60, 70))
    assert box == cv2.boundingRect((stage.patch[..., 0] > 100).astype(np.uint8))


@pytest.mark.parametrize("masked", [True, False])
def test_an_examples_box_lies_on_the_object_unless_it_is_absent(masked):
    def picture_with(box):
        picture = np.full((400, 400, 3), 20, np.uint8)
        picture[box.y : box.y + box.h, box.x : box.x + box.w] = 240
        return picture

    box = Box(180, 170, 40, 60)
    clip = [(picture_with(box), [("", box, np.ones((60, 40), bool) if masked else None)])]
    collection = collect("set", [clip])
    collection.scenery[:] = [np.full((224, 224, 3), 20, np.uint8)]
    examples, rng = Examples([collection], [1]), np.random.default_rng(0)
    brightness = {0: [], 1: []}
    for example in (examples.draw(rng) for _ in range(300)):
        x, y, w, h = example.box.tolist()
        inside = cv2.getRectSubPix(example.patch, (round(w * 0.8), round(h * 0.8)), (x, y))
        brightness[example.present].append(inside.mean() > example.patch.mean() + 20)
    assert np.mean(brightness[1]) > 0.8
    assert np.mean(brightness[0]) < 0.35
