"""Local processes behind the standard `Executor` interface."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from queue import Empty, LifoQueue, SimpleQueue
from typing import Any, TypeVar

from tapetum.evaluation.process import Worker, packed

Answer = TypeVar("Answer")
Task = TypeVar("Task")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def as_they_end(pending: dict[Future[Answer], Task]) -> Iterator[tuple[Task, Future[Answer]]]:
    """Empties `pending`. Unlike `as_completed` it wakes often, which Windows needs to notice Ctrl-C."""
    ended: SimpleQueue[Future[Answer]] = SimpleQueue()
    for future in pending:
        future.add_done_callback(ended.put)
    while pending:
        try:
            future = ended.get(timeout=0.2)
        except Empty:
            continue
        yield pending.pop(future), future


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
