"""The flight over the town: traffic, the drone's camera, and each frame's rendering."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.box import Box
from tapetum.frame import Bgr
from tapetum.simulate.blur import motion_blur
from tapetum.simulate.clips import LabelledFrame
from tapetum.simulate.scene.solids import Solid, car
from tapetum.simulate.scene.town import (
    CANOPY_HEIGHT,
    LIGHT_CELLS_A_METRE,
    PIXELS_A_METRE,
    Town,
    along_road,
    build_town,
)
from tapetum.simulate.sensor import Sensor
from tapetum.simulate.shake import Wind
from tapetum.simulate.srgb import Linear, to_linear

SIZE = (960, 540)
RATE = 30
FRAMES = 180

_FOCAL_LENGTH = 1000.0
"""Pixels."""
_SENSOR = Sensor(white_electrons=1800, read_noise=2.5)
_COARSE = 4
"""Light and glare are smooth, and are worked out on pixels this many times as wide."""
_COARSE_SIZE = (SIZE[0] // _COARSE, SIZE[1] // _COARSE)
_BEAM_CELLS_A_METRE = 4
_BEAM_ORIGIN = (8.0, 7.0)
"""Where the car stands in the picture of its beam."""
_GLARE = np.rint(255 * np.linspace(0, 1, 256) ** 14).astype(np.uint8)


@dataclass(frozen=True, slots=True)
class _Car:
    body: Solid
    lane: float
    start: float
    speed: float

    def pose(self, time: float) -> tuple[float, float, float]:
        x, y, heading = along_road(self.start + self.speed * time, self.lane)
        return x, y, heading + (math.pi if self.speed < 0 else 0)


_TARGET = _Car(car((0.62, 0.6, 0.58)), -1.7, 56, 14)
_LOOK_ALIKE = _Car(_TARGET.body, -4.9, 67, 10)
_TRAFFIC = (
    _TARGET,
    _LOOK_ALIKE,
    _Car(car((0.02, 0.03, 0.5)), 1.7, 92, -12),
    _Car(car((0.45, 0.16, 0.04)), 4.9, 128, -11),
    _Car(car((0.03, 0.42, 0.6)), 1.7, 176, -12),
)


def night_flight(seed: int = 0) -> Iterator[LabelledFrame]:
    """Six seconds of video, each frame with the exact box of the car to follow."""
    town_rng, wind_rng, noise_rng = np.random.default_rng(seed).spawn(3)
    renderer = _Renderer(build_town(town_rng))
    wind = Wind(wind_rng, strength=0.7)
    for index in range(FRAMES):
        time = index / RATE
        jolt = wind.jolt(time, SIZE)
        eye, projection = _camera(time)
        projection = np.vstack([jolt.matrix, (0, 0, 1)]) @ projection
        picture = renderer.draw(time, eye, projection)
        light = to_linear(motion_blur(picture, jolt.smear))
        light += _glare(picture)
        outline = _project(projection, _TARGET.body.placed(*_TARGET.pose(time)).corners).reshape(-1, 2) + 0.5
        box = Box(*outline.min(axis=0).tolist(), *np.ptp(outline, axis=0).tolist())
        yield LabelledFrame(_SENSOR.capture(light, noise_rng), box, time)


def _camera(time: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """Where the drone is, and the 3x4 matrix from the town to pixels. It swings round and comes lower."""
    x, y, _ = _TARGET.pose(time)
    aim = np.array([x + 9 * math.cos(0.8 * time), 0.5 * y + 24, 0])
    bearing, distance = 0.3 - 0.075 * time, 74 - 1.6 * time
    forward = np.array([0.62 * math.sin(bearing), 0.62 * math.cos(bearing), -math.sqrt(1 - 0.62**2)])
    right = np.array([math.cos(bearing), -math.sin(bearing), 0])
    rotation = np.array([right, np.cross(forward, right), forward])
    eye = aim - distance * forward
    lens = np.array([[_FOCAL_LENGTH, 0, SIZE[0] / 2], [0, _FOCAL_LENGTH, SIZE[1] / 2], [0, 0, 1]])
    return eye, lens @ np.column_stack([rotation, -rotation @ eye])


def _project(projection: NDArray[Any], points: NDArray[Any]) -> NDArray[Any]:
    seen = points @ projection[:, :3].T + projection[:, 3]
    return np.asarray(seen[..., :2] / seen[..., 2:])


def _level_plane(projection: NDArray[Any], z: float, cells_a_metre: float) -> NDArray[Any]:
    """The homography from a picture of the plane at height `z` to pixels."""
    return np.column_stack([projection[:, :2] / cells_a_metre, projection[:, 2] * z + projection[:, 3]])


class _Renderer:
    def __init__(self, town: Town) -> None:
        self._town = town
        self._still = Solid.joined(town.solids)
        self._still_light = town.lamps.shade(self._still)
        self._beam = _headlight_beam()

    def draw(self, time: float, eye: NDArray[Any], projection: NDArray[Any]) -> Bgr:
        town = self._town
        poses = [vehicle.pose(time) for vehicle in _TRAFFIC]
        ground = cv2.warpPerspective(town.ground, _level_plane(projection, 0, PIXELS_A_METRE), SIZE)
        picture = cv2.multiply(ground, self._light_on_ground(projection, poses), scale=1 / 100)

        canopy = cv2.warpPerspective(
            town.canopy, _level_plane(projection, CANOPY_HEIGHT, PIXELS_A_METRE), SIZE
        )
        gaps = cv2.cvtColor(255 - cv2.extractChannel(canopy, 3), cv2.COLOR_GRAY2BGR)
        picture = cv2.add(
            cv2.multiply(picture, gaps, scale=1 / 255), cv2.cvtColor(canopy, cv2.COLOR_BGRA2BGR)
        )

        cars = Solid.joined(vehicle.body.placed(*pose) for vehicle, pose in zip(_TRAFFIC, poses, strict=True))
        _paint(picture, cars, town.lamps.shade(cars), eye, projection)
        _paint(picture, self._still, self._still_light, eye, projection)
        return picture

    def _light_on_ground(self, projection: NDArray[Any], poses: list[tuple[float, float, float]]) -> Bgr:
        """In hundredths, and gamma-encoded like the ground's picture, which it multiplies."""
        coarse = np.diag([1 / _COARSE, 1 / _COARSE, 1]) @ projection
        light = cv2.warpPerspective(
            self._town.light, _level_plane(coarse, 0, LIGHT_CELLS_A_METRE), _COARSE_SIZE
        )
        for x, y, heading in poses:
            cos, sin = math.cos(heading), math.sin(heading)
            placing = np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])
            cell = 1 / _BEAM_CELLS_A_METRE
            to_car = np.array([[cell, 0, -_BEAM_ORIGIN[0]], [0, cell, -_BEAM_ORIGIN[1]], [0, 0, 1]])
            beam = cv2.warpPerspective(
                self._beam, _level_plane(coarse, 0, 1) @ placing @ to_car, _COARSE_SIZE
            )
            light = (light + beam[..., :3]) * (1 - beam[..., 3:])
        return cv2.resize(cv2.convertScaleAbs(light ** (1 / 2.2), alpha=100), SIZE)


def _headlight_beam() -> NDArray[np.float32]:
    """What a car does to the road around it: three channels of its light, and one of its shadow."""
    y, x = np.mgrid[: 14 * _BEAM_CELLS_A_METRE, : 34 * _BEAM_CELLS_A_METRE] / _BEAM_CELLS_A_METRE
    x, y = x - _BEAM_ORIGIN[0], y - _BEAM_ORIGIN[1]
    ahead = (x - 2.2).clip(0)
    across = sum(np.exp(-(((y - lamp) / (0.25 + 0.17 * ahead)) ** 2)) for lamp in (-0.65, 0.65))
    head = 1.0 * across * ahead * np.exp(-ahead / 3.2)
    tail = 0.7 * np.exp(-(((x + 2.9) / 1.1) ** 2) - (y / 1.1) ** 2)
    shadow = 0.93 * np.exp(-((x / 2.45) ** 10) - (y / 1.2) ** 6)
    return np.dstack([0.85 * head, 0.95 * head, head + tail, shadow]).astype(np.float32)


def _paint(
    picture: Bgr, solid: Solid, light: NDArray[Any], eye: NDArray[Any], projection: NDArray[Any]
) -> None:
    corners = _project(projection, solid.corners)
    in_view = np.all((corners.max(axis=1) > 0) & (corners.min(axis=1) < SIZE), axis=1)
    shown = in_view & (np.einsum("fk,fk->f", solid.normals(), eye - solid.corners[:, 0]) > 0)
    colours = 255 * light[shown].clip(0, 1) ** (1 / 2.2)
    for face, colour in zip(np.rint(corners[shown] * 16).astype(np.int32), colours.tolist(), strict=True):
        cv2.fillConvexPoly(picture, face, colour, cv2.LINE_AA, shift=4)


def _glare(picture: Bgr) -> Linear:
    """What shows as white is really far brighter, and the lens scatters some of it."""
    bright = cv2.resize(cv2.LUT(picture, _GLARE), _COARSE_SIZE, interpolation=cv2.INTER_AREA)
    sources = bright.astype(np.float32) / 255
    glare = 0.7 * cv2.GaussianBlur(sources, (0, 0), 1.2) + 0.9 * cv2.GaussianBlur(sources, (0, 0), 5)
    return cv2.resize(glare, SIZE)
