"""`tapetum eval`."""

from pathlib import Path
from typing import Annotated

import typer

from tapetum.cli import evaluating
from tapetum.cli.console import say
from tapetum.cli.options import Force, Jobs, Scheduler, Weights
from tapetum.errors import InputError


def evaluate(
    dataset: evaluating.DatasetArgument,
    results: evaluating.Results,
    tracker: Annotated[
        list[str] | None,
        typer.Option(
            metavar="T[+E]", help="Run this first: sdm, sdm+sct, sdm,flow_rate=0.3, module:factory."
        ),
    ] = None,
    weights: Weights = None,
    sequences: evaluating.Sequences = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    starts: evaluating.Starts = 1,
    absent: evaluating.AbsentOption = "skip",
    baseline: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Measure gains on this tracker.", show_default="the best"),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a page, plots and tables.")
    ] = None,
    show: Annotated[
        list[str] | None, typer.Option(metavar="SEQUENCE", help="Show this one up close in the report.")
    ] = None,
    as_json: evaluating.Json = False,
    force: Force = False,
) -> None:
    """Run trackers on a data set, then rank every tracker in the results folder."""
    from tapetum.evaluation import Absent, rank
    from tapetum.evaluation.tables import overall_table

    data = evaluating.open_chosen(dataset, sequences)
    if report:
        from tapetum.evaluation.report.page import check_report_folder, write_report

        check_report_folder(report, force=force)
        data.places(show or ())
    elif show:
        raise InputError("--show chooses sequences for a report; add --report DIR")
    failures = []
    if tracker:
        from tapetum.evaluation.entrants import Entrant

        entrants = Entrant.parse_all(tracker, weights)
        failures = evaluating.run_all(data, entrants, results, jobs, scheduler, starts).failures
    ranking = rank(data, results, Absent(absent), starts, failures)
    sound = evaluating.explain_unranked(ranking)
    if as_json:
        evaluating.print_json(ranking, baseline)
    elif ranking.standings:
        evaluating.print_tables(ranking, [overall_table(ranking, ranking.named(baseline))])
    if not ranking.standings:
        raise InputError(f"no tracker has a {results}/<tracker>/<sequence>.txt for every sequence")
    if report:
        page = write_report(ranking, report, baseline=baseline, show=show or (), force=force)
        say(f"the report is {page}")
    if not sound:
        raise typer.Exit(1)
