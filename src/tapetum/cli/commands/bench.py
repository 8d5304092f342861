"""`tapetum bench`."""

import json
from pathlib import Path
from typing import Annotated

from rich.console import Console
from typer import Argument, Option

from tapetum.cli.console import announcing_compilation, with_progress
from tapetum.cli.options import Weights, split_box
from tapetum.errors import InputError


def bench(
    source: Annotated[
        Path | None,
        Argument(metavar="SOURCE", help="A video or a folder of images.", show_default="the demo's flight"),
    ] = None,
    box: Annotated[str | None, Option(metavar="X,Y,W,H", help="A target in SOURCE's first frame.")] = None,
    tracker: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Time this one, beside CSRT. Repeat it for more.", show_default=False),
    ] = None,
    enhancer: Annotated[
        list[str] | None, Option(metavar="NAME", help="Time this one, or an ONNX file. Repeat it for more.")
    ] = None,
    weights: Weights = None,
    frames: Annotated[int, Option(min=1, max=1_000_000, metavar="N", help="The most frames to time.")] = 180,
    seconds: Annotated[float, Option(metavar="N", help="The most time that each may take.")] = 3,
    threads: Annotated[int, Option(min=1, max=256, metavar="N", help="Threads for each.")] = 1,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of the tables.")] = False,
) -> None:
    """Time the trackers and enhancers on this machine, stage by stage, beside OpenCV's trackers."""
    from tapetum.bench.contest import Contest, on_threads
    from tapetum.bench.display import shown
    from tapetum.bench.footage import demo_footage, own_footage
    from tapetum.bench.machine import this_machine

    if (source is None) != (box is None):
        raise InputError("give SOURCE and --box X,Y,W,H together, or neither to time the demo's flight")
    if not seconds > 0:
        raise InputError(f"--seconds is a number above 0, not {seconds:g}")
    with on_threads(threads), announcing_compilation():
        footage = own_footage(source, split_box(box or ""), frames) if source else demo_footage(frames)
        contest = Contest(footage, tracker or (), enhancer or (), weights)
        for _ in with_progress(contest.run(seconds), "timing", footage.length):
            pass
    machine = this_machine()
    summary = {"machine": machine._asdict(), "threads": threads, **contest.summary()}
    if as_json:
        print(json.dumps(summary, indent=2))
        return
    output = Console(markup=False, highlight=False, emoji=False)
    for part in (*machine.lines(), *shown(summary)):
        output.print(part, soft_wrap=isinstance(part, str))
