import pickle

import cv2
import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from tapetum import Box, Result, TrackPoint
from tapetum.mask import Mask

BITMAP = np.array([[1, 0, 0, 1, 1], [1, 1, 1, 0, 0], [0, 0, 1, 0, 1]], bool)
bitmaps = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9), fill=st.nothing())
# In sevenths, a little off, so that no pixel's middle lies on the border of a cell.
places = st.integers(-100, 150).map(lambda sevenths: sevenths / 7 + 1e-5)
sides = st.integers(1, 200).map(lambda sevenths: sevenths / 7)
boxes = st.builds(Box, places, places, sides, sides)


def cells(box, bitmap):
    """A rectangle in the frame for each true cell."""
    xs = np.linspace(box.x, box.x + box.w, bitmap.shape[1] + 1)
    ys = np.linspace(box.y, box.y + box.h, bitmap.shape[0] + 1)
    return [shapely.box(xs[x], ys[y], xs[x + 1], ys[y + 1]) for y, x in np.argwhere(bitmap)]


@given(boxes, bitmaps)
def test_a_pixel_is_the_targets_when_its_middle_lies_in_a_true_cell(box, bitmap):
    mask, (rows, columns) = Mask.over(box, bitmap), np.indices((15, 20)) + 0.5
    assert np.array_equal(mask.pixels, bitmap)
    expected = shapely.contains_xy(shapely.union_all(cells(box, bitmap)), columns, rows)
    assert np.array_equal(mask.in_frame(20, 15), expected)


@given(boxes, bitmaps)
def test_outlines_join_the_middles_of_true_cells_and_span_them_all(box, bitmap):
    middles = shapely.MultiPoint([cell.centroid for cell in cells(box, bitmap)])
    outlines = Mask.over(box, bitmap).outlines()
    assert bool(outlines) == bitmap.any()
    if outlines:
        corners = np.concatenate(outlines)
        assert shapely.distance(shapely.points(corners), middles).max() < 1e-9
        np.testing.assert_allclose([*corners.min(0), *corners.max(0)], middles.bounds, atol=1e-9)


def test_the_bitmap_is_stretched_over_its_box():
    expected = np.zeros((20, 30), bool)
    expected[4:13, 7:17] = np.kron(BITMAP, np.ones((3, 2)))
    assert np.array_equal(Mask.over(Box(7, 4, 10, 9), BITMAP).in_frame(30, 20), expected)


def test_what_hangs_over_the_frame_is_cut_off():
    assert np.array_equal(Mask.over(Box(-1, -1, 5, 3), BITMAP).in_frame(3, 2), BITMAP[1:, 1:4])


def test_outlines_follow_a_ring_and_its_hole():
    ring = cv2.circle(np.zeros((61, 61), np.uint8), (30, 30), 25, 1, 10)
    outlines = Mask.over(Box.around((200, 100), 122, 122), ring).outlines()
    radii = sorted(np.hypot(*(outline - (200, 100)).T).mean() for outline in outlines)
    np.testing.assert_allclose(radii, [40, 60], atol=2)


def test_results_with_masks_compare_and_travel_between_processes():
    box = Box(1, 2, 5, 3)
    point = TrackPoint(box, 0.5, 7, 0.28, mask=Mask.over(box, BITMAP))
    assert (point.frame, point.time) == (7, 0.28)
    assert pickle.loads(pickle.dumps(point)) == point
    assert Result(box, 0.5, mask=point.mask) != Result(box, 0.5, mask=Mask.over(box, ~BITMAP))
