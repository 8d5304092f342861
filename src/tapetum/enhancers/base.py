"""What every enhancer offers."""

from abc import ABC, abstractmethod

from tapetum.frame import Bgr, Frame, to_bgr8


class Enhancer(ABC):
    """Brightens low-light pictures. A tracker asks `wanted` once a frame, then enhances one patch of it."""

    stateless = False
    """Whether `enhance` keeps nothing between calls, so that it may work on several frames at once."""

    def __call__(self, frame: Frame) -> Bgr:
        image = to_bgr8(frame)
        return self.enhance(image) if self.wanted(frame) else image.copy()

    def reset(self) -> None:  # noqa: B027
        """Forget earlier frames: the next one starts a new video."""

    def wanted(self, frame: Frame) -> bool:
        """Whether this whole frame needs enhancing."""
        return True

    @abstractmethod
    def enhance(self, image: Bgr) -> Bgr:
        """A new, brighter image of the same size."""


class NoEnhancer(Enhancer):
    def wanted(self, frame: Frame) -> bool:
        return False

    def enhance(self, image: Bgr) -> Bgr:
        return image.copy()
