"""Any frame of a video on request, quickly when it is near the last one."""

from collections import OrderedDict
from collections.abc import Generator
from functools import cache
from threading import Lock

import cv2

from tapetum.enhancers import Enhancer, create_enhancer
from tapetum.frame import Bgr, frame_size
from tapetum.media import Source, VideoFrame

_CACHE_BYTES = 300_000_000
_MOST_FRAMES = 120
_READ_ON = 12
"""Frames. Over a gap this short, decoding on is cheaper than a seek."""
_BEHIND_A_JUMP = 2
"""Frames kept before the one jumped to, so that a first step back needs no second seek."""
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 92)


class Pictures:
    """Keeps the frames seen lately, and a decoder that stands after the last one. For any thread."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._room = min(max(_CACHE_BYTES // (3 * source.size[0] * source.size[1]), 2), _MOST_FRAMES)
        self._seen: OrderedDict[int, VideoFrame] = OrderedDict()
        self._parked: tuple[int, Generator[VideoFrame]] | None = None
        self._lock = Lock()

    def get(self, index: int) -> VideoFrame:
        with self._lock:
            if index in self._seen:
                self._seen.move_to_end(index)
                return self._seen[index]
            # The decoder is taken, not shared, so that a slow seek holds up no other request.
            parked, self._parked = self._parked, None
            stepping_back = index + 1 in self._seen
        if parked and 0 <= index - parked[0] <= _READ_ON:
            frames = parked[1]
        else:
            # Video decodes only forwards, so one step back pays for many.
            behind = self._room // 2 if stepping_back else _BEHIND_A_JUMP
            frames = self._source.frames(max(index - behind, 0))
        for frame in frames:
            self.keep(frame)
            if frame.index == index:
                self._parked = index + 1, frames
                return frame
        return next(self._source.frames(index))  # which raises the error that says where the video ends

    def keep(self, frame: VideoFrame) -> None:
        """Take a frame that was decoded anyway."""
        with self._lock:
            self._seen[frame.index] = frame
            self._seen.move_to_end(frame.index)
            if len(self._seen) > self._room:
                self._seen.popitem(last=False)

    def close(self) -> None:
        with self._lock:
            self._seen.clear()
            self._parked = None


def as_jpeg(image: Bgr, *, bright: bool, width: int | None = None) -> bytes:
    """The picture for the page, halved for as long as it stays `width` pixels wide."""
    while width and min(frame_size(image)) > 1 and image.shape[1] >= 2 * width:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", _brightener()(image) if bright else image, _JPEG)[1].tobytes()


@cache
def _brightener() -> Enhancer:
    return create_enhancer("sct")
