"""Saving in the background, so that no edit waits for a long track to be written."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Lock

from tapetum.web.messages import describe

_EVERY = 1.0  # seconds
_SHARE = 0.03  # of a run's time at most, so a long track is saved less often


class Autosave:
    """Calls `save` on a thread of its own. Requests that come while it is busy share one more call."""

    def __init__(self, save: Callable[[], None]) -> None:
        self._save, self._lock = save, Lock()
        self._thread = ThreadPoolExecutor(1, "autosave")
        self._latest: Future[None] | None = None
        self._due = 0.0
        self.error: str | None = None
        """Why the last call failed, if it did."""

    @property
    def busy(self) -> bool:
        return bool(self._latest and not self._latest.done())

    def request(self) -> None:
        with self._lock:
            waiting, self._latest = self._latest, self._thread.submit(self._run)
            if waiting:
                waiting.cancel()  # which leaves one that has begun alone

    def request_if_due(self) -> None:
        if not self.busy and time.monotonic() > self._due:
            self.request()

    def finish(self) -> None:
        """Wait until all is saved. What has failed gets one more try."""
        self._thread.submit(self._retry).result()

    def _retry(self) -> None:
        if self.error:
            self._run()

    def _run(self) -> None:
        began = time.monotonic()
        try:
            self._save()
            self.error = None
        except Exception as error:  # nobody else is there to catch it
            self.error = describe(error)
        self._due = began + max((time.monotonic() - began) / _SHARE, _EVERY)
