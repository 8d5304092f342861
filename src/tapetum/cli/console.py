"""Progress and messages. They go to standard error, which leaves standard output to the results."""

from collections.abc import Generator, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress

Item = TypeVar("Item")

# No markup: file names with brackets stay text.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    console.print(message)


def say_unfinished(path: Path) -> None:
    say(f"the frames so far are kept in {path}")


def with_progress(items: Iterable[Item], label: str, total: int | None) -> Generator[Item]:
    """The items, with a progress bar while they last if standard error is a terminal."""
    if not console.is_terminal:
        yield from items
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, total=total, description=escape(label))


def announcing_compilation() -> AbstractContextManager[None]:
    """Within this block, a first run says why it is slow to start."""
    from tapetum.jit import on_first_compilation

    return on_first_compilation(
        lambda: say("compiling for this processor; only the first run waits for this")
    )
