"""A patch under construction: a view of a picture, and cut-out objects pasted over it."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.box import Box
from tapetum.frame import Bgr

Cutout = NDArray[np.uint8]
Matrix = NDArray[np.float64]

_across = np.abs(np.linspace(-1.03, 1.03, 32)) ** 3
_ROUNDED = np.dstack([(255 * (0.5 + 3 * (1 - _across - _across[:, None])).clip(0, 1)).astype(np.uint8)] * 4)


def random_pose(rng: np.random.Generator, strength: float) -> Matrix:
    """A turn, a stretch and a shear that keep the area."""
    turn, stretch, shear = (rng.normal(0, strength, 3) * (0.13, 0.11, 0.08)).tolist()
    cos, sin, wide = math.cos(turn), math.sin(turn), math.exp(stretch)
    return np.asarray(np.array([[cos, -sin], [sin, cos]]) @ [[wide, shear], [0, 1 / wide]])


def posed_size(box: Box, pose: Matrix) -> tuple[float, float]:
    """The size of a posed object. Objects are rounder than their boxes, so it is taken for an ellipse."""
    (a, b), (c, d) = pose.tolist()
    return math.hypot(a * box.w, b * box.h), math.hypot(c * box.w, d * box.h)


def posed(cutout: Cutout, pose: Matrix, rng: np.random.Generator, bend: float = 0.0) -> Cutout:
    """The cut-out in a new pose, trimmed to its mask. `bend` moves its parts by that share of its size."""
    h, w = cutout.shape[:2]
    size = np.ceil(np.abs(pose) @ (w, h) * (1 + 3 * bend)).astype(int) + 2
    inverse = np.linalg.inv(pose)
    start = (np.array([w, h]) - 1 - inverse @ (size - 1)) / 2
    if bend:
        knots = (np.stack(np.meshgrid(*[np.arange(5.0)] * 2), -1) + 0.5) * size / 5 - 0.5
        sources = knots @ inverse.T + start + rng.normal(0, bend * math.sqrt(w * h), knots.shape)
        # Resizing holds the outer knots' values to the edge, so a ring that continues them is cut off again.
        ringed = np.pad(sources, ((1, 1), (1, 1), (0, 0)), "reflect", reflect_type="odd").astype(np.float32)
        left, top = size // 5
        field = cv2.resize(ringed, size + 2 * (size // 5))[top : top + size[1], left : left + size[0]]
        moved = cv2.remap(cutout, field, None, cv2.INTER_LINEAR)
    else:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        moved = cv2.warpAffine(cutout, np.column_stack([inverse, start]), size, flags=flags)
    x, y, w, h = cv2.boundingRect(cv2.compare(moved[..., 3], 100, cv2.CMP_GT))  # type: ignore[call-overload]
    return np.asarray(moved[y : y + h, x : x + w] if w else moved)


def rounded_cutout(picture: Bgr, box: Box) -> Cutout:
    """A box with soft, round corners, which is near enough the outline of a car or a face."""
    size = round(box.w) + 2, round(box.h) + 2
    x, y = box.centre
    inside = cv2.cvtColor(cv2.getRectSubPix(picture, size, (x - 0.5, y - 0.5)), cv2.COLOR_BGR2BGRA)
    return np.asarray(cv2.multiply(inside, cv2.resize(_ROUNDED, size), scale=1 / 255))


def recoloured(cutout: Cutout, palette: Matrix) -> Cutout:
    with_mask = np.eye(4)
    with_mask[:3, :3] = palette
    return np.asarray(cv2.transform(cutout, with_mask))


def dressed_as(cutout: Cutout, model: Cutout) -> Cutout:
    """`cutout` with the size and the broad colours of `model`: a stand-in for another view of that object."""
    size = model.shape[1::-1]
    figure = cv2.resize(cutout, size).astype(np.float32)

    def colours(image: NDArray[Any]) -> NDArray[np.float32]:
        parts = cv2.resize(image.astype(np.float32), (2, 4), interpolation=cv2.INTER_AREA)
        parts += 0.1 * parts.mean((0, 1))  # for parts that the mask leaves empty
        return np.asarray((parts[..., :3] + 0.03 * parts[..., 3:] + 1e-3) / (parts[..., 3:] + 1e-3))

    figure[..., :3] *= cv2.resize(colours(model) / colours(figure), size)
    return np.asarray(np.minimum(figure, figure[..., 3:]), np.uint8)


@dataclass
class Stage:
    patch: Bgr

    @classmethod
    def showing(
        cls, picture: Bgr, point: tuple[float, float], pose: Matrix, at: tuple[float, float], side: int
    ) -> "Stage":
        """The picture, posed about `point`, which lands `at` this place. Its edge repeats, as in tracking."""
        shift = np.subtract(at, 0.5) - pose @ np.subtract(point, 0.5)
        warp = np.column_stack([pose, shift])
        return cls(np.asarray(cv2.warpAffine(picture, warp, (side, side), borderMode=cv2.BORDER_REPLICATE)))

    def dim(self, gain: float) -> None:
        self.patch = np.asarray(cv2.convertScaleAbs(self.patch, None, gain))

    def paste(self, cutout: Cutout, centre: tuple[float, float]) -> Box:
        """Returns the box that the cut-out takes up, part of which may lie outside the patch."""
        h, w = cutout.shape[:2]
        box = Box(round(centre[0] - w / 2), round(centre[1] - h / 2), w, h)
        seen = box.intersection(Box(0, 0, len(self.patch), len(self.patch)))
        if seen.area:
            x, y, w, h = map(int, seen)
            part = cutout[y - int(box.y) :, x - int(box.x) :][:h, :w]
            under = self.patch[y : y + h, x : x + w]
            clear = cv2.cvtColor(~part[..., 3], cv2.COLOR_GRAY2BGR)
            under[:] = cv2.add(cv2.multiply(under, clear, scale=1 / 255), part[..., :3])
        return box

    def cast_shadow(
        self, cutout: Cutout, centre: tuple[float, float], sun: tuple[float, float, float]
    ) -> None:
        """`sun` is how far the shadow of the top falls from the foot, in heights, and how dark it is."""
        across, down, darkness = sun
        h, w = cutout.shape[:2]
        x, foot = centre[0] - w / 2, centre[1] + h / 2 - 1
        warp = np.array([[1, -across, x + across * h], [0, -down, foot + down * h]])
        shadow = cv2.warpAffine(cutout[..., 3], warp, self.patch.shape[:2])
        light = cv2.cvtColor(cv2.convertScaleAbs(shadow, None, -darkness, 255), cv2.COLOR_GRAY2BGR)
        self.patch = np.asarray(cv2.multiply(self.patch, light, scale=1 / 255))
