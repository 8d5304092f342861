"""One-pass evaluation: how close a run's boxes are to the truth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tapetum.errors import InputError
from tapetum.tracks.box_files import Boxes, has_box

Values = NDArray[np.float64]

OVERLAPS = np.linspace(0, 1, 21)
PIXELS = np.arange(51.0)
SIZES = np.linspace(0, 0.5, 51)
"""Centre errors in widths and heights of the true box."""
REPORTED_AT = 20
"""The place in `PIXELS` and in `SIZES` that papers quote: 20 pixels, and 0.2."""

_BLOCK = 16_384
"""Frames scored at once. They stay in the processor's cache, however long the sequence is."""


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


def score_boxes(boxes: ArrayLike, truth: ArrayLike, absent: Absent = Absent.SKIP) -> Score:
    """Score a run that began on the first true box. Both have a row x, y, w, h for each frame.

    A row with a NaN or without area is no box. The curves hold the last box through lost frames, as the
    OTB toolkit does. The F-score honours them.
    """
    boxes, truth = np.asarray(boxes, float), np.asarray(truth, float)
    if boxes.shape != truth.shape or truth.shape[1:] != (4,):
        raise InputError(f"boxes and truth need one shape, (frames, 4), not {boxes.shape} and {truth.shape}")
    present = np.flatnonzero(has_box(truth))
    if not (seen := len(present)):
        raise InputError(f"none of the {len(truth)} frames of the truth has a box to score on")
    run = _HeldRun(boxes, truth, present[0])

    missed, near, relatively_near = np.zeros_like(OVERLAPS), np.zeros_like(PIXELS), np.zeros_like(SIZES)
    reported_overlap = 0.0
    for start in range(0, seen, _BLOCK):
        rows = present[start : start + _BLOCK]
        ours, true = run.at(rows), _sides_first(truth, rows)
        overlap, offset = _overlap(ours, true), _offset(ours, true)
        missed += _count_within(overlap, OVERLAPS)
        near += _count_within(_length(offset), PIXELS)
        relatively_near += _count_within(_length(offset / np.maximum(true[2:], 1)), SIZES)
        reported_overlap += overlap[run.reported[rows]].sum()

    free_hits = len(truth) - seen if absent == Absent.COUNT else 0
    percent = 100 / (seen + free_hits)
    # The harmonic mean of the mean overlap where a box was reported and that where the target was present.
    f_score = float(200 * reported_overlap / (np.count_nonzero(run.reported) + seen))
    return Score(
        percent * (seen - missed),
        percent * (free_hits + near),
        percent * (free_hits + relatively_near),
        f_score,
    )


def centre_errors(boxes: Boxes, truth: Boxes) -> Values:
    """In pixels, for each frame. NaN where the target is absent."""
    run = _HeldRun(boxes, truth, int(has_box(truth).argmax()))
    return _length(_offset(run.at(np.arange(len(truth))), truth.T))


class _HeldRun:
    """A run that has the true box in its `first` row, and keeps its last box while it is lost."""

    def __init__(self, boxes: Boxes, truth: Boxes, first: int) -> None:
        self._boxes, self._first, self._first_box = boxes, first, truth[first]
        self.reported = has_box(boxes)
        self.reported[first] = True
        self._latest = np.maximum.accumulate(np.arange(len(boxes)) * self.reported)

    def at(self, rows: NDArray[np.intp]) -> Values:
        """Shape (4, rows)."""
        latest = self._latest[rows]
        held = _sides_first(self._boxes, latest)
        held[:, : latest.searchsorted(self._first, "right")] = self._first_box[:, None]
        return held


def _sides_first(boxes: Boxes, rows: NDArray[np.intp]) -> Values:
    """These rows in the shape (4, rows), in which arithmetic is quickest."""
    return np.ascontiguousarray(boxes.take(rows, axis=0).T)


def _overlap(a: Values, b: Values) -> Values:
    """Intersection over union of boxes of shape (4, frames)."""
    sides = np.maximum(np.minimum(a[:2] + a[2:], b[:2] + b[2:]) - np.maximum(a[:2], b[:2]), 0)
    shared = sides[0] * sides[1]
    # Rounding must give neither more than 1 nor 0 / 0, which would sort as a perfect overlap.
    return np.asarray(shared / np.maximum(a[2] * a[3] + b[2] * b[3] - shared, shared + 1e-300))


def _offset(a: Values, b: Values) -> Values:
    return (a[:2] + a[2:] / 2) - (b[:2] + b[2:] / 2)


def _length(vectors: Values) -> Values:
    return np.asarray(np.sqrt(vectors[0] * vectors[0] + vectors[1] * vectors[1]))


def _count_within(values: Values, thresholds: Values) -> NDArray[np.intp]:
    """How many values are at most each threshold."""
    return np.sort(values).searchsorted(thresholds, side="right")
