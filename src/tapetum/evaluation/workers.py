"""Local processes behind the standard `Executor` interface."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from queue import LifoQueue
from typing import Any, TypeVar

from tapetum.evaluation.process import Worker, packed

Answer = TypeVar("Answer")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalProcesses(Executor):
    """Unlike a `ProcessPoolExecutor`, it fails only the task whose process dies, and stops at once on error.

    Processes start when first needed. What a task prints goes to standard error.
    """

    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._workers = [Worker(sys.path) for _ in range(jobs)]
        self._idle: LifoQueue[Worker] = LifoQueue()  # last in, so a process that has started is used again
        for worker in self._workers:
            self._idle.put(worker)

    def submit(self, fn: Callable[..., Answer], /, *args: Any, **kwargs: Any) -> Future[Answer]:
        return self._threads.submit(self._call, fn, args, kwargs)

    def _call(self, fn: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        worker = self._idle.get()
        try:
            return worker.call(packed(fn, *args, **kwargs))
        finally:
            self._idle.put(worker)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, running tasks are ended too."""
        try:
            self._threads.shutdown(wait and not cancel_futures, cancel_futures=cancel_futures)
        finally:
            for worker in self._workers if wait else ():
                worker.stop()

    def __exit__(self, kind: object, *_: object) -> None:
        self.shutdown(cancel_futures=kind is not None)
