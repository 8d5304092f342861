"""The options and steps that the commands for data sets share."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tapetum.cli.console import say, with_progress
from tapetum.cli.executors import open_executor
from tapetum.files import naming_errors

if TYPE_CHECKING:
    from collections.abc import Iterable

    from tapetum.evaluation import Dataset, Ranking
    from tapetum.evaluation.entrants import Entrant
    from tapetum.evaluation.runs import Plan
    from tapetum.evaluation.tables import Table

DatasetArgument = Annotated[
    Path, typer.Argument(metavar="DATASET", help="A benchmark's folder, or videos with a .txt beside each.")
]
Results = Annotated[Path, typer.Option(metavar="DIR", help="Holds <tracker>/<sequence>.txt.")]
Sequences = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAMES", help="Only these: names or patterns with commas, a file of names, or otb2013."
    ),
]
Starts = Annotated[int, typer.Option(min=1, max=100, metavar="N", help="Start frames in each sequence.")]
AbsentOption = Annotated[
    Literal["skip", "count"],
    typer.Option(help="Frames without the target: skip as got10k does, or count as pysot does."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON in place of the table.")]

_FAULTS_SHOWN = 20


def open_chosen(dataset: Path, sequences: list[str] | None) -> Dataset:
    from tapetum.evaluation import open_dataset

    return open_dataset(dataset, [name for names in sequences or () for name in names.split(",") if name])


def run_all(
    dataset: Dataset, entrants: list[Entrant], results: Path, jobs: int, scheduler: str | None, starts: int
) -> Plan:
    from tapetum.evaluation.runs import plan_runs

    most = len(entrants) * len(dataset.sequences) * starts
    with open_executor(scheduler, jobs, most, busy=len(entrants)) as executor:
        plan = plan_runs(dataset, entrants, results, executor, starts)
        for name, folder in plan.folders.items():
            if folder.name != name:
                say(f"another tracker has the folder for {name}, so ours is {folder.path}")
        outdated = f" ({plan.outdated} in place of results from other code, settings or frames)"
        say(f"{len(plan.runs)} runs to do{outdated if plan.outdated else ''}, {plan.reused} already done")
        try:
            for _ in with_progress(plan.execute(executor), "tracking", len(plan.runs)):
                pass
        except KeyboardInterrupt:
            say(f"interrupted; the finished runs are in {results}, and the same command goes on from them")
            raise
    return plan


def explain_unranked(ranking: Ranking) -> bool:
    """Say why each tracker is left out. False if that is for a failed run or a bad file."""
    for tracker in ranking.unranked:
        say(f"{tracker.name} is not ranked:")
        for reason in tracker.reasons[:_FAULTS_SHOWN]:
            say(f"  {reason}")
        if len(tracker.reasons) > _FAULTS_SHOWN:
            say(f"  and {len(tracker.reasons) - _FAULTS_SHOWN} more")
    return not any(tracker.faults for tracker in ranking.unranked)


def print_tables(ranking: Ranking, tables: Iterable[Table]) -> None:
    say(f"{ranking.dataset.name}: {ranking.method}. Brackets hold 95% intervals.")
    _print("".join(f"{table.to_text()}\n" for table in tables))


def print_json(ranking: Ranking, baseline: str | None = None) -> None:
    _print(json.dumps(ranking.summary(baseline), indent=2) + "\n")


def _print(text: str) -> None:
    """In one piece, so that `| head` cannot end the command before it has written its report or plot."""
    with naming_errors("standard output"):
        print(text, end="", flush=True)
