import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.simulate import Effect, LabelledFrame, Night, NightCamera, Sensor, degrade, motion_blur, to_night


def linear(image):
    grey = image / 255
    return np.where(grey <= 0.04045, grey / 12.92, ((grey + 0.055) / 1.055) ** 2.4)


def texture(width=160, height=120):
    noise = np.random.default_rng(0).integers(0, 256, (height // 4, width // 4, 3), np.uint8)
    return cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)


def still_clip(frames=40):
    """A white 16x10 target on black, away from the centre so that a roll moves it."""
    image = np.zeros((120, 200, 3), np.uint8)
    image[40:50, 130:146] = 255
    return [LabelledFrame(image, Box(130, 40, 16, 10), index / 30) for index in range(frames)]


def centre_of_light(image):
    light = linear(image).sum(axis=2)
    down, across = np.indices(light.shape) + 0.5
    return np.average(across, weights=light), np.average(down, weights=light)


@pytest.mark.parametrize("level", [0.02, 0.1, 0.5])
def test_sensor_noise_follows_the_photon_transfer_curve(level):
    sensor = Sensor(white_electrons=2000, read_noise=4)
    picture = sensor.capture(np.full((200, 200, 3), level, np.float32), np.random.default_rng(0))
    electrons = linear(picture) * 2000
    assert electrons.mean() == pytest.approx(level * 2000, rel=0.01)
    assert electrons.var() == pytest.approx(level * 2000 + 4**2, rel=0.06)


def test_a_perfect_sensor_in_full_light_returns_every_grey_level():
    ramp = np.arange(256, dtype=np.uint8).reshape(16, 16, 1).repeat(3, axis=2)
    day = Night(sky=1, sky_colour=(1, 1, 1), lamps_in_view=0, sensor=Sensor(1e12, 0))
    assert np.array_equal(NightCamera(day, np.random.default_rng(0))(ramp), ramp)


@given(st.integers(0, 2**32), st.integers(1, 70), st.integers(1, 70))
def test_any_picture_gets_a_darker_night_that_its_seed_repeats(seed, width, height):
    day = np.full((height, width, 3), 220, np.uint8)
    night = to_night(day, np.random.default_rng(seed))
    assert (night.shape, night.dtype) == (day.shape, np.uint8)
    assert (day == 220).all()
    assert night.mean() < 220
    assert np.array_equal(night, to_night(day, np.random.default_rng(seed)))


def test_pools_of_light_are_coloured_and_slide_with_the_ground():
    camera = NightCamera(Night(sensor=Sensor(1e12, 0)), np.random.default_rng(3))
    white = np.full((240, 480, 3), 255, np.uint8)
    before, after = camera(white).astype(int), camera(white, (50, 0)).astype(int)
    assert before.max() > 1.5 * before.min()
    assert np.ptp(before[..., 2] / before[..., 0]) > 0.2
    assert np.abs(after[:, 60:-10] - before[:, 10:-60]).max() <= 1


def test_lamps_stay_on_the_ground_as_a_video_pans():
    ground = texture(520, 240)
    clip = [LabelledFrame(ground[:, x : x + 320].copy(), None, x / 150) for x in range(0, 151, 5)]
    first, *_, last = degrade(clip, ["night"], seed=2)
    same_ground = [
        cv2.blur(part, (25, 25)).astype(int) for part in (first.image[:, 150:], last.image[:, :170])
    ]
    assert np.abs(same_ground[0] - same_ground[1]).mean() < 1.5


def test_blur_is_the_mean_of_linear_light_along_the_line():
    image = texture()
    expected = cv2.blur(linear(image), (9, 1), borderType=cv2.BORDER_REPLICATE)
    assert np.abs(linear(motion_blur(image, (9, 0))) - expected).max() < 0.02
    assert np.array_equal(motion_blur(image, (0, 0)), image)


def test_a_long_blur_of_white_stays_white_and_an_endless_one_is_refused():
    white = np.full((1, 2, 3), 255, np.uint8)
    assert all((motion_blur(white, (length, 0)) == 255).all() for length in range(1000, 16_000, 1191))
    with pytest.raises(InputError, match="a smear is at most"):
        motion_blur(white, (np.nan, 0))


@given(st.floats(-25, 25), st.floats(-25, 25))
def test_blur_keeps_the_light_and_its_centre(across, down):
    image, box, _ = still_clip(1)[0]
    blurred = motion_blur(image, (across, down))
    assert linear(blurred).sum() == pytest.approx(linear(image).sum(), rel=0.01)
    assert centre_of_light(blurred) == pytest.approx(box.centre, abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_shaken_boxes_stay_on_the_target(seed):
    shaken = list(degrade(still_clip(90), ["shake"], strength=2, seed=seed))
    assert np.ptp([frame.box.centre for frame in shaken], axis=0).max() > 10
    for image, box, _ in shaken:
        assert centre_of_light(image) == pytest.approx(box.centre, abs=0.15)


def test_a_target_shaken_out_of_the_picture_is_absent():
    corner = [frame._replace(box=Box(0, 0, 2, 2)) for frame in still_clip(90)]
    boxes = [frame.box for frame in degrade(corner, ["shake"], strength=4)]
    assert None in boxes
    assert all(box.x + box.w > 0 and box.y + box.h > 0 for box in boxes if box)


def test_the_frames_left_after_drops_keep_their_boxes_and_times():
    clip = [frame._replace(box=Box(index, 0, 5, 5)) for index, frame in enumerate(still_clip(300))]
    left = list(degrade(clip, ["drop"]))
    assert 180 < len(left) < 290
    assert all(frame.time == frame.box.x / 30 for frame in left)


def test_the_first_frame_is_left_as_it_is_for_a_tracker_to_start_on():
    clip = still_clip()
    first = next(iter(degrade(clip, ["drop", "shake", "blur"], strength=4)))
    assert first.box == clip[0].box
    assert np.array_equal(first.image, clip[0].image)


def test_a_seed_repeats_a_clip_and_another_does_not():
    def film(seed):
        return b"".join(frame.image.tobytes() for frame in degrade(still_clip(10), list(Effect), seed=seed))

    assert film(1) == film(1) != film(2)


def test_adding_night_leaves_the_shake_as_it_was():
    def boxes(*effects):
        return [frame.box for frame in degrade(still_clip(), effects)]

    assert boxes("shake") == boxes("night", "shake")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"effects": ["fog"]}, "no effect 'fog'"),
        ({"effects": ["blur"], "strength": float("nan")}, "strength"),
        ({"effects": ["blur"], "seed": -1}, "seed"),
    ],
)
def test_bad_settings_are_refused_before_any_frame_is_read(options, message):
    with pytest.raises(InputError, match=message):
        degrade([], **options)
