"""Whether a gain is real: the paired bootstrap over sequences."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_RESAMPLES = 4000
_AT_ONCE = 200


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
    means = np.sort(np.concatenate([block @ differences for block in _resamples(count)])) / count
    tail = len(means) // 40
    return Gain(float(differences.mean()), float(means[tail]), float(means[-1 - tail]))


@lru_cache(maxsize=1)
def _resamples(count: int) -> list[NDArray[np.uint8]]:
    """How often each resample draws each sequence. In bytes, since there may be 10,000 sequences."""
    random, blocks = np.random.default_rng(0), []
    for _ in range(_RESAMPLES // _AT_ONCE):
        draws = random.integers(count, size=(_AT_ONCE, count), dtype=np.int32)
        draws += count * np.arange(_AT_ONCE, dtype=np.int32)[:, None]
        blocks.append(np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.uint8))
    return blocks
