"""Labelled pictures and videos, held in memory at the low resolution that the network needs."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tapetum.box import Box
from tapetum.errors import InputError
from tapetum.frame import Bgr, Frame, frame_size
from tapetum.trackers.fast.patches import TEMPLATE, template_side

_KEPT_SIDE = 1.25 * TEMPLATE  # pixels kept across a template
_REACH = 2.2  # template sides from the target that a search patch can show
_SCENERY_SIDE = 224
_FRAMES_A_SCENERY = 20
_SMALLEST_SIDE, _MOST_ELONGATED = 11, 7
_LEAST_SHOWN = 0.01  # of a box; one that lies further outside its picture is a slip

Label = tuple[str, Box, NDArray[np.bool_] | None]
"""An object's name, its box, and the mask inside the box if there is one."""


@dataclass(frozen=True, slots=True)
class Sighting:
    """One object in one picture."""

    picture: Bgr
    box: Box
    cutout: NDArray[np.uint8] | None
    """The inside of the box, with the mask as a fourth channel that the others are multiplied by."""


Track = list[Sighting]
"""An object through a video, or in one still."""


@dataclass(frozen=True)
class Collection:
    name: str
    tracks: list[Track]
    scenery: list[Bgr]
    bytes: int
    """Of all its pictures."""


Clip = Iterable[tuple[Bgr, list[Label]]]


def collect(name: str, clips: Iterable[Clip], room: float = math.inf) -> Collection:
    """Within a clip of several pictures, labels of one name are one object. `room` is in bytes."""
    tracks: list[Track] = []
    scenery, held = [], 0
    for clip in clips:
        by_name: dict[str, Track] = defaultdict(list)
        for number, (picture, labels) in enumerate(clip):
            shrunk: dict[int, Bgr] = {}
            kept: list[Frame | None] = []
            for label, box, mask in labels:
                if _is_usable(box, picture):
                    by_name[label].append(sighting := _sighting(picture, shrunk, box, mask, len(labels)))
                    kept += sighting.picture, sighting.cutout
            if number % _FRAMES_A_SCENERY == 0:
                scenery.append(_scaled(picture, _SCENERY_SIDE / min(picture.shape[:2])))
                kept.append(scenery[-1])
            held += sum({id(array): array.nbytes for array in kept if array is not None}.values())
            if held > room:
                raise InputError(f"with {name} the data needs more than --memory; raise that, or use less")
        tracks += by_name.values()
    if not tracks:
        raise InputError(f"{name} has no labelled object of {_SMALLEST_SIDE} pixels or more")
    return Collection(name, tracks, scenery, held)


def _is_usable(box: Box, picture: Bgr) -> bool:
    seen = box.intersection(Box(0, 0, *frame_size(picture)))
    is_shown = seen.area >= max(_SMALLEST_SIDE**2, _LEAST_SHOWN * box.area)
    return is_shown and max(box.w, box.h) <= _MOST_ELONGATED * min(box.w, box.h)


def _sighting(
    picture: Bgr, shrunk: dict[int, Bgr], box: Box, mask: NDArray[np.bool_] | None, objects: int
) -> Sighting:
    side = template_side(box.w, box.h)
    # Objects of like size share one copy of the picture.
    halvings = max(round(math.log2(side / _KEPT_SIDE)), 0)
    if halvings not in shrunk:
        shrunk[halvings] = _scaled(picture, 0.5**halvings)
    small = shrunk[halvings]
    across, down = np.divide(frame_size(small), frame_size(picture)).tolist()
    place = Box(box.x * across, box.y * down, box.w * across, box.h * down)
    reach = _REACH * side * across
    if objects * (2 * reach) ** 2 < math.prod(small.shape[:2]):  # then each object's own part takes less room
        left, top = (max(round(middle - reach), 0) for middle in place.centre)
        small = small[top : top + round(2 * reach), left : left + round(2 * reach)].copy()
        place = place._replace(x=place.x - left, y=place.y - top)
    if mask is None:
        return Sighting(small, place, None)
    x, y, w, h = map(int, box)
    cutout = cv2.cvtColor(picture[y : y + h, x : x + w], cv2.COLOR_BGR2BGRA) * mask[..., None]
    return Sighting(small, place, _scaled(cutout, _KEPT_SIDE / side))


def _scaled(image: Frame, factor: float) -> NDArray[np.uint8]:
    if factor >= 1:
        return image
    size = [max(round(side * factor), 1) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
