"""The points of several targets, in order however they arrive."""

from __future__ import annotations

import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from tapetum.box import Box
from tapetum.errors import TapetumError
from tapetum.result import TrackPoint
from tapetum.tracks.targets import Labels

TrackRow = tuple[int, int, float, float, float, float, float, float]
"""Frame, id, time, confidence, x, y, w, h: a point as plain numbers, for work on millions of them."""

NO_BOX = 0.0, 0.0, 0.0, 0.0
"""What a row holds while its target is lost."""

_NO_END = 2**62
# The cache, of 4 MB, holds the page that each of 256 targets is at.
_SCHEMA = """
PRAGMA cache_size = -4096;
CREATE TABLE points (frame, id, time, confidence, x, y, w, h, PRIMARY KEY (id, frame)) WITHOUT ROWID;
CREATE INDEX by_frame ON points (frame, id);
"""


class Step(NamedTuple):
    """One frame's points, by the target's id."""

    frame: int
    time: float
    points: dict[int, TrackPoint]

    def rows(self) -> Iterator[TrackRow]:
        return (_as_row(*pair) for pair in self.points.items())


class Track:
    """A point for each frame and target. Beyond a few megabytes they wait in a temporary file.

    Any thread may use it, one at a time. A choice of frames runs from `start` to just before `stop`.
    """

    def __init__(self, points: Iterable[tuple[int, TrackPoint]] = (), labels: Labels | None = None) -> None:
        self.labels = dict(labels or {})
        # SQLite takes an empty name for a private file that is gone when it is closed.
        self._store = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._store.close)
        self._store.executescript(_SCHEMA)
        self.add(points)

    def add(self, points: Iterable[tuple[int, TrackPoint]]) -> None:
        """Store `(id, point)` pairs, in place of any that those targets had in those frames."""
        self.add_rows(_as_row(*pair) for pair in points)

    def add_rows(self, rows: Iterable[TrackRow]) -> None:
        self._change("INSERT OR REPLACE INTO points VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def remove(self, target: int | None = None, start: int = 0, stop: int | None = None) -> None:
        """Forget these frames of one target, or of all."""
        where, values = _choice(target, start, stop)
        self._change(f"DELETE FROM points WHERE {where}", [values])

    def copy(self) -> Track:
        twin = Track(labels=self.labels)
        try:
            self._store.backup(twin._store)
        except sqlite3.OperationalError as error:
            raise _no_room(error) from None
        return twin

    def rows(self, target: int | None = None, start: int = 0, stop: int | None = None) -> Iterator[TrackRow]:
        """Of one target or of all, in order of frame and id."""
        where, values = _choice(target, start, stop)
        return self._query(f"SELECT * FROM points WHERE {where} ORDER BY frame, id", values)

    def points(self, target: int, start: int = 0, stop: int | None = None) -> Iterator[TrackPoint]:
        return map(_as_point, self.rows(target, start, stop))

    def steps(self, start: int = 0, stop: int | None = None) -> Iterator[Step]:
        """The frames that have points."""
        for frame, rows in groupby(self.rows(None, start, stop), itemgetter(0)):
            points = {row[1]: _as_point(row) for row in rows}
            yield Step(frame, next(iter(points.values())).time, points)

    def frames_with_points(self) -> Iterator[int]:
        return (frame for (frame,) in self._query("SELECT DISTINCT frame FROM points ORDER BY frame"))

    @property
    def frames(self) -> range:
        """From the first frame with a point to the last."""
        ends = "SELECT (SELECT min(frame) FROM points), (SELECT max(frame) FROM points)"
        [(first, last)] = self._query(ends)
        return range(0) if first is None else range(first, last + 1)

    @property
    def targets(self) -> list[int]:
        return [target for (target,) in self._query("SELECT DISTINCT id FROM points ORDER BY id")]

    def _query(self, query: str, values: tuple[int, ...] = ()) -> Iterator[Any]:
        try:
            # Not `yield from`, which would close the cursor, perhaps after its connection.
            for row in self._store.execute(query, values):  # noqa: UP028
                yield row
        except sqlite3.OperationalError as error:  # reading too moves rows out of memory
            raise _no_room(error) from None

    def _change(self, statement: str, rows: Iterable[tuple[float, ...]]) -> None:
        try:
            try:
                self._store.executemany(statement, rows)
            finally:
                self._store.commit()  # or else a full disk would undo every earlier change too
        except sqlite3.OperationalError as error:
            raise _no_room(error) from None


def _no_room(error: sqlite3.Error) -> TapetumError:
    return TapetumError(
        f"cannot keep a long track in the folder for temporary files ({error}); "
        "make room there, or name another folder in TMPDIR"
    )


def _choice(target: int | None, start: int, stop: int | None) -> tuple[str, tuple[int, ...]]:
    where, values = "frame >= ? AND frame < ?", (start, _NO_END if stop is None else stop)
    return (where, values) if target is None else (f"{where} AND id = ?", (*values, target))


def _as_row(target: int, point: TrackPoint) -> TrackRow:
    x, y, w, h = map(float, point.box or NO_BOX)  # SQLite would take a NumPy scalar for bytes
    return point.frame, target, point.time, float(point.confidence), x, y, w, h


def _as_point(row: TrackRow) -> TrackPoint:
    frame, _, time, confidence, x, y, w, h = row
    return TrackPoint(Box(x, y, w, h) if w else None, confidence, frame, time)
