"""`tapetum batch`."""

from pathlib import Path
from typing import Annotated

import typer

from tapetum.cli import options
from tapetum.cli.console import say, with_progress
from tapetum.cli.executors import open_executor


def batch(
    table: Annotated[
        Path,
        typer.Argument(metavar="JOBS", help="A CSV with the columns source,x,y,w,h or source,keyframes."),
    ],
    results: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For the outputs.", show_default="beside JOBS, as JOBS-tracks"),
    ] = None,
    tracker: options.TrackerName = None,
    enhancer: options.EnhancerName = None,
    weights: options.Weights = None,
    backwards: options.Backwards = False,
    video: Annotated[bool, typer.Option("--video", help="Write a video of each track.")] = False,
    export: Annotated[
        list[str] | None, typer.Option(metavar="FORMAT", help=f"Write each track as {options.FORMATS} too.")
    ] = None,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    force: Annotated[
        bool, typer.Option("--force", help="Do every job again, and replace its files.")
    ] = False,
) -> None:
    """Track many videos. Run it again to go on from where it stopped."""
    from tapetum.batch import Batch, Settings, read_jobs
    from tapetum.tracks.exports import format_name

    formats = tuple(sorted({format_name(name) for name in export or ()}))
    sound, faults = read_jobs(table, Settings(tracker, enhancer, weights, backwards, video, formats), say)
    folder = results or table.with_name(f"{table.stem}-tracks")
    work = Batch(sound, folder, force=force)
    for fault in (*faults, *(f"{job.name}: {reason}" for job, reason in work.failures.items())):
        say(f"error: {fault}")
    count = len(work.waiting)
    say(f"{count} to do, {len(work.done)} already done")
    try:
        if count:
            with open_executor(scheduler, jobs, count, busy=count) as executor:
                for job in with_progress(work.run(executor), "tracking", count):
                    if job in work.failures:
                        say(f"error: {job.name}: {work.failures[job]}")
    except KeyboardInterrupt:
        for outputs in () if scheduler else work.waiting.values():  # a cluster's jobs run on
            outputs.clear_drafts()
        say(f"interrupted with {len(work.done)} done, in {folder}; the same command goes on from there")
        raise
    failed = len(faults) + len(work.failures)
    say(f"{len(work.done)} done, {failed} failed; the tracks are in {folder}")
    if failed:
        raise typer.Exit(1)
