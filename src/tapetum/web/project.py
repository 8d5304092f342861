"""One open video: its pictures, the work on it, and the runs that fill in its track."""

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
from threading import Lock, Thread

from tapetum.box import Box, checked_box
from tapetum.errors import InputError, TapetumError
from tapetum.media import Source, VideoFrame
from tapetum.pipeline import Run
from tapetum.tracks import Keyframe
from tapetum.web.downloads import Downloads
from tapetum.web.job import Job, Progress
from tapetum.web.options import Options
from tapetum.web.pictures import Pictures
from tapetum.web.plan import Plan, Settings
from tapetum.web.store import Store
from tapetum.web.work import Work


class Project:
    def __init__(self, source: Source, store: Store, options: Options) -> None:
        self.source, self.options = source, options
        self.pictures, self.work = Pictures(source), Work(store, options.settings)
        self.downloads = Downloads(source)
        self.tracking: Job | None = None
        self.latest: VideoFrame | None = None
        """The frame that the tracker has reached."""
        self.frame_count = source.frame_count or 1
        """The file's own claim, until `counting` ends."""
        self.counting = Thread(target=self._count, daemon=True)
        self.counting.start()
        self._starting = Lock()
        self._looks_for_more = False

    def _count(self) -> None:
        with suppress(TapetumError, OSError):  # the damage is named when its frame is asked for
            self.frame_count = self.source.count_frames()

    def refresh(self) -> None:
        with self.work.lock:
            self.work.refresh()

    def travel(self, *, back: bool) -> None:
        with self.work.lock:
            self.work.refresh()
            self.work.travel(back=back)

    def export(self, kind: str, target: int) -> None:
        with self.work.lock:
            track = self.work.track.copy()
        if not track.frames:
            raise InputError("there is nothing to export yet; track a target first")
        self.downloads.make(kind, track, target)

    def edit(self, change: Callable[[Plan], Plan]) -> None:
        with self.work.lock:
            self.work.refresh()
            self.work.edit(change(self.work.plan))

    def mark(self, target: int, frame: int, box: Box | None) -> None:
        """Say where a target is in one frame, or that it is absent."""
        self.pictures.get(frame)  # which fails if there is no such frame
        key = Keyframe(frame, target, box and checked_box(box, *self.source.size))
        self.correct(target, lambda plan: plan.with_keyframe(key))

    def correct(self, target: int, change: Callable[[Plan], Plan]) -> None:
        """Change a target's keyframes. If it had been tracked, what that affects is tracked again."""
        with self.work.lock:
            was_tracked = any(self.work.track.rows(target))
            self.edit(change)
        if was_tracked:
            self._start()

    def track(self, settings: Settings) -> None:
        if settings != self.work.plan.settings:
            self.options.factory(settings)()  # a tracker that cannot be made must not cost the old track
        self.edit(lambda plan: replace(plan, settings=settings))
        self._start()

    def _start(self) -> None:
        with self._starting:
            with self.work.lock:
                if self._looks_for_more or not self.work.pending:
                    return
            self.stop()
            self._looks_for_more, self.latest = True, None
            self.tracking = Job(self._track_pending())

    def _track_pending(self) -> Generator[Progress]:
        """Run after run, until edits leave nothing to track."""
        work = self.work
        try:
            while True:
                with work.lock:
                    parts, settings = work.pending, work.plan.settings
                    work.claimed, self._looks_for_more = set(parts), bool(parts)
                if not parts:
                    return
                run = Run(self.source, parts, self.options.factory(settings))
                total = run.total
                with closing(run.updates()) as updates:
                    for done, update in enumerate(updates, 1):
                        with work.lock:
                            if not work.claimed:
                                break
                            work.take(update)
                        self.latest = update.picture
                        yield Progress(done, total)
        finally:
            with work.lock:
                work.claimed, self._looks_for_more = set(), False
                work.autosave.request()

    def stop(self) -> None:
        if self.tracking:
            self.tracking.stop()

    def close(self) -> None:
        self.stop()
        self.downloads.close()
        self.pictures.close()
        self.work.autosave.finish()
