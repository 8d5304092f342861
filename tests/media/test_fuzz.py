"""Whatever a file or an argument holds, reading it gives frames or one of our errors."""

from contextlib import suppress

import cv2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tapetum import InputError, TapetumError
from tapetum.media import open_source
from tapetum.media.frames import Mark
from tapetum.media.streams import public_name
from tests.footage import encode, numbered

# Headers and indexes lie at a file's two ends.
PLACES = st.integers(-900, 900) | st.integers(0, 10**6)
WOUNDS = st.lists(st.tuples(PLACES, st.binary(min_size=1, max_size=4)), min_size=1, max_size=6)


@pytest.fixture(scope="module", params=["a.mp4", "a.mkv", "a.ts", "a.avi", "a.jpg", "a.png", "a.tif"])
def sound(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz") / request.param
    if cv2.haveImageWriter(path.name):
        cv2.imwrite(str(path), numbered(0))
    else:
        encode(path, map(numbered, range(20)), options={"crf": "40", "g": "6"})
    return path, path.read_bytes()


@settings(max_examples=25)
@given(WOUNDS)
def test_a_damaged_file_gives_frames_in_order_or_an_error_of_ours(sound, wounds):
    path, data = sound[0], bytearray(sound[1])
    for place, noise in wounds:
        data[place % len(data) : place % len(data) + len(noise)] = noise
    path.write_bytes(data)
    with suppress(TapetumError):
        source = open_source(path)
        with suppress(TapetumError):
            assert source.frame_at(14).index == 14
        with suppress(TapetumError):
            assert source.count_frames() >= 0
        for index, frame in enumerate(source.frames()):
            assert (frame.index, frame.image.shape[1::-1]) == (index, source.size)


@given(st.text("0123456789:.s -+e٣²", max_size=12))
def test_any_position_is_a_number_from_zero_or_is_refused(text):
    with suppress(InputError):
        assert 0 <= Mark.parse(text).value < 1e13


@given(st.integers(0, 99), st.integers(0, 59), st.integers(0, 59_999))
def test_a_clock_time_is_its_seconds(hours, minutes, milliseconds):
    mark = Mark.parse(f"{hours}:{minutes:02}:{milliseconds / 1000:06.3f}")
    assert (mark.value, mark.is_time) == (
        pytest.approx(3600 * hours + 60 * minutes + milliseconds / 1000),
        True,
    )


@given(st.text("ab1:/@?#%[]. ", max_size=6), st.text("ab1:/@?#%[]. ", max_size=6))
def test_no_password_shows_in_a_streams_name(before, after):
    assert "secret" not in public_name(f"rtsp://pilot:{before}secret{after}@camera:554/main")
