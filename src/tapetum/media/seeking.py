"""Numbering frames without decoding them, in files whose every packet is one frame at its true time."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any, NamedTuple

import av

from tapetum.media.decoding import open_container, video_stream
from tapetum.media.frames import Mark

_REORDER_DEPTH = 32  # packets: no frame is shown further than this from its place in the file

Packets = Iterator["av.Packet[Any]"]


class EntryPoint(NamedTuple):
    """A keyframe, where decoding can begin."""

    frame: int
    stamp: int


class FrameIndex(ABC):
    def __init__(self, path: Path, first_stamp: int, seconds: Callable[[int], float]) -> None:
        self._path, self._first_stamp, self._seconds = path, first_stamp, seconds

    @abstractmethod
    def count(self) -> int: ...

    def entry_before(self, mark: Mark) -> EntryPoint | None:
        """The last one that is not past `mark`."""
        return next(
            (at for at in self._latest_first(mark) if not mark.is_before(at.frame, self._seconds(at.stamp))),
            None,
        )

    @abstractmethod
    def _latest_first(self, mark: Mark) -> Iterator[EntryPoint]:
        """The entry points from about `mark` back to the start."""

    @contextmanager
    def _packets(self, seek_to: int | None = None) -> Iterator[Packets]:
        def read() -> Packets:
            with suppress(av.FFmpegError):  # decoding will name the damage
                stream = video_stream(container, self._path)
                if seek_to is not None:
                    container.seek(seek_to, stream=stream)
                yield from (packet for packet in container.demux(stream) if packet.size)

        with open_container(self._path) as container:
            yield read()

    def _shown_at(self, packet: "av.Packet[Any]") -> int | None:
        hidden = packet.pts is None or packet.pts < self._first_stamp or packet.is_discard
        return None if hidden else packet.pts


class ScannedIndex(FrameIndex):
    """Reads every packet as far as it is asked about."""

    _scanned: tuple[Mark | None, list[int], list[int]] = Mark(-1), [], []

    def count(self) -> int:
        return len(self._scan(None)[0])

    def _latest_first(self, mark: Mark) -> Iterator[EntryPoint]:
        stamps, keyframes = self._scan(mark)
        if len(set(stamps)) == len(stamps):
            yield from (EntryPoint(bisect_left(stamps, stamp), stamp) for stamp in reversed(keyframes))

    def _scan(self, until: Mark | None) -> tuple[list[int], list[int]]:
        """The sorted timestamps of the frames, and of the keyframes, to a little past `until`."""
        reach, stamps, keyframes = self._scanned
        if reach is None or (until and until.is_time == reach.is_time and until.value <= reach.value):
            return stamps, keyframes
        stamps, keyframes, beyond = [], [], 0
        with self._packets() as packets:
            for packet in packets:
                if (stamp := self._shown_at(packet)) is None:
                    continue
                stamps.append(stamp)
                if packet.is_keyframe:
                    keyframes.append(stamp)
                beyond += bool(until and until.is_before(len(stamps), self._seconds(stamp)))
                if beyond > _REORDER_DEPTH:
                    break
        stamps.sort()
        self._scanned = until if beyond > _REORDER_DEPTH else None, stamps, keyframes
        return stamps, keyframes


class _Row(NamedTuple):
    shown_before: int
    decoded_at: int
    position: int


class TableIndex(FrameIndex):
    """Goes by the table of packets in an MP4's header, so a far seek reads next to nothing."""

    @staticmethod
    def serves(stream: av.VideoStream, path: Path) -> bool:
        """Not if the file comes in fragments, or has been cut short."""
        table = stream.index_entries
        return 0 < len(table) <= stream.frames and table[-1].pos + table[-1].size <= path.stat().st_size

    def count(self) -> int:
        return self._table[0]

    def _latest_first(self, mark: Mark) -> Iterator[EntryPoint]:
        # The table has the order and times of decoding, which are never later than those of showing.
        for row in reversed(self._table[1]):
            if mark.is_before(row.shown_before, self._seconds(row.decoded_at)):
                continue
            with self._packets(max(row.decoded_at, self._first_stamp)) as packets:
                onward = dropwhile(lambda packet: (packet.pos or 0) < row.position, packets)  # noqa: B023
                near = list(islice(onward, _REORDER_DEPTH))
            if near and near[0].pos == row.position and (stamp := self._shown_at(near[0])) is not None:
                # In an open group of pictures, some that follow the keyframe are shown before it.
                leading = sum(at is not None and at < stamp for at in map(self._shown_at, near))
                yield EntryPoint(row.shown_before + leading, stamp)

    @cached_property
    def _table(self) -> tuple[int, list[_Row]]:
        """The number of frames, and a row for each keyframe."""
        with self._packets() as packets:
            # A file that begins in an open group has frames that cannot be decoded, which its table lists.
            listed = islice((packet for packet in packets if not packet.is_discard), _REORDER_DEPTH)
            undecodable = {packet.pos for packet in listed if self._shown_at(packet) is None}
        count, rows = 0, []
        with open_container(self._path) as container:
            for entry in video_stream(container, self._path).index_entries:
                if entry.size and not entry.is_discard and entry.pos not in undecodable:
                    if entry.is_keyframe:
                        rows.append(_Row(count, entry.timestamp, entry.pos))
                    count += 1
        return count, rows
