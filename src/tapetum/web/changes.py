"""Which rows have changed, so that a page is sent only those."""

import time
from collections import deque
from itertools import chain, islice

EVERY_FRAME = range(2**53)  # as far as JavaScript counts
_VERSIONS_KEPT = 1000

Spans = dict[int, range]
"""Frames, by the target's id."""


class Changes:
    def __init__(self) -> None:
        # From the clock, so that no page can hold a version from an earlier start that passes for ours.
        self.version = time.time_ns() // 1000
        self._fresh: Spans = {}
        self._past: deque[Spans] = deque(maxlen=_VERSIONS_KEPT)

    def note(self, target: int, start: int, stop: int | None) -> None:
        _widen(self._fresh, target, range(start, EVERY_FRAME.stop if stop is None else stop))

    def since(self, version: int) -> Spans | None:
        """What has changed from that version to `self.version`, or None if that is not known.

        Only asking makes a new version, so a page may ask as seldom as it likes.
        """
        if self._fresh:
            self._past.appendleft(self._fresh)
            self._fresh, self.version = {}, self.version + 1
        if not 0 <= (behind := self.version - version) <= len(self._past):
            return None
        spans: Spans = {}
        for target, span in chain.from_iterable(past.items() for past in islice(self._past, behind)):
            _widen(spans, target, span)
        return spans


def _widen(spans: Spans, target: int, more: range) -> None:
    known = spans.get(target, more)
    spans[target] = range(min(known.start, more.start), max(known.stop, more.stop))
