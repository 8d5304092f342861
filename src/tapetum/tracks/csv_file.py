"""The track file: a CSV with one row for each frame and target."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from tapetum.files import write_text
from tapetum.tracks.cells import format_row, to_cell
from tapetum.tracks.table import Row, read_table
from tapetum.tracks.targets import Labels, box_in, checked_label, target_in
from tapetum.tracks.track import NO_BOX, Step, Track, TrackRow

_COLUMNS = ("frame", "time", "id", "x", "y", "w", "h", "confidence", "state")
_TRACKING = "%d,%.6f,%d,%.2f,%.2f,%.2f,%.2f,%.3f,tracking%s"
_LOST = "%d,%.6f,%d,,,,,%.3f,lost%s"


class CsvRows:
    """The file's text, a frame at a time. It has a last column `label` only if a target has one."""

    def __init__(self, labels: Labels) -> None:
        cells = {target: to_cell(checked_label(label)) for target, label in labels.items() if label}
        self._endings = {target: format_row(["", cell]) for target, cell in cells.items()}
        self._unlabelled = ",\n" if cells else "\n"
        self.header = format_row([*_COLUMNS, "label"] if cells else _COLUMNS)

    def __call__(self, step: Step) -> str:
        return "".join(self.lines(step.rows()))

    def lines(self, rows: Iterable[TrackRow]) -> Iterator[str]:
        for frame, target, time, confidence, x, y, w, h in rows:
            ending = self._endings.get(target, self._unlabelled)
            if w:
                yield _TRACKING % (frame, time, target, x, y, w, h, confidence, ending)
            else:
                yield _LOST % (frame, time, target, confidence, ending)


def write_track(path: str | Path, track: Track) -> None:
    """Replace the file in one step."""
    text = CsvRows(track.labels)
    write_text(Path(path), chain([text.header], text.lines(track.rows())))


def read_track(path: str | Path) -> Track:
    """A track file, whose rows may be in any order."""
    track = Track()
    labels: dict[int, str] = {}

    def rows() -> Iterator[TrackRow]:
        latest: dict[int, int] = {}
        for row in read_table(Path(path), _COLUMNS, ["label"]):
            values = _values_in(row, labels)
            frame, target = values[:2]
            if frame > latest.get(target, -1):
                latest[target] = frame
            elif any(other != values for other in track.rows(target, frame, frame + 1)):
                raise row.error(f"target {target} already has another row for frame {frame}")
            yield values

    track.add_rows(rows())
    track.labels = {target: label for target, label in labels.items() if label}
    return track


def _values_in(row: Row, labels: dict[int, str]) -> TrackRow:
    frame, target, box = row.count("frame"), target_in(row, labels), box_in(row)
    if not 0 <= (confidence := row.number("confidence")) <= 1:
        raise row.error(f"confidence must be from 0 to 1, but is {confidence:g}")
    having, expected = ("with", "tracking") if box else ("without", "lost")
    if (state := row.cells.get("state", "")).lower() != expected:
        raise row.error(f"a row {having} a box has the state {expected!r}, not {state[:40]!r}")
    return frame, target, row.number("time"), confidence, *(box or NO_BOX)
