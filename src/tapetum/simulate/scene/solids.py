"""Cars, houses and lamp posts, as flat four-cornered faces."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colour = tuple[float, float, float]
"""Linear BGR."""
Outline = tuple[float, float, float, float]
"""A level rectangle: its least and greatest x, half its width, and its z."""

_GLASS = (0.035, 0.025, 0.02)
_BLACK = (0.01, 0.01, 0.01)
_STEEL = (0.12, 0.12, 0.12)


@dataclass(frozen=True, slots=True)
class Solid:
    """Faces in painting order, their corners anticlockwise as seen from outside."""

    corners: NDArray[Any]
    """(faces, 4, 3)"""
    reflectance: NDArray[Any]
    """(faces, 3)"""
    glow: NDArray[Any]
    """(faces, 3), the light that each face gives off."""

    @classmethod
    def of(cls, corners: ArrayLike, colour: ArrayLike, *, glowing: bool = False) -> Solid:
        faces = np.asarray(corners, float).reshape(-1, 4, 3)
        paint, nothing = np.broadcast_to(colour, (len(faces), 3)), np.zeros((len(faces), 3))
        return cls(faces, nothing, paint) if glowing else cls(faces, paint, nothing)

    @classmethod
    def joined(cls, solids: Iterable[Solid]) -> Solid:
        parts = zip(*((solid.corners, solid.reflectance, solid.glow) for solid in solids), strict=True)
        return cls(*map(np.concatenate, parts))

    def placed(self, x: float, y: float, heading: float) -> Solid:
        cos, sin = math.cos(heading), math.sin(heading)
        turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return replace(self, corners=self.corners @ turn + np.array([x, y, 0]))

    def normals(self) -> NDArray[Any]:
        normals = np.cross(self.corners[:, 2] - self.corners[:, 0], self.corners[:, 3] - self.corners[:, 1])
        return np.asarray(normals / np.linalg.norm(normals, axis=1, keepdims=True))


def _level(outline: Outline) -> NDArray[Any]:
    back, front, half, z = outline
    return np.array([(back, -half, z), (front, -half, z), (front, half, z), (back, half, z)])


def _sides(bottom: Outline, top: Outline) -> NDArray[Any]:
    """The right, front, left and back faces between two outlines."""
    low, high = _level(bottom), _level(top)
    return np.stack([low, np.roll(low, -1, axis=0), np.roll(high, -1, axis=0), high], axis=1)


def _part(face: NDArray[Any], left: float, right: float, low: float, high: float) -> NDArray[Any]:
    """A piece of a face, by shares of its width and height."""
    u, v = np.array([[left, right, right, left], [low, low, high, high]])
    return np.asarray(np.stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], axis=1) @ face)


def car(paint: Colour) -> Solid:
    """Heading along x."""
    sill, waist, deck = (-2.2, 2.2, 0.92, 0.2), (-2.25, 2.25, 0.95, 0.65), (-2.0, 1.85, 0.8, 0.95)
    belt, roof = (-1.6, 1.05, 0.78, 0.95), (-1.0, 0.3, 0.62, 1.45)
    flanks, shoulders, cabin = _sides(sill, waist), _sides(waist, deck), _sides(belt, roof)
    ends = ((0.03, 0.3), (0.7, 0.97))
    wheels = [_part(side, at, at + 0.16, -0.4, 0.8) for side in flanks[::2] for at in (0.12, 0.72)]
    windows = [_part(side, *span, 0.08, 0.88) for side in cabin[::2] for span in ((0.06, 0.48), (0.53, 0.94))]
    screens = [_part(end, 0.05, 0.95, 0.05, 0.97) for end in cabin[1::2]]
    return Solid.joined(
        [
            Solid.of([*flanks, *shoulders, _level(deck), *cabin, _level(roof)], paint),
            Solid.of(wheels, _BLACK),
            Solid.of([*windows, *screens], _GLASS),
            Solid.of([_part(shoulders[1], *end, 0, 0.6) for end in ends], (0.95, 1, 1), glowing=True),
            Solid.of([_part(shoulders[3], *end, 0, 0.8) for end in ends], (0.01, 0.02, 1), glowing=True),
        ]
    )


def house(length: float, depth: float, storeys: int, rng: np.random.Generator) -> Solid:
    """Its ridge runs along x."""
    x, y, eaves = length / 2, depth / 2, 2.8 * storeys
    walls = _sides((-x, x, y, 0), (-x, x, y, eaves))
    roof = _sides((-x - 0.4, x + 0.4, y + 0.4, eaves), (-x + 0.7 * y, x - 0.7 * y, 0.01, eaves + 0.6 * y))
    tile = rng.choice([(0.1, 0.16, 0.36), (0.22, 0.19, 0.17), (0.12, 0.17, 0.24)])
    courses = [_part(slope, 0, 1, row / 9, (row + 1) / 9) for slope in roof for row in range(9)]
    weathering = rng.uniform(0.85, 1.15, (len(courses), 1)) * np.resize([0.85, 1.15], (len(courses), 1))
    parts = [Solid.of(walls, rng.uniform(0.4, 0.6) * np.array([0.85, 0.95, 1]))]
    for wall, span in zip(walls, (length, depth) * 2, strict=True):
        bays = int(span / 2.4)
        for bay, storey in np.ndindex(bays, storeys):
            across, up = (bay + np.array([0.27, 0.73])) / bays, (storey + np.array([0.3, 0.75])) / storeys
            lit = rng.uniform() < 0.45
            colour = rng.uniform(0.25, 0.8) * np.array([rng.uniform(0.12, 0.25), 0.55, 1]) if lit else _GLASS
            parts.append(Solid.of(_part(wall, *across, *up), colour, glowing=lit))
    return Solid.joined([*parts, Solid.of(courses, tile * weathering)])


def lamp_post(height: float, reach: float, colour: Colour) -> Solid:
    """The lamp hangs at the origin, from a post `reach` behind it."""
    post = _sides((-reach - 0.09, -reach + 0.09, 0.09, 0), (-reach - 0.05, -reach + 0.05, 0.05, height))
    head = (-0.4, 0.4, 0.18, height + 0.1)
    lens = [*_sides((-0.4, 0.4, 0.18, height - 0.2), head), _level(head)]
    bracket = Solid.of([*post, _level((-reach, 0, 0.05, height))], _STEEL)
    return Solid.joined([bracket, Solid.of(lens, np.divide(colour, max(colour)) ** 0.3, glowing=True)])
