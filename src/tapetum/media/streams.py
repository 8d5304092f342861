"""One connection to a network stream or a camera."""

import re
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from threading import Event
from time import monotonic

import av
import cv2

from tapetum.errors import InputError, MediaError
from tapetum.frame import to_bgr8
from tapetum.media.decoding import open_input, video_stream

SCHEMES = ("rtsp", "rtsps", "udp", "rtp", "tcp", "srt", "rtmp", "rtmps", "http", "https")

_URL = re.compile(r"([a-z][a-z\d+]+):/", re.IGNORECASE)
_HOST = re.compile(r"[a-z\d+]+://(?:[^/?#]*@)?((?:[\w.-]*|\[[\da-f:.]+\])(?::\d{1,5})?)(?:[/?][^@]*)?", re.I)
_CAMERA = re.compile(r"camera:(\d{1,3})|/dev/(?:video\d+|v4l/.+)")
_OPENING, _STALLED = 5.0, 2.0  # seconds after which a silent connection is given up for a new one
_BLIND = 10.0  # and likewise one whose data give no picture, as while it waits for a keyframe
# FFmpeg would study a new stream for five seconds, and hold packets back to guess their times.
_LOW_DELAY = {"analyzeduration": "100000", "fpsprobesize": "0", "fflags": "-genpts"}
_OPTIONS = {
    # TCP loses no packets, so a weak link gives late frames and not smeared ones.
    "rtsp": {"rtsp_flags": "prefer_tcp", "allowed_media_types": "video", "timeout": f"{_STALLED * 1e6:.0f}"},
    "udp": {"overrun_nonfatal": "1", "buffer_size": str(1 << 22)},
    "sdp": {"protocol_whitelist": "file,udp,rtp", "buffer_size": str(1 << 22)},
}


class RefusedError(MediaError):
    """The source has answered in a way that asking again will not change."""


def is_live(source: str | Path) -> bool:
    text = str(source)
    return bool(_URL.match(text) or _CAMERA.fullmatch(text)) or text.lower().endswith(".sdp")


def public_name(address: str) -> str:
    """The address down to its host and port. Cameras take passwords in the path and the query too."""
    if not (url := _URL.match(address)):
        return address
    host = _HOST.fullmatch(address)
    return f"{url[1].lower()}://{host[1] if host else '...'}"


def check_address(address: str) -> None:
    if url := _URL.match(address):
        if url[1].lower() not in SCHEMES or not address.startswith("//", url.end(1) + 1):
            raise InputError(f"a stream's address starts with one of {', '.join(s + '://' for s in SCHEMES)}")
    elif not is_live(address):
        raise InputError("a live source is a stream's address, an .sdp file, camera:N or /dev/videoN")
    elif not _CAMERA.fullmatch(address) and not Path(address).is_file():
        raise InputError(f"there is no file {address}")


def pictures(address: str, closed: Event) -> Generator[tuple[av.VideoFrame, float | None]]:
    """Pictures, with the source's stated rate, until it ends, is `closed` or fails with a `MediaError`."""
    if camera := _CAMERA.fullmatch(address):
        yield from _camera(int(camera[1]) if camera[1] else address, closed)
        return
    try:
        yield from _stream(address, closed)
    # FFmpeg's own message holds the whole address, so only its reason is passed on.
    except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
        raise RefusedError("it refused the user name or password") from None
    except av.ExitError:
        raise MediaError("it sends nothing") from None
    except av.FFmpegError as error:
        raise MediaError(str(error.strerror)) from None


def _stream(address: str, closed: Event) -> Generator[tuple[av.VideoFrame, float | None]]:
    if url := _URL.match(address):
        kind, address = url[1].lower().removesuffix("s"), url[1].lower() + address[url.end(1) :]
    else:
        kind, address = "sdp", str(Path(address).absolute())
    options = _LOW_DELAY | _OPTIONS.get(kind, {})
    if loopback := re.match(r"(?:udp|rtp)://@?(127[\d.]+|localhost):", address):
        options["localaddr"] = loopback[1]  # FFmpeg would listen on every interface, whatever the host
    with open_input(address, options=options, timeout=(_OPENING, _STALLED)) as container:
        if kind == "http" and container.duration:
            raise RefusedError("it is a recording and not a live stream; download it first")
        stream = video_stream(container, "it")
        stream.codec_context.thread_type = "SLICE"  # a thread for each frame would delay them all
        rate, started = stream.average_rate or stream.guessed_rate, False
        shown = heard = monotonic()
        for packet in container.demux():  # sound too, or a stream of nothing else would never let go
            if closed.is_set():
                return
            # When a read times out, FFmpeg first hands over the stale frame that its parser was holding.
            if monotonic() - heard > 0.95 * _STALLED:
                raise MediaError("it sends nothing")
            heard = monotonic()
            if heard - shown > _BLIND:
                raise MediaError("it sends data but no picture")
            if packet.stream is stream and (started := started or packet.is_keyframe):
                with suppress(av.InvalidDataError):  # a radio link loses packets, and the next may be sound
                    for picture in stream.decode(packet):
                        yield picture, float(rate) if rate else None
                        shown = monotonic()


def _camera(device: int | str, closed: Event) -> Generator[tuple[av.VideoFrame, float | None]]:
    capture = cv2.VideoCapture(device)
    try:
        if not capture.isOpened():
            raise MediaError("there is no such camera, or another program has it")
        rate = capture.get(cv2.CAP_PROP_FPS)
        while not closed.is_set() and (image := capture.read()[1]) is not None:
            yield av.VideoFrame.from_ndarray(to_bgr8(image), format="bgr24"), rate
    finally:
        capture.release()
