import math

import numpy as np
import pytest
import shapely
from hypothesis import example, given
from hypothesis import strategies as st
from shapely.affinity import affine_transform

from tapetum import Box, InputError
from tapetum.box import checked_box
from tapetum.trackers.accurate.boxes import carried

boxes = st.builds(Box, st.integers(0, 20), st.integers(0, 20), st.integers(1, 20), st.integers(1, 20))

places, sides = st.floats(-500, 500).map(lambda place: round(place, 6)), st.floats(1, 1000)
real_boxes = st.builds(Box, places, places, sides, sides)


def polygon(box):
    return shapely.box(box.x, box.y, box.x + box.w, box.y + box.h)


def pixels(box):
    return {(x, y) for x in range(box.x, box.x + box.w) for y in range(box.y, box.y + box.h)}


@given(boxes, boxes)
def test_overlap_agrees_with_counting_pixels(a, b):
    assert a.iou(b) == pytest.approx(len(pixels(a) & pixels(b)) / len(pixels(a) | pixels(b)))


@given(real_boxes, real_boxes)
def test_fractional_boxes_overlap_as_polygons_do(a, b):
    shared, both = polygon(a) & polygon(b), polygon(a) | polygon(b)
    assert a.iou(b) == b.iou(a) == pytest.approx(shared.area / both.area, abs=1e-9)
    assert a.intersection(b).area == pytest.approx(shared.area, abs=1e-6)
    if shared.area > 1e-6:
        assert polygon(a.intersection(b)).bounds == pytest.approx(shared.bounds, abs=1e-9)
    assert a.centre == pytest.approx(polygon(a).centroid.coords[0], abs=1e-6)


@given(real_boxes)
@example(Box(0.1, 0.1, 0.2, 0.2))
def test_a_box_overlaps_itself_by_one_and_no_more(box):
    assert 1 - 1e-9 < box.iou(box) <= 1


@given(real_boxes, real_boxes, st.floats(0, 1))
def test_each_corner_goes_straight_toward_the_other_box(a, b, share):
    corners = np.average([polygon(a).bounds, polygon(b).bounds], axis=0, weights=[1 - share, share])
    assert polygon(a.toward(b, share)).bounds == pytest.approx(corners, abs=1e-6)


@given(real_boxes, real_boxes, sides, sides, places, places)
def test_a_carried_box_gets_the_move_and_stretch_of_its_carrier(box, carrier, wide, tall, across, down):
    def moved(box):
        left, top, right, bottom = affine_transform(polygon(box), [wide, 0, 0, tall, across, down]).bounds
        return Box(left, top, right - left, bottom - top)

    assert carried(box, carrier, moved(carrier)) == pytest.approx(moved(box), abs=1e-4)


@given(real_boxes)
def test_a_box_is_accepted_exactly_when_part_of_it_is_in_the_frame(box):
    frame = shapely.box(0, 0, 320, 250)
    if polygon(box).intersects(frame) and not polygon(box).touches(frame):
        assert checked_box(box, 320, 250) == box
    else:
        with pytest.raises(InputError, match="wholly outside"):
            checked_box(box, 320, 250)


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
        ((10**400, 2, 3, 4), "four numbers"),
        ("1234", "four numbers"),
        (None, "four numbers"),
    ],
)
def test_a_bad_box_names_the_cause_and_the_frame_size(values, cause):
    with pytest.raises(InputError, match=f"{cause}.*320x240"):
        checked_box(values, 320, 240)
