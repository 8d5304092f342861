"""One video's plan and track, kept in step with each other and with their files."""

from collections import deque
from dataclasses import replace
from threading import RLock
from typing import NamedTuple

from tapetum.pipeline import Stretch, Update
from tapetum.result import TrackPoint
from tapetum.tracks import Track
from tapetum.tracks.track import NO_BOX, TrackRow
from tapetum.web.autosave import Autosave
from tapetum.web.changes import Changes
from tapetum.web.plan import Plan, Settings
from tapetum.web.store import Store

_UNDO_STEPS = 200


class _Past(NamedTuple):
    """A plan, with what was known of the stretches that the next plan dropped."""

    plan: Plan
    rows: Track
    finished: set[Stretch]


class Work:
    """Hold `lock` to use it. Keyframes are saved at once, and the track by `autosave`."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.lock = store, RLock()
        self.plan, self.track, self.finished = store.load(settings)
        self.claimed: set[Stretch] = set()
        """What a run is working on. It is emptied if an edit makes part of that run useless."""
        self.undoable: deque[_Past] = deque(maxlen=_UNDO_STEPS)
        self.redoable: deque[_Past] = deque()
        self.changes, self.autosave = Changes(), Autosave(self._save)

    @property
    def pending(self) -> list[Stretch]:
        return [part for part in self.plan.stretches if part not in self.finished]

    def refresh(self) -> None:
        """Take up keyframes that were edited elsewhere, rather than write over them."""
        self.edit(self.store.reread(self.plan), is_saved=True)

    def edit(self, plan: Plan, *, is_saved: bool = False) -> None:
        if plan != self.plan:
            self.undoable.append(self._switch(_Past(plan, Track(), set()), is_saved))
            self.redoable.clear()

    def travel(self, *, back: bool) -> None:
        """Undo or redo. The rows come back with their keyframes, so nothing is tracked again."""
        origin, destination = (self.undoable, self.redoable) if back else (self.redoable, self.undoable)
        if origin:
            destination.append(self._switch(origin[-1]))
            origin.pop()

    def _switch(self, to: _Past, is_saved: bool = False) -> _Past:
        old, new = self.plan, to.plan
        same_tracker = replace(old.settings, backwards=new.settings.backwards) == new.settings
        before, after = set(old.stretches), set(new.stretches)
        kept = before & after if same_tracker else set()
        left = _Past(old, Track(), self.finished - kept)
        left.rows.add_rows(
            row for part in before - kept for row in self.track.rows(part.id, part.start, part.stop)
        )
        if not is_saved:
            self.store.save_keyframes(new)
        for part in before - kept:
            self.track.remove(part.id, part.start, part.stop)
        self.track.add_rows(to.rows.rows())
        for part in (before | after) - kept:
            self.changes.note(part.id, part.start, part.stop)
        self.plan, self.track.labels = new, dict(new.labels)
        self.finished = (self.finished & kept) | to.finished
        if not self.claimed <= kept:
            self.claimed = set()
        self.autosave.request()
        return left

    def take(self, update: Update) -> None:
        """Store what a run has found."""
        self.track.add_rows(_as_saved(*pair) for pair in update.points)
        for target, point in update.points:
            self.changes.note(target, point.frame, point.frame + 1)
        self.finished.update(update.finished)
        self.claimed.difference_update(update.finished)
        self.autosave.request_if_due()

    def _save(self) -> None:
        with self.lock:
            if not self.store.keyframes.exists():  # the folder was removed under us
                self.store.save_keyframes(self.plan)
            settings, track, finished = self.plan.settings, self.track.copy(), set(self.finished)
        self.store.save_track(settings, track, finished)


def _as_saved(target: int, point: TrackPoint) -> TrackRow:
    """With a track file's digits, so that the page shows and exports just what the command would."""
    x, y, w, h = (round(float(value), 2) for value in point.box or NO_BOX)
    return point.frame, target, round(point.time, 6), round(float(point.confidence), 3), x, y, w, h
