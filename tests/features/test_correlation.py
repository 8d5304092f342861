import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum.features.correlation import CorrelationFilter, peak


@pytest.mark.parametrize(("rows", "columns"), [(11, 13), (12, 10), (1, 15)])
def test_it_solves_ridge_regression_over_all_cyclic_shifts(rows, columns):
    channels, sigma, regulariser = 3, 1.1, 0.1
    sample, probe = np.random.default_rng(0).normal(size=(2, rows, columns, channels)).astype(np.float32)
    y, x = np.indices((rows, columns)) - (np.reshape([rows, columns], (2, 1, 1)) - 1) / 2
    across, down = 1.3, -0.6 * (rows > 1)

    def shifts(features):
        tapered = features * (np.cos(np.pi * x / columns) * np.cos(np.pi * y / rows))[..., None] ** 2
        rolled = [np.roll(tapered, (-i, -j), axis=(0, 1)).ravel() for i, j in np.ndindex(rows, columns)]
        return np.array(rolled) / np.sqrt(rows * columns)

    design, label = shifts(sample), np.exp(-((x - across) ** 2 + (y - down) ** 2) / (2 * sigma**2))
    weights = np.linalg.solve(design.T @ design + regulariser * np.eye(sample.size), design.T @ label.ravel())

    model = CorrelationFilter(sample.shape, sigma, regulariser, (x[0], y[:, 0]))
    model.learn(model.transform(sample), 1.0, (across, down))
    np.testing.assert_allclose(
        model.respond(model.transform(probe)).ravel(), shifts(probe) @ weights, atol=0.01
    )


@given(st.integers(-4, 4), st.integers(-4, 4))
def test_the_peak_moves_with_the_features(across, down):
    features = np.random.default_rng(0).normal(size=(25, 30, 8)).astype(np.float32)
    quarters = np.arange(-24, 25) / 4
    model = CorrelationFilter(features.shape, 1.2, 1e-3, (quarters, quarters))
    model.learn(model.transform(features), 1.0, (0.0, 0.0))
    moved = np.roll(features, (down, across), axis=(0, 1))
    assert peak(model.respond(model.transform(moved))) == pytest.approx((4 * across, 4 * down), abs=0.6)


@given(st.floats(-4, 4), st.floats(-3, 3))
def test_a_peak_is_found_between_samples(across, down):
    y, x = np.mgrid[-4:5, -5:6]
    assert peak(-((y - down) ** 2.0) - (x - across) ** 2) == pytest.approx((across, down), abs=1e-6)


def test_a_flat_map_points_to_the_middle():
    assert peak(np.ones((5, 7), np.float32)) == (0, 0)
