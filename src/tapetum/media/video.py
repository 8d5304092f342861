"""Video files as upright, numbered and timed frames."""

from collections.abc import Generator
from contextlib import closing
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np

from tapetum.errors import MediaError
from tapetum.frame import Bgr, check_size
from tapetum.media.colour import Converter
from tapetum.media.decoding import DamageError, decode, frame_interval, open_container, video_stream
from tapetum.media.frames import Mark, Source, VideoFrame
from tapetum.media.landmarks import Landmarks
from tapetum.media.seeking import ScannedIndex, TableIndex

# Where each packet is one frame and carries its true time, so that frames can be counted without decoding.
_COUNTABLE_FORMATS = {"mov", "matroska"}
_COUNTABLE_CODECS = {"av1", "ffv1", "h264", "hevc", "mjpeg", "prores", "vp9"}


class VideoFile(Source):
    def __init__(self, path: Path) -> None:
        self.path, self.files = path, [path]
        with open_container(path) as container:
            stream = video_stream(container, path)
            check_size(stream.codec_context.width or 1, stream.codec_context.height or 1)
            try:
                picture = next(decode(container, stream, threaded=False))
            except (DamageError, StopIteration):
                raise MediaError(f"{path} is damaged: not even its first frame can be decoded") from None
            self._interval = frame_interval(stream)
            self.rate = Fraction(1 / self._interval).limit_denominator(1001)
            tick = stream.time_base or 1 / self.rate
            self.time_base = Fraction(tick.numerator, tick.denominator)
            seconds = (container.duration or 0) / av.time_base
            self.frame_count = stream.frames or round(seconds / self._interval) or None
            self._format = container.format.name.partition(",")[0]
            countable = (
                self._format in _COUNTABLE_FORMATS
                and stream.codec_context.codec.canonical_name in _COUNTABLE_CODECS
                and not picture.interlaced_frame
            )
            index = TableIndex if self._format == "mov" and TableIndex.serves(stream, path) else ScannedIndex
        self._first_stamp = self._stamp(picture) or 0
        self._index = index(path, self._first_stamp, self._seconds) if countable else None
        self._transposed, self._flip = _orientation(picture)
        self.size = self._upright_size(picture)
        self._landmarks = Landmarks()

    @property
    def origin(self) -> Fraction:
        """The time of the first frame on the container's own clock, in seconds."""
        return self._first_stamp * self.time_base

    def count_frames(self) -> int:
        if self._index:
            return self._index.count()
        return sum(1 for _ in self._numbered(Mark(0), threaded=True))

    def _read(self, first: Mark, threaded: bool) -> Generator[VideoFrame]:
        convert = Converter()
        index, time = 0, 0.0
        with closing(self._numbered(first, threaded)) as pictures:
            for index, time, picture in pictures:
                if not first.is_after(index, time):
                    self._check_size(f"frame {index} of {self.path}", self._upright_size(picture))
                    turned = self._transposed or self._flip is not None
                    pixels = self._upright(convert(picture)) if turned else convert.lazily(picture)
                    yield VideoFrame(index, time, pixels)
        if first.is_after(index, time):
            raise self._past_the_end(first, index, time)

    def _piece_start(self, earliest: int, last: int) -> int:
        start = earliest
        while last >= earliest and (keyframe := self._keyframe_before(Mark(last))[0]) >= earliest:
            start, last = keyframe, keyframe - 1
        return start

    def _numbered(self, first: Mark, threaded: bool) -> Generator[tuple[int, float, av.VideoFrame]]:
        """Pictures with their numbers and times, from a keyframe at or before `first`."""
        index, keyframe, pictures = self._pictures_from(first, threaded)
        time, restart = self._seconds(keyframe) - self._interval, 0.0
        with closing(pictures):
            try:
                for picture in pictures:
                    stamp = self._stamp(picture)
                    if stamp is None:
                        time += self._interval
                    else:
                        if self._seconds(stamp) + restart < time - self._interval:  # joined recordings
                            restart = time + self._interval - self._seconds(stamp)
                        time = max(self._seconds(stamp) + restart, time)
                    if picture.key_frame and not self._index and stamp is not None and not restart:
                        self._landmarks.note(index, stamp, picture)
                    yield index, time, picture
                    index += 1
            except DamageError as error:
                at = time + self._interval
                raise MediaError(f"{self.path} breaks at frame {index} ({at:.3f} s): {error}") from None

    def _pictures_from(self, first: Mark, threaded: bool) -> tuple[int, int, Generator[av.VideoFrame]]:
        """The number and timestamp of a keyframe at or before `first`, and the pictures from there on."""
        index, keyframe = self._keyframe_before(first)
        if self._index or not index:
            return index, keyframe, self._decode(keyframe if index else None, threaded)
        if found := self._landmarks.find(index, partial(self._decode, threaded=threaded), self._stamp):
            return index, keyframe, found
        return 0, self._first_stamp, self._decode(None, threaded)

    def _decode(self, keyframe: int | None, threaded: bool) -> Generator[av.VideoFrame]:
        with open_container(self.path) as container:
            yield from decode(container, video_stream(container, self.path), keyframe, threaded)

    def _keyframe_before(self, mark: Mark) -> tuple[int, int]:
        """The number and timestamp of the last known keyframe that is not past `mark`."""
        for index, stamp in self._landmarks.latest_first():
            if not mark.is_before(index, self._seconds(stamp)):
                return index, stamp
        if self._index and mark.value > 0 and (entry := self._index.entry_before(mark)):
            return entry
        return 0, self._first_stamp

    def _stamp(self, picture: av.VideoFrame) -> int | None:
        # AVI stores no display times; FFmpeg's guesses at them come out of order when there are B-frames.
        return picture.dts if self._format == "avi" else picture.pts

    def _seconds(self, stamp: int) -> float:
        return (stamp - self._first_stamp) * self.time_base.numerator / self.time_base.denominator

    def _upright_size(self, picture: av.VideoFrame) -> tuple[int, int]:
        return (picture.height, picture.width) if self._transposed else (picture.width, picture.height)

    def _upright(self, image: Bgr) -> Bgr:
        image = cv2.transpose(image) if self._transposed else image
        return image if self._flip is None else cv2.flip(image, self._flip)


def _orientation(picture: av.VideoFrame) -> tuple[bool, int | None]:
    """Whether to transpose, then OpenCV's code for the flip, by the matrix of libavutil/display.h."""
    matrix = picture.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, None
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    transposed = abs(b) > abs(a)
    across, down = (c < 0, b < 0) if transposed else (a < 0, d < 0)
    return transposed, -1 if across and down else 1 if across else 0 if down else None
