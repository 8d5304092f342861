"""Ctrl-C that stops between frames, so that every output ends whole."""

import signal
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from threading import Event
from typing import Any, TypeVar

import typer

from tapetum.cli.console import announcing_compilation, say, with_progress

Item = TypeVar("Item")

INTERRUPTED = 130


@contextmanager
def stop_requests() -> Iterator[Event]:
    """An event that Ctrl-C or a polite kill sets. A second one interrupts at once."""
    requested = Event()

    def request(*_: object) -> None:
        if requested.is_set():
            raise KeyboardInterrupt
        requested.set()

    before = {number: signal.signal(number, request) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield requested
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def until(stop: Event, items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        if stop.is_set():
            return


def work_through(steps: Generator[Any], label: str, total: int | None) -> int:
    """Take all the steps under a progress bar, and count them. Ctrl-C ends the command between two."""
    with stop_requests() as stop, announcing_compilation(), closing(steps):
        done = sum(1 for _ in with_progress(until(stop, steps), label, total))
    if stop.is_set():
        say(f"interrupted after {done}" + (f" of {total}" if total else ""))
        raise typer.Exit(INTERRUPTED)
    return done
