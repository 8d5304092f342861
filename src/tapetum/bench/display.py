"""A contest's summary, for people."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from rich import box
from rich.console import RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from tapetum.bench.timing import PATCH

Entry = dict[str, Any]

_BAR = 16
_TRACKER_COLUMNS: dict[str, Callable[[Entry], str]] = {
    "vs CSRT": lambda entry: f"{entry['times_csrt']:.{1 if entry['times_csrt'] >= 1 else 2}f}x",
    "tracking": lambda entry: f"{entry['tracking']:.0%}",
}
_ENHANCER_COLUMNS: dict[str, Callable[[Entry], str]] = {
    "ms on {}x{}".format(*PATCH): lambda entry: f"{entry['patch_ms']:.2f}"
}


def shown(summary: dict[str, Any]) -> Iterator[RenderableType]:
    footage, threads = summary["footage"], summary["threads"]
    yield (
        f"Mean time a frame of {footage['name']}, {footage['width']}x{footage['height']}, "
        f"on {threads} {'thread' if threads == 1 else 'threads'}"
    )
    if trackers := summary["trackers"]:
        columns = dict(_TRACKER_COLUMNS)
        if trackers[0]["times_csrt"] is None:
            del columns["vs CSRT"]
        yield from ("", _table("tracker", trackers, columns))
    if enhancers := summary["enhancers"]:
        yield from ("", _table("enhancer", enhancers, _ENHANCER_COLUMNS))
    if summary["skipped"]:
        yield from ("", Text("Skipped", "bold"))
        by_reason = defaultdict(list)
        for name, reason in summary["skipped"].items():
            by_reason[reason].append(name)
        yield from (f"  {', '.join(names)}: {reason}" for reason, names in by_reason.items())


def _table(kind: str, entries: list[Entry], columns: dict[str, Callable[[Entry], str]]) -> Table:
    """A row for each entry, with its stages beneath it."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(kind, overflow="fold")
    table.add_column("ms", justify="right")
    table.add_column("share", justify="right")
    table.add_column(width=_BAR)
    for heading in (*columns, "frames"):
        table.add_column(heading, justify="right")
    for entry in entries:
        cells = (cell(entry) for cell in columns.values())
        table.add_row(entry["name"], f"{entry['ms']:.2f}", "", "", *cells, str(entry["frames"]), style="bold")
        for stage, ms in entry["stages"].items():
            bar = ProgressBar(entry["ms"], ms, _BAR, complete_style="cyan")
            table.add_row(f"  {stage}", f"{ms:.2f}", f"{ms / entry['ms']:.0%}", bar)
    return table
