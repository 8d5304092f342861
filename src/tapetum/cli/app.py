"""The `tapetum` command: gathers the subcommands and turns errors into messages."""

import atexit
import gc
import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from tapetum.cli.commands import (
    batch,
    bench,
    degrade,
    demo,
    enhance,
    eval,
    export,
    frame,
    render,
    sweep,
    track,
    train,
    ui,
)
from tapetum.cli.passwords import DiscreetGroup, without_passwords
from tapetum.errors import TapetumError, reason_of

app = typer.Typer(
    cls=DiscreetGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
app.command()(demo.demo)
app.command()(frame.frame)
app.command()(track.track)
app.command()(export.export)
app.command()(render.render)
app.command()(batch.batch)
app.command()(ui.ui)
app.command()(enhance.enhance)
app.command("eval")(eval.evaluate)
app.command()(sweep.sweep)
app.command()(degrade.degrade)
app.command()(bench.bench)
_train = typer.Typer(help="Train a network on your own data.", no_args_is_help=True)
_train.command()(train.sct)
_train.command()(train.tracker)
app.add_typer(_train, name="train")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tapetum {version('tapetum')}")
        raise typer.Exit


@app.callback()
def _tapetum(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Follow one object through dark, blurred or shaken drone video."""


def main() -> None:
    atexit.register(gc.freeze)  # or Python spends a quarter of a short run taking Numba's objects apart
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as our files are, also when redirected on Windows
    try:
        try:
            app()
        finally:
            _flush_output()
    except (TapetumError, OSError) as error:
        sys.exit(f"error: {without_passwords(reason_of(error))}")
    except MemoryError:
        sys.exit("error: there is not enough memory for this")


def _flush_output() -> None:
    try:
        print(end="", flush=True)
    except OSError as error:
        sys.stdout, error.filename = None, "standard output"  # or Python would try again as it exits
        raise
