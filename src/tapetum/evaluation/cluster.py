"""A Dask cluster behind the same `Executor` interface as local processes."""

import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import Any

from tapetum.errors import InputError, TapetumError, require_extra
from tapetum.evaluation.process import Worker, packed
from tapetum.evaluation.workers import Answer

_CONNECTING = 10  # seconds


class Cluster(Executor):
    """Each task runs in a new process on a worker, in the caller's working folder, which workers must share.

    So relative paths hold, a user's edited tracker is loaded afresh, and a crash costs the cluster no worker.
    """

    def __init__(self, address: str) -> None:
        require_extra("cluster", "distributed")
        from distributed import Client

        try:
            self._client: Any = Client(address, timeout=_CONNECTING, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._unfinished: set[Any] = set()  # Dask cancels a task whose future nobody holds

    @property
    def slots(self) -> int:
        """How many tasks can run at once, for now."""
        return sum(self._client.nthreads().values())

    def submit(self, fn: Callable[..., Answer], /, *args: Any, **kwargs: Any) -> Future[Answer]:
        future: Future[Answer] = Future()

        def settle(remote: Any) -> None:
            try:
                succeeded, answer = remote.result()
            except Exception as error:
                reason = str(error).strip().partition("\n")[0] or type(error).__name__
                succeeded, answer = False, TapetumError(f"the cluster could not run it: {reason}")
            self._unfinished.discard(remote)
            (future.set_result if succeeded else future.set_exception)(answer)

        remote = self._client.submit(
            _in_new_process, packed(fn, *args, **kwargs), str(Path.cwd()), pure=False
        )
        self._unfinished.add(remote)
        remote.add_done_callback(settle)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Tasks that have not started are dropped."""
        self._client.close()


def _in_new_process(task: bytes, folder: str) -> tuple[bool, object]:
    """Whether it succeeded, then its answer or its error, which Dask would otherwise log as its own."""
    if not Path(folder).is_dir():
        return False, InputError(f"a worker has no folder {folder}; all must see the same files")
    worker = Worker(sys.path, folder)
    try:
        return True, worker.call(task)
    except Exception as error:
        return False, error
    finally:
        worker.stop()
