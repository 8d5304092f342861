"""Whether a gain is real: the paired bootstrap over sequences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_RESAMPLES = 4000
_DRAWS_AT_ONCE = 1 << 20


class Gain(NamedTuple):
    """A mean difference in points, with its 95% interval. One sequence gives no interval."""

    mean: float
    low: float | None
    high: float | None

    def __str__(self) -> str:
        return f"{self.mean:+.1f}" + ("" if self.low is None else f" [{self.low:+.1f}, {self.high:+.1f}]")


def paired_gain(ours: ArrayLike, theirs: ArrayLike) -> Gain:
    """From two trackers' figures on the same sequences. It is seeded, so that a table repeats."""
    differences = np.subtract(ours, theirs)
    count = len(differences)
    if count < 2:
        return Gain(float(differences.mean()), None, None)
    rng, rows = np.random.default_rng(0), min(max(_DRAWS_AT_ONCE // count, 1), _RESAMPLES)
    draws = (rng.integers(count, size=(rows, count)) for _ in range(0, _RESAMPLES, rows))
    means = np.sort(np.concatenate([differences[draw].mean(axis=1) for draw in draws]))
    tail = len(means) // 40
    return Gain(float(differences.mean()), float(means[tail]), float(means[-1 - tail]))
