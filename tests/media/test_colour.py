import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tapetum
from tapetum.frame import LazyFrame, thumbnail
from tapetum.media import open_source
from tapetum.media.colour import Converter, planes_of
from tests.footage import encode, scene, walk

WIDTH, HEIGHT = 1002, 602


@pytest.fixture(scope="module", params=["yuv420p", "yuvj420p", "yuv420p10le", "yuv422p", "yuv422p10le"])
def noise(request):
    """A picture in which no pixel is like its neighbour, its converter, and its whole BGR frame."""
    picture, rng = av.VideoFrame(WIDTH, HEIGHT, request.param), np.random.default_rng(0)
    picture.colorspace = 1
    for plane in planes_of(picture):
        plane[:] = rng.integers(2 ** picture.format.components[0].bits, size=plane.shape)
    convert = Converter()
    return picture, convert, convert(picture)


def spans(limit):
    return st.builds(lambda at, n: slice(at, at + n), st.integers(0, limit - 1), st.integers(1, limit // 2))


@given(st.lists(st.tuples(spans(HEIGHT), spans(WIDTH)), min_size=1, max_size=6))
def test_parts_are_exactly_those_of_the_whole_frame(noise, places):
    picture, convert, whole = noise
    lazy = convert.lazily(picture)
    assert isinstance(lazy, LazyFrame)
    for place in places:
        assert np.array_equal(lazy[place], whole[place])


@given(st.tuples(st.integers(1, 256), st.integers(1, 256)))
def test_a_thumbnail_is_exactly_that_of_the_whole_frame(noise, size):
    picture, convert, whole = noise
    assert np.array_equal(convert.lazily(picture).thumbnail(size), thumbnail(whole, size))


@pytest.mark.parametrize("name", ["fast", "sdm"])
def test_track_converts_no_whole_frame_and_finds_what_a_plain_loop_does(tmp_path, monkeypatch, name):
    boxes = walk(8)
    path = encode(tmp_path / "large.mp4", [scene(box, (960, 540)) for box in boxes])
    first, *rest = open_source(path).frames()
    tracker = tapetum.create_tracker(name, enhancer="auto")
    tracker.init(first.image, boxes[0])
    expected = [tracker.update(frame.image, frame.time).box for frame in rest]

    monkeypatch.setattr(Converter, "__call__", None)
    points = list(tapetum.track(path, boxes[0], tracker=name, enhancer="auto"))
    assert [point.box for point in points[1:]] == expected
    assert expected[-1].iou(boxes[-1]) > 0.7
