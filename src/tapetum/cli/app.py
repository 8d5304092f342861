"""The `tapetum` command: gathers the subcommands and turns errors into messages."""

import importlib
import pkgutil
import sys

import typer

from tapetum.cli import commands
from tapetum.errors import TapetumError

app = typer.Typer(
    help="Follow one object through dark, blurred or shaken drone video.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.callback()(lambda: None)
for module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{module.name}").register(app)


def main() -> None:
    try:
        app()
    except (TapetumError, OSError) as error:
        sys.exit(f"error: {error}")
