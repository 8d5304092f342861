import cv2
import numpy as np
import pytest
from PIL import Image

from tapetum import InputError, MediaError
from tapetum.media import open_source, read_image, write_image
from tests.footage import number_of, numbered, texture


def save(folder, names):
    for index, name in enumerate(names):
        Image.fromarray(numbered(index)[..., ::-1]).save(folder / name)


def test_natural_order_in_any_case_without_stray_files(tmp_path):
    folder = tmp_path / "vol d'été"
    folder.mkdir()
    save(folder, ["img1.jpg", "IMG2.JPG", "Img9.jpeg", "img10.PNG", "img100.jpg", "cover.jpg"])
    for stray in ["._img1.jpg", ".DS_Store", "Thumbs.db", "groundtruth.txt"]:
        (folder / stray).write_text("not an image")
    (folder / "old3.jpg").mkdir()
    frames = list(open_source(folder, rate=10).frames())
    assert [number_of(frame.image) for frame in frames] == [0, 1, 2, 3, 4]
    assert [frame.time for frame in frames] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])
    assert [frame.index for frame in open_source(folder, rate=10).frames("0.15s", 3)] == [2, 3]


def test_two_images_for_one_frame_are_ambiguous(tmp_path):
    save(tmp_path, ["1.jpg", "2.jpg", "2.png"])
    with pytest.raises(InputError, match=r"2\.jpg and 2\.png have the same frame number"):
        open_source(tmp_path)


def test_a_sequence_folder_points_to_its_images(tmp_path):
    (tmp_path / "img").mkdir()
    save(tmp_path / "img", ["1.jpg"])
    with pytest.raises(InputError, match=r"did you mean .*img"):
        open_source(tmp_path)


@pytest.mark.parametrize("kept", [0, 0.6])
@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_a_damaged_image_is_named_after_the_good_ones(tmp_path, suffix, kept):
    save(tmp_path, [f"{n}.{suffix}" for n in range(4)])
    data = (tmp_path / f"2.{suffix}").read_bytes()
    (tmp_path / f"2.{suffix}").write_bytes(data[: int(len(data) * kept)])
    seen = []
    with pytest.raises(MediaError, match=rf"frame 2: .*2\.{suffix} is damaged"):
        seen.extend(frame.index for frame in open_source(tmp_path).frames())
    assert seen == [0, 1]


def test_what_a_camera_appends_to_a_jpeg_is_no_damage(tmp_path):
    save(tmp_path, ["a.jpg"])
    with (tmp_path / "a.jpg").open("ab") as file:
        file.write(np.random.default_rng(0).bytes(500_000) + b"\xff\xda")
    assert number_of(read_image(tmp_path / "a.jpg")) == 0


def test_the_exif_orientation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # shown after a quarter turn clockwise
    Image.fromarray(numbered(5)[..., ::-1]).save(tmp_path / "a.jpg", exif=exif)
    assert number_of(np.rot90(read_image(tmp_path / "a.jpg"))) == 5


def test_thermal_images_keep_their_contrast_and_do_not_flicker(tmp_path):
    scene = texture(96, 64, seed=0)[..., 0].astype(np.uint16) + 7700
    with_fire = scene.copy()
    with_fire[:10, :10] += 150
    cv2.imwrite(str(tmp_path / "1.tiff"), scene)
    cv2.imwrite(str(tmp_path / "2.tiff"), with_fire)
    first, second = (frame.image[20:].astype(int) for frame in open_source(tmp_path).frames())
    assert first.std() > 25
    assert np.abs(first - second).mean() < 5


def test_a_written_image_opens_elsewhere(tmp_path):
    write_image(tmp_path / "é.PNG", numbered(7))
    assert np.array_equal(np.array(Image.open(tmp_path / "é.PNG"))[..., ::-1], numbered(7))
