"""Running the jobs that are not done yet."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from pathlib import Path

from tapetum.batch.jobs import Job
from tapetum.batch.outputs import RECORDS, Outputs
from tapetum.errors import TapetumError, reason_of
from tapetum.evaluation.process import worded_for_users
from tapetum.evaluation.records import check_results_folder
from tapetum.evaluation.workers import as_they_end


class Batch:
    """Sorts the jobs into those that are `done`, those `waiting`, and `failures`, which `run` adds to."""

    def __init__(self, jobs: Iterable[Job], folder: Path, *, force: bool = False) -> None:
        check_results_folder(folder)
        (folder / RECORDS).mkdir(parents=True, exist_ok=True)
        self.done: list[Job] = []
        self.waiting: dict[Job, Outputs] = {}
        self.failures: dict[Job, str] = {}
        for job in jobs:
            try:
                if (outputs := Outputs(job, folder, force=force)).is_done():
                    self.done.append(job)
                else:
                    outputs.check()
                    self.waiting[job] = outputs
            except (TapetumError, OSError) as error:
                self.failures[job] = reason_of(error)

    def run(self, executor: Executor) -> Iterator[Job]:
        """Each waiting job as it ends. One that fails does not stop the others."""
        # The largest go first, so that no worker is left alone with one at the end.
        jobs = sorted(self.waiting, key=lambda job: -job.source.stat().st_size)
        pending = {executor.submit(_work, job, self.waiting[job]): job for job in jobs}
        for job, future in as_they_end(pending):
            if error := future.exception():
                self.failures[job] = str(error)
            else:
                self.done.append(job)
            del self.waiting[job]
            yield job


def _work(job: Job, outputs: Outputs) -> None:
    with worded_for_users():
        from tapetum.batch.work import do_job  # only a worker needs the trackers

        try:
            with outputs.claimed():
                do_job(job, outputs)
        except OSError as error:
            raise TapetumError(reason_of(error)) from None
