"""A container's packets to pictures, noticing damage that FFmpeg would pass over in silence."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, cast

import av
from av.container import InputContainer
from av.stream import Disposition

from tapetum.errors import MediaError
from tapetum.media.ahead import THREADS

_FLAGGED_EARLY = 2  # packets before a break in a transport stream, since FFmpeg's parser lags behind


class DamageError(Exception):
    """The video is broken here. The reader, which knows the frame's number, words it for the user."""


def open_input(address: str, **settings: Any) -> InputContainer:
    """`av.open`, forgiving the tags that drones write, which are not UTF-8. From PyAV 19 it always does."""
    if int(av.__version__.partition(".")[0]) < 19:
        settings["metadata_errors"] = "replace"
    return cast(InputContainer, av.open(address, "r", **settings))


def open_container(path: Path) -> InputContainer:
    try:
        # An absolute path, or FFmpeg would take "12:30.mp4" for a URL.
        return open_input(str(path.absolute()))
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise MediaError(f"cannot read {path}: {error.strerror}") from None
        raise MediaError(
            f"{path} is not a video, or is too damaged to open (a recording that was cut off has no index)"
        ) from None


def video_stream(container: InputContainer, path: Path | str) -> av.VideoStream:
    """The largest picture stream that is not cover art."""
    streams = [
        stream
        for stream in container.streams.video
        if stream.codec_context and not stream.disposition & Disposition.attached_pic
    ]
    # FFmpeg will draw any .txt file as a terminal would.
    if not streams or container.format.name == "tty":
        raise MediaError(f"{path} holds no video that can be decoded")
    return max(streams, key=lambda stream: stream.codec_context.width * stream.codec_context.height)


def frame_interval(stream: av.VideoStream) -> float:
    # Either can be too high: an AVI's average counts empty frames, and the guess may be a clock's rate.
    return 1 / float(min(filter(None, (stream.average_rate, stream.guessed_rate)), default=25))


def decode(
    container: InputContainer, stream: av.VideoStream, keyframe: int | None = None, threaded: bool = True
) -> Generator[av.VideoFrame]:
    """Every whole picture in display order, from the start or a keyframe's timestamp, or a `DamageError`."""
    codec = stream.codec_context
    codec.thread_type = "AUTO"
    codec.thread_count = THREADS + 1 if threaded else 1
    if codec.codec.intra_only:
        # Motion JPEG flags no damage unless told to fail. H.264 flags it, and would fail on sound files too.
        codec.options = {"err_detect": "explode"}
    try:
        if keyframe is not None:
            container.seek(keyframe, stream=stream)
        for picture in _pictures(container, stream):
            if keyframe is not None and (picture.pts or 0) < keyframe:
                continue
            if picture.is_corrupt:
                raise DamageError("its picture data is damaged")
            yield picture
    except av.FFmpegError as error:
        raise DamageError(f"its data is damaged ({error.strerror})") from None


def _pictures(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    shown = None
    try:
        for packet in _packets(container, stream):
            for picture in stream.decode(packet):
                shown = picture.pts
                yield picture
    except DamageError:
        # The decoder still holds whole pictures. They count up to the first gap, where a lost one belongs.
        gap = 1.5 * frame_interval(stream) / float(stream.time_base or 1)
        for picture in stream.decode(None):
            if picture.pts is None or (not picture.key_frame if shown is None else picture.pts - shown > gap):
                break
            shown = picture.pts
            yield picture
        raise
    yield from stream.decode(None)


def _packets(container: InputContainer, stream: av.VideoStream) -> Iterator["av.Packet[Any]"]:
    """The stream's packets from its first keyframe on, or a `DamageError` if they stop too soon."""
    started, reached, last = False, 0.0, None
    doubted: list[av.Packet[Any]] = []
    for packet in container.demux():
        if not packet.size:
            continue
        if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
            reached = max(reached, float((stamp + (packet.duration or 0)) * packet.time_base))
        # A recording of a live stream may begin between keyframes, with nothing to show.
        if packet.stream is stream and (started := started or packet.is_keyframe):
            if doubted and packet.is_keyframe and (packet.dts or 0) < (doubted[0].dts or 0):
                # The clock starts again. Where transport streams were joined, FFmpeg sees a hole.
                yield from doubted
                doubted = []
            last = packet
            if not (doubted or packet.is_corrupt):
                yield packet
            elif len(doubted) < _FLAGGED_EARLY:
                doubted.append(packet)
            else:
                break
    if doubted:
        raise DamageError("the file is cut short or has a hole")
    if last is not None and _ends_early(container, stream, last, reached):
        raise DamageError("the file is cut short")


def _ends_early(
    container: InputContainer, stream: av.VideoStream, last: "av.Packet[Any]", reached: float
) -> bool:
    """Whether the header promises more than the `last` video packet, or the time that any stream reached."""
    match container.format.name.partition(",")[0]:
        case "mov":
            return len(stream.index_entries) > 0 and stream.index_entries[-1].pos > (last.pos or 0)
        case "avi":
            return (stream.frames - (last.dts or 0)) * float(last.time_base) > 2.5 * frame_interval(stream)
        case "matroska" if container.duration:
            return container.duration / av.time_base - reached > 1.5 * frame_interval(stream)
    return False  # a transport stream or a raw one has no header to compare with
