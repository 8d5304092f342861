"""H.264 files that play in a browser and keep their frames' timing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange

from tapetum.errors import InputError, MediaError
from tapetum.frame import Bgr, frame_size
from tapetum.media.ahead import THREADS
from tapetum.media.colour import planes_of
from tapetum.media.sound import Sound

_FORMATS = {".m4v": "mp4", ".mkv": "matroska", ".mov": "mov", ".mp4": "mp4"}
_MUXING: dict[tuple[bool, bool], dict[str, str]] = {  # by whether it is Matroska, and whether durable
    # With the index in front, a browser can play the file before it has all arrived.
    (False, False): {"movflags": "+faststart"},
    # Fragments, which become a plain file when it is closed.
    (False, True): {"movflags": "+hybrid_fragmented", "frag_duration": "1000000", "flush_packets": "1"},
    (True, False): {},
    (True, True): {"cluster_time_limit": "1000", "flush_packets": "1"},
}
_BT709 = 1  # in FFmpeg's numbering of matrices, primaries and transfer curves alike
# BT.709 in the limited range, from blue, green, red and 1.
_TO_YUV = np.array(
    [[0.0620, 0.6142, 0.1826, 16], [0.4392, -0.3386, -0.1006, 128], [-0.0403, -0.3989, 0.4392, 128]]
)


def check_video_name(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"cannot write H.264 to {path}; end the name in one of {', '.join(_FORMATS)}")


class VideoWriter:
    """Use it in a `with` block: however that ends, the frames written so far make a playable file.

    The file is made at the first `write`, and its clock starts there. H.264 for browsers has even sides,
    so an odd side gains a copy of its last row or column. A `durable` file plays even after a kill, less
    its last second or so.
    """

    def __init__(
        self,
        path: Path,
        size: tuple[int, int],
        rate: Fraction | float,
        *,
        time_base: Fraction | None = None,
        crf: int = 20,
        audio_from: Path | None = None,
        durable: bool = False,
    ) -> None:
        check_video_name(path)
        self._path, self._size, self._crf, self._audio_from = path, size, crf, audio_from
        self._durable = durable
        self._rate = Fraction(rate).limit_denominator(1001)
        self._time_base = time_base or Fraction(1, 90_000)
        self._closing = ExitStack()
        self._start: float | None = None
        self._sound: Sound | None = None
        self._stamp = -1

    def __enter__(self) -> VideoWriter:
        return self

    def __exit__(self, *_: object) -> None:
        with self._naming_the_file():
            self._closing.close()

    def write(self, image: Bgr, time: float) -> None:
        if (size := frame_size(image)) != self._size:
            raise InputError("this frame is {}x{}, but the video is {}x{}".format(*size, *self._size))
        picture = _as_yuv(image)
        with self._naming_the_file():
            if self._start is None:
                self._open(picture, time)
                self._start = time
            self._stamp = max(round((time - self._start) / self._time_base), self._stamp + 1)
            picture.pts, picture.time_base = self._stamp, self._time_base
            self._encode(picture)

    def _open(self, picture: av.VideoFrame, start: float) -> None:
        container_format = _FORMATS[self._path.suffix.lower()]
        options = _MUXING[container_format == "matroska", self._durable]
        self._container = av.open(str(self._path.absolute()), "w", container_format, options=options)
        self._closing.enter_context(self._container)
        # The fastest preset has no look-ahead, so it holds few frames. Three cheap tools shrink its files.
        tuning = {"preset": "ultrafast", "crf": str(self._crf), "x264-params": "cabac=1:deblock=1:8x8dct=1"}
        self._stream = self._container.add_stream("libx264", self._rate, options=tuning)
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = picture.width, picture.height, "yuv420p"
        codec.time_base = self._stream.time_base = self._time_base
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        codec.thread_type, codec.thread_count = "FRAME", THREADS
        if self._audio_from:
            self._sound = Sound(self._audio_from, self._container, start)
            self._closing.callback(self._sound.close)
        self._container.start_encoding()
        self._closing.callback(self._encode, None)

    def _encode(self, picture: av.VideoFrame | None) -> None:
        interval = max(round(1 / self._rate / self._time_base), 1)
        for packet in self._stream.encode(picture):
            packet.duration = interval  # a last frame without one is never shown
            self._container.mux(packet)
        if self._sound:
            self._sound.write_until(float((self._stamp + interval) * self._time_base))

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError as error:
            raise MediaError(f"cannot write {self._path}: {error.strerror}") from None


def _as_yuv(image: Bgr) -> av.VideoFrame:
    """By OpenCV, in under half of FFmpeg's time."""
    h, w = image.shape[:2]
    colours = cv2.transform(image, _TO_YUV)
    if w % 2 or h % 2:
        colours = cv2.copyMakeBorder(colours, 0, h % 2, 0, w % 2, cv2.BORDER_REPLICATE)
    picture = av.VideoFrame(*frame_size(colours), "yuv420p")
    halved = cv2.resize(colours, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    for channel, plane in enumerate(planes_of(picture)):
        plane[:] = cv2.extractChannel(halved if channel else colours, channel)
    return picture
