import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from tapetum import Box
from tapetum.features.histogram import HistogramModel, box_means, colour_bins


def test_colours_fall_in_32_bins_a_channel():
    patch = np.random.default_rng(0).integers(0, 256, (9, 7, 3), np.uint8)
    expected = np.ravel_multi_index(tuple(np.moveaxis(patch // 8, 2, 0)), (32, 32, 32))
    assert np.array_equal(colour_bins(patch), expected)


@given(st.integers(-3, 12), st.integers(-3, 8), st.floats(0, 1))
def test_likelihood_is_the_share_of_running_histograms(x, y, rate):
    target, core = Box(x, y, 8, 8), Box(x + 1, y + 1, 6, 6)
    rows, columns = np.mgrid[:12, :16]
    outside = (columns < x) | (columns >= x + 8) | (rows < y) | (rows >= y + 8)
    inside = (columns > x) & (columns < x + 7) & (rows > y) & (rows < y + 7)
    first, second = np.random.default_rng(0).integers(0, 10, (2, 12, 16), np.uint16)

    def running(mask):
        old, new = (np.bincount(bins[mask], minlength=10) / mask.sum() for bins in (first, second))
        return (1 - rate) * old + rate * new

    model = HistogramModel(10, regulariser=1e-3)
    model.learn(first, target, core, rate)
    model.learn(second, target, core, rate)
    expected = running(inside) / (running(inside) + running(outside) + 1e-3)
    np.testing.assert_allclose(model.likelihood(first), expected[first], atol=1e-5)


@given(st.integers(1, 16), st.integers(1, 12))
def test_box_means_agree_with_sliding_a_window(w, h):
    values = np.random.default_rng(0).random((12, 16), np.float32)
    expected = sliding_window_view(values, (h, w)).mean(axis=(2, 3))
    np.testing.assert_allclose(box_means(values, (w, h)), expected, atol=1e-4)
