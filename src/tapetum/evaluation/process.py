"""A process that does tasks for another, one at a time, and never outlives it.

It is a plain child with a pipe each way. `multiprocessing` allows Dask's workers no children, imports
the command again in each, and lets them run on when their parent is killed.
"""

import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from subprocess import PIPE, Popen
from threading import Lock, Thread
from typing import IO, Any

from tapetum.errors import TapetumError

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
# Ctrl-C is for the parent, which then stops this process.
_PROGRAM = f"""
import sys; sys.path[:] = sys.argv[1:]
import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)
from {__name__} import serve; serve()
"""


class TaskError(TapetumError):
    """A task raised an error that is not one of ours, as a user's tracker may."""


class WorkerDiedError(TapetumError):
    """A task took its process down, as a crash in native code or a lack of memory does."""

    def __str__(self) -> str:
        return f"its process died with code {self.args[0]}"


@contextmanager
def worded_for_users(prefix: str = "") -> Iterator[None]:
    """Any error becomes one line that says where it arose, and can travel between processes."""
    try:
        yield
    except TapetumError:
        raise
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f" ({place.filename}, line {place.lineno})" if not place.filename.startswith("<") else ""
        raise TaskError(f"{prefix}{type(error).__name__}: {str(error).strip()}{where}") from None


def packed(function: Callable[..., object], /, *args: object, **kwargs: object) -> bytes:
    """A call as a task for a `Worker`."""
    return pickle.dumps(partial(function, *args, **kwargs))


class Worker:
    """Its process starts with the first task, and again after a task that killed it."""

    def __init__(self, import_path: Iterable[str], folder: str | None = None) -> None:
        self._command, self._folder = [sys.executable, "-c", _PROGRAM, *map(str, import_path)], folder
        self._process: Popen[bytes] | None = None
        self._stopped, self._lock = False, Lock()

    def call(self, task: bytes) -> Any:
        """The task's answer. Its error is raised here."""
        process = self._started()
        assert process.stdin and process.stdout
        try:
            _send(task, process.stdin)
            succeeded, answer = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise WorkerDiedError(_end(process)) from None
        if not succeeded:
            raise answer
        return answer

    def stop(self) -> None:
        """For good, and in the middle of a task too."""
        with self._lock:
            self._stopped = True
            if self._process:
                _end(self._process)

    def _started(self) -> Popen[bytes]:
        with self._lock:
            if self._stopped:
                raise TapetumError("it was stopped before it began")
            if not self._process or self._process.poll() is not None:
                # A job is one core, unless the user's environment says otherwise.
                environment = dict.fromkeys(_THREAD_LIMITS, "1") | dict(os.environ)
                self._process = Popen(
                    self._command, stdin=PIPE, stdout=PIPE, cwd=self._folder, env=environment
                )
            return self._process


def _end(process: Popen[bytes]) -> int:
    with suppress(OSError), process:  # which closes its pipes
        process.kill()
    return process.wait()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """The process's own side. It keeps the pipes to itself, so a task reads nothing and prints to stderr."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    tasks: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(incoming, tasks), daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            _send(_attempt(tasks.get()), outgoing)


def _listen(pipe: IO[bytes], tasks: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent dies. Its task may then go to another, so this copy must not go on."""
    try:
        while True:
            tasks.put(pickle.load(pipe))
    finally:
        os._exit(1)


def _attempt(task: bytes) -> tuple[bool, object]:
    """Whether it succeeded, then its answer or its error."""
    try:
        return True, pickle.loads(task)()
    except Exception as error:
        return False, error
