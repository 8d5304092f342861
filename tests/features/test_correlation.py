import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum.features.correlation import CorrelationFilter, peak


def test_it_solves_ridge_regression_over_all_cyclic_shifts():
    length, channels, sigma, regulariser = 15, 3, 1.5, 0.1
    sample, probe = np.random.default_rng(0).normal(size=(2, length, channels)).astype(np.float32)
    places = np.arange(length) - 7

    def shifts(features):
        tapered = features * np.cos(np.pi * places / length)[:, None] ** 2
        return np.array([np.roll(tapered, -n, axis=0).ravel() for n in range(length)]) / np.sqrt(length)

    design, label = shifts(sample), np.exp(-((places - 2) ** 2) / (2 * sigma**2))
    weights = np.linalg.solve(design.T @ design + regulariser * np.eye(length * channels), design.T @ label)

    model = CorrelationFilter((length,), channels, sigma, regulariser)
    model.learn(model.transform(sample), 1.0, (2.0,))
    np.testing.assert_allclose(model.respond(model.transform(probe)), shifts(probe) @ weights, atol=1e-5)


@given(st.integers(-4, 4), st.integers(-4, 4))
def test_the_peak_moves_with_the_features(down, across):
    features = np.random.default_rng(0).normal(size=(25, 30, 8)).astype(np.float32)
    model = CorrelationFilter((25, 30), 8, 1.2, 1e-3)
    model.learn(model.transform(features), 1.0, (0.0, 0.0))
    moved = np.roll(features, (down, across), axis=(0, 1))
    assert peak(model.respond(model.transform(moved))) == pytest.approx((down, across), abs=0.15)


@given(st.floats(-3, 3), st.floats(-4, 4))
def test_a_peak_is_found_between_samples(down, across):
    y, x = np.mgrid[-4:5, -5:6]
    assert peak(-((y - down) ** 2) - (x - across) ** 2) == pytest.approx((down, across), abs=1e-6)
