"""The town that stands still: its plan, its ground and treetops as pictures, and its lamps."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.frame import Bgr
from tapetum.simulate.night import MOONLIGHT, SODIUM, pool_of_light
from tapetum.simulate.scene.solids import Solid, car, house, lamp_post
from tapetum.simulate.srgb import Linear

EXTENT = (200, 110)
PIXELS_A_METRE = 10
LIGHT_CELLS_A_METRE = 2
CANOPY_HEIGHT = 4.5

_HALF_ROAD = 6.6
_CROSSING = 88.0
_HALF_SIDE_STREET = 3.6
_PARK = (112.0, 142.0)
"""The stretch with neither lamps nor houses."""
_LAMP_HEIGHT = 6.5
_LAMP_POWER = 1.25
_WHITE_LAMP = (0.75, 0.62, 0.46)
_SKY = 0.026 * np.array(MOONLIGHT)


def along_road(x: Any, offset: float) -> tuple[Any, Any, Any]:
    """The x, y and heading of the point `offset` to the left of the main road's centre line."""
    heading = np.arctan(5 / 24 * np.cos(x / 24))
    return x - offset * np.sin(heading), 42 + 5 * np.sin(x / 24) + offset * np.cos(heading), heading


@dataclass(frozen=True, slots=True)
class Lamps:
    places: NDArray[Any]
    """(lamps, 3)"""
    colours: NDArray[Any]
    """(lamps, 3)"""

    def shade(self, solid: Solid) -> NDArray[Any]:
        """The light that leaves each face, by Lambert's law."""
        normals = solid.normals()
        rays = self.places - solid.corners.mean(axis=1)[:, None]
        distances = np.linalg.norm(rays, axis=2)
        facing = np.einsum("flk,fk->fl", rays, normals) / distances
        downward = (rays[..., 2] / distances).clip(0.05)  # the lamp's reflector
        bounced = 0.15  # off the road, onto faces turned away from the lamp
        direct = (facing.clip(0) + bounced) * downward * (_LAMP_HEIGHT / distances) ** 2 @ self.colours
        moon = 1 + normals @ np.array([-0.5, -0.3, 0.6])
        return np.asarray(solid.reflectance * (0.8 * direct + moon[:, None] * _SKY) + solid.glow)

    def on_ground(self) -> Linear:
        x, y = (
            np.arange(side * LIGHT_CELLS_A_METRE, dtype=np.float32) / LIGHT_CELLS_A_METRE for side in EXTENT
        )
        squared = (x - self.places[:, :1, None]) ** 2 + (y[:, None] - self.places[:, 1:2, None]) ** 2
        # A street lamp's reflector keeps its pool tighter than a bare bulb's.
        pools = pool_of_light(squared, _LAMP_HEIGHT) ** 1.5
        return np.asarray(np.tensordot(pools, self.colours, (0, 0)) + _SKY, np.float32)


@dataclass(frozen=True, slots=True)
class Town:
    ground: Bgr
    """By daylight."""
    light: Linear
    canopy: NDArray[np.uint8]
    """The treetops as lit at night, BGRA with the colours multiplied by alpha."""
    lamps: Lamps
    solids: list[Solid]


def build_town(rng: np.random.Generator) -> Town:
    lamps, posts = _street_lamps()
    buildings = _houses_and_parked_cars(rng)
    ground, taken = _ground(rng)
    shadows: NDArray[Any] = np.zeros(ground.shape[:2], np.uint8)
    for solid in buildings:
        cv2.fillConvexPoly(shadows, cv2.convexHull(_pixels(solid.corners.reshape(-1, 3)[:, :2])), (255,))
    light = lamps.on_ground()
    canopy = _canopy(taken | shadows, light, rng)
    shadows = cv2.blur(cv2.blur(shadows | canopy[..., 3], (13, 13)), (13, 13))
    ground = cv2.multiply(ground, cv2.cvtColor(255 - shadows // 2, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    return Town(ground, light, canopy, lamps, [*buildings, *posts])


def _street_lamps() -> tuple[Lamps, list[Solid]]:
    spots = []
    for number, along in enumerate(range(4, EXTENT[0], 13)):
        side = (-1) ** number
        if not _PARK[0] < along < _PARK[1]:
            x, y, heading = along_road(along, side * (_HALF_ROAD - 1))
            spots.append(
                (x, y, heading - side * math.pi / 2, _WHITE_LAMP if abs(along - _CROSSING) < 12 else SODIUM)
            )
    spots += [(_CROSSING + _HALF_SIDE_STREET - 1, y, math.pi, _WHITE_LAMP) for y in (14, 66, 88)]
    places = np.array([(x, y, _LAMP_HEIGHT) for x, y, _, _ in spots], np.float32)
    colours = _LAMP_POWER * np.array([colour for *_, colour in spots], np.float32)
    posts = [lamp_post(_LAMP_HEIGHT, 1.8, colour).placed(x, y, heading) for x, y, heading, colour in spots]
    return Lamps(places, colours), posts


def _houses_and_parked_cars(rng: np.random.Generator) -> list[Solid]:
    solids = []
    for offset in (-18.0, 17.0, 35.0, 53.0):
        for along in (4, 21, 38, 55, 73, 103, 151, 168, 185):
            building = house(rng.uniform(9, 12), rng.uniform(7, 8.5), 1 + (offset > 0), rng)
            x, y, heading = along_road(along, 0)
            solids.append(building.placed(x, y + offset + rng.uniform(0, 1), heading))
    for y in (19, 25, 57, 63, 74):
        parked = car(tuple(rng.uniform(0.05, 0.4, 3)))
        unlit = Solid(parked.corners, parked.reflectance + 0.15 * parked.glow, 0 * parked.glow)
        solids.append(unlit.placed(_CROSSING - _HALF_SIDE_STREET + 1.1, y, math.pi / 2))
    return solids


def _pixels(metres: Any) -> NDArray[np.int32]:
    return np.asarray(np.rint(np.asarray(metres) * PIXELS_A_METRE), np.int32)


def _mottle(rng: np.random.Generator, *grains: float) -> NDArray[Any]:
    """Noise over the whole town with detail at each of these sizes, about 0 with a deviation near 1."""
    total: NDArray[Any] = np.zeros((1, 1), np.float32)
    for grain in grains:
        cells = (round(EXTENT[0] / grain), round(EXTENT[1] / grain))
        total = cv2.resize(total, cells, interpolation=cv2.INTER_CUBIC)
        total += rng.standard_normal(total.shape, np.float32) / len(grains) ** 0.5
    return cv2.resize(total, _pixels(EXTENT).tolist())


def _ground(rng: np.random.Generator) -> tuple[Bgr, NDArray[np.uint8]]:
    """The ground's picture, and a mask of what is paved."""
    ground = np.full((*_pixels(EXTENT)[::-1], 3), (58, 88, 68), np.uint8)
    paved = np.zeros(ground.shape[:2], np.uint8)

    def paint(outline: Any, colour: tuple[int, int, int]) -> None:
        corners = [_pixels(np.multiply(outline, 16))]
        cv2.fillPoly(ground, corners, colour, cv2.LINE_AA, shift=4)
        cv2.fillPoly(paved, corners, (255,), shift=4)

    def strip(start: float, end: float, offset: float, half: float) -> NDArray[Any]:
        along = np.linspace(start, end, 2 + int(end - start) // 4)
        left, right = (np.column_stack(along_road(along, offset + edge)[:2]) for edge in (half, -half))
        return np.concatenate([left, right[::-1]])

    for margin, colour in ((2.4, (128, 131, 135)), (0.25, (165, 165, 165)), (0, (98, 95, 94))):
        paint(strip(-5, EXTENT[0] + 5, 0, _HALF_ROAD + margin), colour)
        left, right = _CROSSING + np.array([-1, 1]) * (_HALF_SIDE_STREET + margin)
        paint([(left, 0), (right, 0), (right, EXTENT[1]), (left, EXTENT[1])], colour)
    white, yellow = (195, 200, 200), (70, 170, 200)
    for start, end in ((-5, _CROSSING - 11), (_CROSSING + 11, EXTENT[0] + 5)):
        for side in (-1, 1):
            paint(strip(start, end, 0.18 * side, 0.03), yellow)
            for dash in np.arange(start, end - 3, 6):
                paint(strip(dash, dash + 2.6, side * _HALF_ROAD / 2, 0.04), white)
    for zebra in (_CROSSING - 9.5, _CROSSING + 6.5):
        for offset in np.linspace(-5.6, 5.6, 11):
            paint(strip(zebra, zebra + 3, offset, 0.24), white)
    wear = cv2.convertScaleAbs(_mottle(rng, 8, 2, 0.6, 0.2), alpha=9, beta=128)
    return cv2.multiply(ground, cv2.cvtColor(wear, cv2.COLOR_GRAY2BGR), scale=1 / 128), paved


def _canopy(taken: NDArray[Any], light: Linear, rng: np.random.Generator) -> NDArray[np.uint8]:
    canopy = np.zeros((*taken.shape, 4), np.uint8)
    room = cv2.distanceTransform(255 - taken, cv2.DIST_L2, 3) / PIXELS_A_METRE
    trunks: list[complex] = []
    for x, y in rng.uniform((0, 0), np.subtract(EXTENT, 1), (900, 2)):
        radius = min(room[tuple(_pixels((y, x)))] + 0.2, rng.uniform(2.2, 3.6))
        if radius < 1.6 or any(abs(complex(x, y) - trunk) < 5.5 for trunk in trunks):
            continue
        trunks.append(complex(x, y))
        # Tufts of leaves, painted from the rim to the crown, which catches more light.
        rim = np.sqrt(np.linspace(1, 0, 110))
        tufts = trunks[-1] + radius * rim * np.exp(2j * np.pi * rng.uniform(size=len(rim)))
        spots = np.column_stack([tufts.real, tufts.imag])
        cells = (spots * LIGHT_CELLS_A_METRE).astype(int).clip(0, np.array(light.shape[1::-1]) - 1)
        leaves = np.array([0.05, 0.17, rng.uniform(0.06, 0.13)]) * rng.lognormal(0.5 - rim, 0.35)[:, None]
        colours = 255 * (leaves * (2.0 * light[cells[:, 1], cells[:, 0]])) ** (1 / 2.2)
        sizes = rng.integers(3, 7, len(rim))
        for spot, colour, size in zip(_pixels(spots).tolist(), colours.tolist(), sizes.tolist(), strict=True):
            cv2.circle(canopy, spot, size, (*colour, 255), cv2.FILLED)
    return np.asarray(cv2.GaussianBlur(canopy, (3, 3), 0), np.uint8)
