"""What every tracker offers, and the checks that they share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from tapetum.box import Box, checked_box
from tapetum.errors import InputError
from tapetum.frame import Frame, frame_size
from tapetum.result import Result
from tapetum.trackers.scene import Scene


class Tracker(ABC):
    """Follows one target. It never modifies a frame, nor keeps one: the caller may reuse its buffer."""

    reads_patches = False
    """Whether it reads frames through a `View` alone, so that a `LazyFrame` can stand in for one."""
    _size: tuple[int, int] | None = None
    _shared_scene: Scene | None = None

    def join(self, scene: Scene) -> None:
        """Share work with the other trackers in `scene`. Call it before `init`."""
        self._shared_scene = scene

    def init(self, frame: Frame, box: Iterable[float]) -> None:
        """Start on the target at `x, y, w, h`. Call it again at any time to correct the tracker."""
        size = frame_size(frame)
        target = checked_box(box, *size)
        self._size = None
        self._scene = self._shared_scene or Scene()
        self._init(frame, target)
        self._size = size

    def update(self, frame: Frame, time: float | None = None) -> Result:
        """Find the target in the next frame, which was taken at `time` seconds, if that is known."""
        if self._size is None:
            raise InputError("call init(frame, box) before update(frame)")
        if (size := frame_size(frame)) != self._size:
            raise InputError(
                "this frame is {}x{}, but the tracker was started on {}x{}; "
                "call init again to change the size".format(*size, *self._size)
            )
        if self._shared_scene is None:
            self._scene.next_frame()
        return self._update(frame, time)

    @property
    def parameters(self) -> dict[str, Any]:
        """Every setting, by the name that `create_tracker` takes."""
        return {}

    def maps(self) -> dict[str, Frame]:
        """What the last `update` saw, by title: pictures, scores (h, w), flow (h, w, 2) and histograms."""
        return {}

    @abstractmethod
    def _init(self, frame: Frame, box: Box) -> None: ...

    @abstractmethod
    def _update(self, frame: Frame, time: float | None) -> Result: ...
