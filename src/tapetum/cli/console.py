"""Progress and messages. They go to standard error, which leaves standard output to the results."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

Item = TypeVar("Item")

# No markup: file names with brackets stay text.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    console.print(message)


def with_progress(items: Iterable[Item], label: str, total: int | None) -> Iterator[Item]:
    """The items, with a progress bar while they last if standard error is a terminal."""
    if not console.is_terminal:
        yield from items
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, total=total, description=label)
