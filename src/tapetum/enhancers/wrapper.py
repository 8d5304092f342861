"""An enhancer in front of a tracker that knows nothing about it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import cv2

from tapetum.box import Box, checked_box
from tapetum.enhancers import Enhancer, EnhancerChoice, create_enhancer
from tapetum.errors import InputError
from tapetum.frame import Bgr, Frame, Levels, frame_size, to_bgr8

# A Siamese tracker searches twice the side of its template, and its centre is not quite the box's.
_SEARCH = 2.1
# Standard deviations, in grey levels. A daylight tracker needs no help with daylight's contrast.
_FAINT, _VIVID = 25, 50
_BOX_KEYS = ("box", "bbox", "target_bbox")


class EnhancedTracker:
    """Wraps any object with `init(frame, box)` and `update(frame)`, and returns what that object returns.

    The tracker sees 8-bit BGR frames, enhanced around the box that it last gave, unless that region has
    ample contrast already. While it reports the target lost it may be looking anywhere, so the region is
    the whole frame.
    """

    def __init__(self, tracker: Any, enhancer: EnhancerChoice = "auto") -> None:
        self.tracker = tracker
        self.enhancer: Enhancer = create_enhancer(enhancer)
        self._levels = Levels()
        self._box: Box | None = None

    def init(self, frame: Frame, box: Any, *arguments: Any, **options: Any) -> Any:
        box = tuple(box) if isinstance(box, Iterator) else box  # it is read twice
        self._box = checked_box(box, *frame_size(frame))
        self._levels = Levels()
        self.enhancer.reset()
        return self.tracker.init(self._prepared(frame), box, *arguments, **options)

    def update(self, frame: Frame, *arguments: Any, **options: Any) -> Any:
        answer = self.tracker.update(self._prepared(frame), *arguments, **options)
        self._box = box_in(answer)
        return answer

    def _prepared(self, frame: Frame) -> Bgr:
        image = to_bgr8(frame, self._levels)
        if self.enhancer.wanted(frame):
            image = image.copy()
            region = image[_search_region(self._box, *frame_size(frame))]
            if need := _need(region):
                region[:] = cv2.addWeighted(self.enhancer.enhance(region), need, region, 1 - need, 0)
        return image


def _need(region: Bgr) -> float:
    """How much of the enhancement a region gets, from 0 to 1."""
    contrast = float(cv2.meanStdDev(region)[1].mean())
    return min(max((_VIVID - contrast) / (_VIVID - _FAINT), 0.0), 1.0)


def _search_region(box: Box | None, width: int, height: int) -> tuple[slice, slice]:
    """The rows and columns that a tracker at `box` is likely to read."""
    region = whole = Box(0, 0, width, height)
    if box is not None:
        context = (box.w + box.h) / 2
        side = _SEARCH * math.sqrt((box.w + context) * (box.h + context))
        region = Box.around(box.centre, side, side).intersection(whole)
    x, y, w, h = region if region.area > 0 else whole
    return slice(int(y), math.ceil(y + h)), slice(int(x), math.ceil(x + w))


def box_in(answer: Any) -> Box | None:
    """The box in what a tracker's `update` returned, or None if it lost the target."""
    values: Iterable[float] | None
    match answer:
        case object(box=values):
            pass
        case Mapping() if keys := [key for key in _BOX_KEYS if key in answer]:
            values = answer[keys[0]]
        case [found, values]:
            values = values if found else None
        case _:
            values = answer
    if values is None:
        return None
    try:
        box = Box(*map(float, values))
    except (TypeError, ValueError):
        raise InputError(
            f"cannot find a box in {answer!r}. A tracker's update returns x, y, w, h, or (found, box), "
            f"or an object with .box, or a dict with one of {', '.join(_BOX_KEYS)}"
        ) from None
    return box if all(map(math.isfinite, box)) and box.w > 0 and box.h > 0 else None
