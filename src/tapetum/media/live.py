"""A stream or camera, always at its newest frame, through outages."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from contextlib import closing
from fractions import Fraction
from threading import Condition, Thread
from time import perf_counter
from typing import NamedTuple

import av

from tapetum.errors import InputError, MediaError
from tapetum.frame import check_size
from tapetum.media.colour import Converter
from tapetum.media.feed import Feed, LiveFrame
from tapetum.media.frames import VideoFrame
from tapetum.media.streams import RefusedError, check_address, pictures, public_name

DEFAULT_WAIT = 10.0

_SILENCE = 1.0  # seconds without a frame that count as an outage, and between reports of one
# Seconds between attempts. The longest is short, since the wait adds to the time that the target is lost.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 0.5
_USUAL_RATE = 30


class _Arrival(NamedTuple):
    picture: av.VideoFrame
    number: int
    decoded: float


class LiveSource(Feed):
    """Entering its `with` block connects, and fails if no frame comes in `wait` seconds.

    From then on it reconnects for as long as it takes, and tells `notify` of each outage and return.
    """

    def __init__(
        self, address: str, wait: float = DEFAULT_WAIT, notify: Callable[[str], object] = str
    ) -> None:
        check_address(address)
        if not 0 < wait <= 1e6:
            raise InputError(f"the wait for a first frame is a number of seconds above 0, not {wait:g}")
        super().__init__(public_name(address))
        self._address, self._wait, self._notify = address, wait, notify
        self._changed = Condition()
        self._newest: _Arrival | None = None
        self._failure: MediaError | None = None
        self._reader = Thread(target=self._read, name="stream", daemon=True)

    def __enter__(self) -> LiveSource:
        self._reader.start()
        try:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._newest or isinstance(self._failure, RefusedError), self._wait
                )
                if self._newest is None:
                    waited = "" if isinstance(self._failure, RefusedError) else f" in {self._wait:g} s"
                    raise MediaError(
                        f"no video from {self.name}{waited}: {self._failure or 'it sends nothing'}"
                    )
                self.size = self._newest.picture.width, self._newest.picture.height
            check_size(*self.size)
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._reader.join()

    def close(self) -> None:
        super().close()
        with self._changed:
            self._changed.notify_all()

    def frames(self, duration: float | None = None) -> Generator[LiveFrame]:
        assert self._newest, "enter the source's `with` block first"
        convert, zoom, down = Converter(self.size), (1.0, 1.0), False
        index, time, began, deadline = -1, 0.0, None, math.inf
        taken = self._newest.number - 1
        while True:
            arrival, failure = self._next(taken, down, min(_SILENCE, deadline - perf_counter()))
            if self._closed.is_set() or perf_counter() >= deadline:
                return
            now = arrival.decoded if arrival else perf_counter()
            skipped = arrival.number - taken - 1 if arrival and began else 0
            if began is None:
                began, deadline = now, perf_counter() + (duration or math.inf)
            index, time, picture = index + 1 + skipped, max(now - began, time), None
            if arrival:
                taken, self.dropped, sent = arrival.number, self.dropped + skipped, arrival.picture
                zoom = sent.width / self.size[0], sent.height / self.size[1]
                picture = VideoFrame(index, time, convert.lazily(sent))
                if down:
                    self._notify(f"{self.name} is back, at {sent.width}x{sent.height}")
            elif not down:
                self.outages += 1
                self._notify(f"{self.name} is down ({failure or 'it sends nothing'}); trying again")
            down = arrival is None
            yield LiveFrame(index, time, picture, zoom, now)

    def _next(self, taken: int, down: bool, timeout: float) -> tuple[_Arrival | None, MediaError | None]:
        def fresh() -> _Arrival | None:
            return self._newest if self._newest and self._newest.number > taken else None

        with self._changed:
            self._changed.wait_for(
                lambda: fresh() or self._closed.is_set() or (self._failure and not down), timeout
            )
            return fresh(), self._failure

    def _read(self) -> None:
        count, pause = 0, _FIRST_PAUSE
        while not self._closed.is_set():
            try:
                with closing(pictures(self._address, self._closed)) as connection:
                    for picture, rate in connection:
                        if not count:
                            believed = rate if rate and 1 <= rate <= 240 else _USUAL_RATE
                            self.rate = Fraction(believed).limit_denominator(1001)
                        count, pause = count + 1, _FIRST_PAUSE
                        self._announce(_Arrival(picture, count, perf_counter()), None)
                raise MediaError("the stream ended")
            except MediaError as error:
                self._announce(self._newest, error)
            self._closed.wait(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _announce(self, newest: _Arrival | None, failure: MediaError | None) -> None:
        with self._changed:
            self._newest, self._failure = newest, failure
            self._changed.notify_all()
