"""Running trackers over a data set: only what is missing or out of date, on any `Executor`."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

import numpy as np

from tapetum.box import Box
from tapetum.errors import InputError, TapetumError, reason_of
from tapetum.evaluation.datasets import Dataset, Sequence
from tapetum.evaluation.entrants import Entrant
from tapetum.evaluation.fingerprints import digest_footage
from tapetum.evaluation.metrics import Values
from tapetum.evaluation.process import worded_for_users
from tapetum.evaluation.records import check_results_folder
from tapetum.evaluation.results import Record, ResultFolder, run_name
from tapetum.evaluation.workers import as_they_end
from tapetum.tracks.box_files import Boxes


@dataclass(frozen=True)
class Run:
    entrant: Entrant
    sequence: Sequence
    row: int
    folder: ResultFolder
    record: Record

    @property
    def name(self) -> str:
        return run_name(self.sequence, self.row)


@dataclass
class Plan:
    """The runs that a benchmark still needs."""

    folders: dict[str, ResultFolder] = field(default_factory=dict)
    """By the entrant's name."""
    runs: list[Run] = field(default_factory=list)
    reused: int = 0
    outdated: int = 0
    failures: list[tuple[ResultFolder, str]] = field(default_factory=list)
    """Each with a message that names the sequence and the cause. `execute` adds to them."""

    def execute(self, executor: Executor) -> Iterator[Run]:
        """Track and store each run, yielding it as it ends. One that fails does not stop the others."""
        # The longest go first, so that no worker is left alone with a long one at the end.
        runs = sorted(self.runs, key=lambda run: run.row - len(run.sequence.truth))
        pending = {executor.submit(track_sequence, run.entrant, run.sequence, run.row): run for run in runs}
        for run, future in as_they_end(pending):
            try:
                run.folder.save(run.name, *future.result(), run.record)
            except TapetumError as error:
                self.failures.append((run.folder, f"{run.name}: {error}"))
            yield run


def plan_runs(
    dataset: Dataset, entrants: Iterable[Entrant], results: Path, executor: Executor, starts: int = 1
) -> Plan:
    """Check that each tracker can be built, and find which of its results in `results` still hold."""
    if not any(sequence.footage for sequence in dataset.sequences):
        raise InputError(f"{dataset.name} has ground truth but no frames, so it can only be scored")
    check_results_folder(results)
    by_name = {entrant.name: entrant for entrant in entrants}
    # Workers build the trackers, so that a user's code can neither print into nor crash the command.
    describing = {name: executor.submit(_describe, entrant) for name, entrant in by_name.items()}
    footage, faults = _digest_each(dataset)
    settings = {name: future.result() for name, future in describing.items()}
    plan = Plan({name: ResultFolder.claim(results, name) for name in by_name})
    for name, folder in plan.folders.items():
        plan.failures += ((folder, fault) for fault in faults)
        for sequence, frames in footage.items():
            try:
                for row in sequence.start_rows(starts):
                    record = Record(settings[name], frames, sequence.start(row))
                    _add(plan, Run(by_name[name], sequence, row, folder, record))
            except InputError as error:
                plan.failures.append((folder, f"{sequence.name}: {error}"))
    return plan


def _digest_each(dataset: Dataset) -> tuple[dict[Sequence, str], list[str]]:
    """Each sequence's frames, and a message for each whose frames cannot be read."""
    digests, faults = {}, []
    for sequence in dataset.sequences:
        try:
            digests[sequence] = digest_footage(sequence.files())
        except (TapetumError, OSError) as error:
            faults.append(f"{sequence.name}: {reason_of(error)}")
    return digests, faults


def _add(plan: Plan, run: Run) -> None:
    stored = run.folder.replaceable(run.name)
    if stored and replace(stored, boxes="") == run.record:
        plan.reused += 1
    else:
        plan.outdated += stored is not None
        plan.runs.append(run)


def warm_up() -> None:
    """A task for a worker that has none yet, so that it does not import the trackers while others track."""
    import_module("tapetum.media")
    import_module("tapetum.trackers")


def _describe(entrant: Entrant) -> dict[str, object]:
    with worded_for_users(f"cannot build {entrant.name}: "):
        return entrant.describe()


def track_sequence(entrant: Entrant, sequence: Sequence, row: int) -> tuple[Boxes, Values]:
    """The boxes and the tracker's seconds for each frame from `row` on. It starts on the first true box."""
    boxes, seconds = np.full_like(sequence.truth[row:], np.nan), np.zeros(len(sequence.truth) - row)
    first = int(sequence.start(row)[0])
    with worded_for_users():
        source, offset = sequence.open()
        # Decoding alongside would take a second core, and disturb the timing when there is none free.
        with closing(
            source.frames(offset + first, offset + len(sequence.truth) - 1, threaded=False)
        ) as frames:
            for place, frame in enumerate(frames, first - row):
                began = time.perf_counter()
                box: Box | None
                if place == first - row:
                    box = Box(*sequence.truth[first].tolist())
                    step = entrant.start(frame.image, box)
                else:
                    box = step(frame.image, frame.time)
                seconds[place] = time.perf_counter() - began
                if box is not None:
                    boxes[place] = box
    if place + 1 != len(boxes):
        raise InputError(
            f"{source.path} ends after frame {offset + row + place}, before its ground truth does"
        )
    return boxes, seconds
