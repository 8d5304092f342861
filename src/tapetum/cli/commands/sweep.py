"""`tapetum sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from tapetum.cli import evaluating
from tapetum.cli.console import say
from tapetum.cli.options import Force, Jobs, Scheduler
from tapetum.errors import InputError
from tapetum.files import check_outputs, replacing

_PLOT_SUFFIXES = (".pdf", ".png", ".svg")


def sweep(
    dataset: evaluating.DatasetArgument,
    results: evaluating.Results,
    tracker: Annotated[str, typer.Option(metavar="T[+E]", help="The tracker, as for `tapetum eval`.")],
    vary: Annotated[
        list[str],
        typer.Option(metavar="NAME=VALUES", help="Such as flow_rate=0.1,0.2 or flow_rate=0.1:0.4:0.05."),
    ],
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .pdf, .png or .svg.")] = None,
    sequences: evaluating.Sequences = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    starts: evaluating.Starts = 1,
    absent: evaluating.AbsentOption = "skip",
    as_json: evaluating.Json = False,
    force: Force = False,
) -> None:
    """Score a tracker at several values of its parameters, one parameter at a time."""
    from tapetum.evaluation import Absent, rank
    from tapetum.evaluation.entrants import Entrant
    from tapetum.evaluation.sweeps import Sweep

    base, sweeps = Entrant.parse(tracker), [Sweep.parse(text) for text in vary]
    data = evaluating.open_chosen(dataset, sequences)
    if plot:
        from tapetum.evaluation.report import plots, style

        if plot.suffix.lower() not in _PLOT_SUFFIXES:
            raise InputError(f"cannot write a plot to {plot}; end the name in {', '.join(_PLOT_SUFFIXES)}")
        check_outputs([plot], force=force)
    plan = evaluating.run_all(
        data, [each for one in sweeps for each in one.entrants(base)], results, jobs, scheduler, starts
    )
    ranking = rank(data, plan.folders.values(), Absent(absent), starts, plan.failures)
    evaluating.explain_unranked(ranking)
    if ranking.unranked:
        raise InputError("a sweep needs every run; the finished ones are kept")
    swept = [
        (one, [ranking.named(plan.folders[each.name].name) for each in one.entrants(base)]) for one in sweeps
    ]
    if as_json:
        evaluating.print_json(ranking)
    else:
        evaluating.print_tables(ranking, [one.table(standings) for one, standings in swept])
    if plot:
        with style.plot_style(), replacing(plot) as draft:
            figure = plots.sweeps(swept, f"{base.name} on {data.name}, {len(data.sequences)} seq.")
            draft.write_bytes(style.figure_bytes(figure, plot.suffix[1:].lower()))
        say(f"the plot is {plot}")
