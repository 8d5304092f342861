"""What the formats need to know besides the points."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from tapetum.box import Box
from tapetum.tracks.targets import checked_label
from tapetum.tracks.track import Track, TrackRow

Files = Iterator[tuple[str, bytes | Iterable[str]]]
"""Each file's name within a folder, and its content: whole, or as pieces of text."""

UNLABELLED = "object"


@dataclass(frozen=True)
class Footage:
    name: str
    size: tuple[int, int]
    count_frames: Callable[[], int] = lambda: 0
    """Gives 0 if the length is unknown. It may have to read the whole video."""
    image_names: Sequence[str] = ()
    """Each frame's file, if the source is a folder."""
    jpegs: Callable[[range], Iterator[tuple[int, bytes]]] | None = None
    """Gives frames with their numbers, for a format that can hold them."""

    def image_name(self, frame: int) -> str:
        return self.image_names[frame] if self.image_names else f"frame_{frame:06d}.jpg"

    def visible(self, rows: Iterable[TrackRow]) -> Iterator[TrackRow]:
        """The rows whose box is in the frame, each with the part of it that is."""
        width, height = self.size
        for frame, target, time, confidence, x, y, w, h in rows:
            if x < 0 or y < 0 or x + w > width or y + h > height:
                x, y, w, h = Box(x, y, w, h).intersection(Box(0, 0, width, height))
            if w and h:
                yield frame, target, time, confidence, x, y, w, h


def classes(track: Track) -> tuple[list[str], dict[int, int]]:
    """The distinct labels, and each target's place among them."""
    labels = {target: checked_label(track.labels.get(target, "")) or UNLABELLED for target in track.targets}
    names = list(dict.fromkeys(labels.values()))
    return names, {target: names.index(label) for target, label in labels.items()}
