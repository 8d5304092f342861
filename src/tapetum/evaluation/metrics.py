"""One-pass evaluation: how close a run's boxes are to the truth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from tapetum.errors import InputError
from tapetum.tracks.box_files import Boxes

Values = NDArray[np.float64]

OVERLAPS = np.linspace(0, 1, 21)
PIXELS = np.arange(51.0)
SIZES = np.linspace(0, 0.5, 51)
"""Centre errors in widths and heights of the true box."""
REPORTED_AT = 20
"""The place in `PIXELS` and in `SIZES` that papers quote: 20 pixels, and 0.2."""


class Absent(str, Enum):
    """What becomes of frames without the target."""

    SKIP = "skip"
    """They are left out, as in got10k."""
    COUNT = "count"
    """Each is a success miss and a precision hit, as in pysot."""


@dataclass(frozen=True, slots=True)
class Score:
    """All in percent. The curves hold the share of frames that pass each threshold."""

    success_curve: Values
    precision_curve: Values
    norm_precision_curve: Values
    f_score: float

    @property
    def auc(self) -> float:
        return float(self.success_curve.mean())

    @property
    def success_rate(self) -> float:
        """The share of frames with an overlap above one half."""
        return float(self.success_curve[len(OVERLAPS) // 2])

    @property
    def precision(self) -> float:
        return float(self.precision_curve[REPORTED_AT])

    @property
    def norm_precision(self) -> float:
        return float(self.norm_precision_curve[REPORTED_AT])

    @classmethod
    def mean(cls, scores: Sequence[Score], weights: Sequence[int] | None = None) -> Score:
        if len(scores) == 1:
            return scores[0]
        return cls(
            np.average([score.success_curve for score in scores], 0, weights),
            np.average([score.precision_curve for score in scores], 0, weights),
            np.average([score.norm_precision_curve for score in scores], 0, weights),
            float(np.average([score.f_score for score in scores], 0, weights)),
        )


def score_boxes(boxes: Boxes, truth: Boxes, absent: Absent = Absent.SKIP) -> Score:
    """Score a run that began on the first true box. Both have a row of NaN where there is no box.

    The curves hold the last box through lost frames, as the OTB toolkit does. The F-score honours them.
    """
    present = ~np.isnan(truth[:, 0])
    seen = np.count_nonzero(present)
    if boxes.shape != truth.shape or not seen:
        raise InputError(f"cannot score {len(boxes)} boxes on {len(truth)} frames, {seen} with the target")
    held, reported = held_boxes(boxes, truth)
    rows = slice(None) if seen == len(truth) else present
    ours, true = np.ascontiguousarray(held[rows].T), np.ascontiguousarray(truth[rows].T)
    overlap, offset = _overlap(ours, true), _offset(ours, true)
    relative = offset / np.maximum(true[2:], 1)

    free_hits = len(truth) - seen if absent == Absent.COUNT else 0
    percent = 100 / (seen + free_hits)
    # The harmonic mean of the mean overlap where a box was reported and that where the target was present.
    f_score = 200 * overlap[reported[rows]].sum() / (np.count_nonzero(reported) + seen)
    return Score(
        percent * (seen - _count_within(overlap, OVERLAPS)),
        percent * (free_hits + _count_within(_length(offset), PIXELS)),
        percent * (free_hits + _count_within(_length(relative), SIZES)),
        float(f_score),
    )


def held_boxes(boxes: Boxes, truth: Boxes) -> tuple[Boxes, NDArray[np.bool_]]:
    """The boxes with the first true one put in and the last one held while lost, and which were reported."""
    boxes, first = boxes.copy(order="F"), np.isnan(truth[:, 0]).argmin()
    boxes[first] = truth[first]
    reported = ~np.isnan(boxes[:, 0])
    if not reported.all():
        boxes = boxes[np.maximum.accumulate(np.where(reported, np.arange(len(boxes)), 0))]
    return boxes, reported


def centre_errors(boxes: Boxes, truth: Boxes) -> Values:
    """In pixels, for each frame. NaN where the target is absent."""
    return _length(_offset(held_boxes(boxes, truth)[0].T, truth.T))


def _overlap(a: Values, b: Values) -> Values:
    """Intersection over union of boxes of shape (4, frames)."""
    sides = np.maximum(np.minimum(a[:2] + a[2:], b[:2] + b[2:]) - np.maximum(a[:2], b[:2]), 0)
    shared = sides[0] * sides[1]
    return np.asarray(np.minimum(shared / (a[2] * a[3] + b[2] * b[3] - shared), 1))


def _offset(a: Values, b: Values) -> Values:
    return (a[:2] + a[2:] / 2) - (b[:2] + b[2:] / 2)


def _length(vectors: Values) -> Values:
    return np.asarray(np.sqrt(vectors[0] * vectors[0] + vectors[1] * vectors[1]))


def _count_within(values: Values, thresholds: Values) -> NDArray[np.intp]:
    """How many values are at most each threshold."""
    return np.sort(values).searchsorted(thresholds, side="right")
