"""The demo: a drone follows a car through a small town at night. Lengths are in metres, and z is up."""

from tapetum.simulate.scene.flight import FRAMES, RATE, SIZE, night_flight

__all__ = ["FRAMES", "RATE", "SIZE", "night_flight"]
