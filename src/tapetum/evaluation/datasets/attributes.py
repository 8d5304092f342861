"""Which sequences share which difficulty."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from tapetum.errors import MediaError
from tapetum.evaluation.datasets.sequence import Dataset, Sequence

DARK = 50
"""The mean grey level, of 255."""
_FAST = 20
"""Pixels a frame, as in OTB."""
_FAST_SHARE = 0.05
_SCALE_CHANGE = 2
"""A ratio of areas, as in OTB."""
_SMALL = 32 * 32

OnUnreadable = Callable[[Sequence, MediaError], None]


def attribute_groups(dataset: Dataset, on_unreadable: OnUnreadable) -> dict[str, list[int]]:
    """For each attribute, the places of its sequences. A set that ships no attributes gets computed ones."""
    given = any(not name.startswith("set ") for sequence in dataset.sequences for name in sequence.attributes)
    groups = defaultdict(list)
    for place, sequence in enumerate(dataset.sequences):
        for name in sequence.attributes | (set() if given else _computed(sequence, on_unreadable)):
            groups[name].append(place)
    return dict(sorted(groups.items()))


def _computed(sequence: Sequence, on_unreadable: OnUnreadable) -> set[str]:
    truth = sequence.truth
    areas = truth[sequence.visible, 2:].prod(axis=1)
    steps = np.hypot(*np.diff(truth[:, :2] + truth[:, 2:] / 2, axis=0).T)
    holds = {
        "low light": sequence.footage is not None and _starts_dark(sequence, on_unreadable),
        "fast motion": np.count_nonzero(steps > _FAST) >= _FAST_SHARE * len(areas),
        "scale change": max(areas.max() / areas[0], areas[0] / areas.min()) > _SCALE_CHANGE,
        "small target": np.median(areas) < _SMALL,
    }
    return {f"{name} (computed)" for name, true in holds.items() if true}


def _starts_dark(sequence: Sequence, on_unreadable: OnUnreadable) -> bool:
    try:
        source, offset = sequence.open()
        return bool(source.frame_at(offset + int(sequence.visible[0])).image[::8, ::8].mean() < DARK)
    except MediaError as error:
        on_unreadable(sequence, error)
        return False
