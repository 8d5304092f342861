"""Local processes behind the standard `Executor` interface, which a cluster's client also offers."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any, TypeVar

from tapetum.errors import TapetumError

Answer = TypeVar("Answer")

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


class WorkerDiedError(TapetumError):
    """A task took its process down, as a crash in native code or a lack of memory does."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalProcesses(Executor):
    """Unlike a `ProcessPoolExecutor`, it fails only the task whose process dies, and stops at once on error.

    Processes start when first needed. What a task prints goes to standard error.
    """

    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._workers = [_Worker() for _ in range(jobs)]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def submit(self, fn: Callable[..., Answer], /, *args: Any, **kwargs: Any) -> Future[Answer]:
        def call() -> Any:
            worker = self._idle.get()
            try:
                return worker.call(fn, args, kwargs)
            finally:
                self._idle.put(worker)

        return self._threads.submit(call)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._threads.shutdown(wait and not cancel_futures, cancel_futures=cancel_futures)
        if wait:
            for worker in self._workers:
                worker.stop()

    def __exit__(self, kind: object, *_: object) -> None:
        self.shutdown(cancel_futures=kind is not None)


class _Worker:
    def __init__(self) -> None:
        self._process: multiprocessing.process.BaseProcess | None = None
        self._stopped = False

    def call(self, *task: Any) -> Any:
        process = self._process or self._start()
        try:
            self._pipe.send(task)
            succeeded, answer = self._pipe.recv()
        except (EOFError, OSError):
            process.join()
            self._process = None
            raise WorkerDiedError(f"its process died with code {process.exitcode}") from None
        if not succeeded:
            raise answer
        return answer

    def _start(self) -> multiprocessing.process.BaseProcess:
        # A forked process would inherit locks that the threads of FFmpeg or OpenCV hold.
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(far_end,))
        process.start()
        far_end.close()
        self._process = process
        if self._stopped:
            process.kill()
        return process

    def stop(self) -> None:
        self._stopped = True
        if process := self._process:
            process.kill()
            process.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which stops this process
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    for limit in _THREAD_LIMITS:  # a job is one core, unless the user has said otherwise
        os.environ.setdefault(limit, "1")
    try:
        while True:
            function, args, kwargs = pipe.recv()
            try:
                answer = True, function(*args, **kwargs)
            except Exception as error:
                answer = False, error
            pipe.send(answer)
    except (EOFError, OSError):  # the parent is gone
        return
