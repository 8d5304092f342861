import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum import Box, InputError
from tapetum.box import checked_box

boxes = st.builds(Box, st.integers(0, 20), st.integers(0, 20), st.integers(1, 20), st.integers(1, 20))


def pixels(box):
    return {(x, y) for x in range(box.x, box.x + box.w) for y in range(box.y, box.y + box.h)}


@given(boxes, boxes)
def test_overlap_agrees_with_counting_pixels(a, b):
    assert a.iou(b) == pytest.approx(len(pixels(a) & pixels(b)) / len(pixels(a) | pixels(b)))


@given(boxes, st.floats(0.1, 10))
def test_scaling_keeps_the_centre(box, factor):
    assert box.scaled(factor).centre == pytest.approx(box.centre)
    assert box.scaled(factor).area == pytest.approx(box.area * factor**2)


@pytest.mark.parametrize("values", [(1, 2, 3, 4), [1.0, 2, 3, 4], np.array([1, 2, 3, 4], np.int16)])
def test_any_four_numbers_make_a_box_of_floats(values):
    box = checked_box(values, 320, 240)
    assert box == (1, 2, 3, 4)
    assert {type(value) for value in box} == {float}


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ((1, 2, 0, 4), "empty"),
        ((1, 2, 3, -4), "empty"),
        ((math.nan, 2, 3, 4), "not a finite"),
        ((1, 2, math.inf, 4), "not a finite"),
        ((320, 0, 10, 10), "wholly outside"),
        ((-10, 0, 10, 10), "wholly outside"),
        ((0, 0, 1e9, 10), "times the frame"),
        ((1, 2, 3), "four numbers"),
        ("1234", "four numbers"),
        (None, "four numbers"),
    ],
)
def test_a_bad_box_names_the_cause_and_the_frame_size(values, cause):
    with pytest.raises(InputError, match=f"{cause}.*320x240"):
        checked_box(values, 320, 240)
