from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from tapetum.simulate.scene import flight, night_flight


def first_frames(count):
    return list(islice(night_flight(), count))


def test_the_truth_is_the_outline_of_the_drawn_car(monkeypatch):
    monkeypatch.setattr(flight, "_SENSOR", flight.Sensor(1e12, 0))
    monkeypatch.setattr(flight, "_glare", lambda picture: 0)
    usual = first_frames(1)[0]
    body = flight._TARGET.body
    lit = flight.Solid(body.corners, body.reflectance, np.tile([1.0, 0, 1], (len(body.glow), 1)))
    monkeypatch.setattr(flight, "_TRAFFIC", (replace(flight._TARGET, body=lit), *flight._TRAFFIC[1:]))
    rows, columns = np.nonzero(np.abs(first_frames(1)[0].image.astype(int) - usual.image).max(axis=2) > 60)
    drawn = columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1
    assert drawn == pytest.approx(usual.box, abs=2.5)


def test_the_flight_is_dark_has_lamps_and_repeats():
    once, again = first_frames(3), first_frames(3)
    assert all(np.array_equal(a.image, b.image) and a.box == b.box for a, b in zip(once, again, strict=True))
    assert np.median(once[0].image) < 50
    assert once[0].image.max() == 255
