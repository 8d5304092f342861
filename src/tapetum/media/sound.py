"""A video's sound, carried over into a new video."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer

from tapetum.media.decoding import open_container
from tapetum.media.video import VideoFile

_PLAYS_IN_BROWSERS = {"aac", "flac", "mp3", "opus"}


class Sound:
    """The first sound track, if there is one: copied where browsers play it, and otherwise made AAC."""

    def __init__(self, path: Path, output: OutputContainer, start: float) -> None:
        """`start` is the time in the source, in seconds, at which the new video begins."""
        self._origin = VideoFile(path).origin + Fraction(start)
        self._input, self._output = open_container(path), output
        self._packets: Iterator[av.Packet[Any]] = iter(())
        self._reached = float("-inf")
        if source := next((stream for stream in self._input.streams.audio if stream.codec_context), None):
            if source.codec_context.codec.canonical_name in _PLAYS_IN_BROWSERS:
                self._packets = self._copied(source, output.add_stream_from_template(source))
            else:
                layout = "mono" if source.codec_context.channels == 1 else "stereo"
                self._packets = self._encoded(source, output.add_stream("aac", 48_000, layout=layout))

    def write_until(self, time: float) -> None:
        """Write the sound up to this time in the new video, so that the two stay interleaved."""
        while self._reached < time and (packet := next(self._packets, None)) is not None:
            self._reached = float(((packet.pts or 0) + (packet.duration or 0)) * packet.time_base)
            self._output.mux(packet)

    def close(self) -> None:
        self._input.close()

    def _copied(self, source: av.AudioStream, target: av.AudioStream) -> Iterator["av.Packet[Any]"]:
        for packet in self._input.demux(source):
            if packet.pts is not None:
                packet.pts = packet.dts = packet.pts - round(self._origin / packet.time_base)
                # One packet before the start stays: the decoder needs it to prime itself.
                if packet.pts + (packet.duration or 0) >= 0:
                    packet.stream = target
                    yield packet

    def _encoded(self, source: av.AudioStream, target: av.AudioStream) -> Iterator["av.Packet[Any]"]:
        for samples in self._input.decode(source):
            if samples.pts is not None and samples.time_base:
                samples.pts -= round(self._origin / samples.time_base)
                if samples.pts >= 0:
                    yield from target.encode(samples)
        yield from target.encode(None)
