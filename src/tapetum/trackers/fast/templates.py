"""What the network remembers of the target: its first picture, and a recent one."""

from tapetum.box import Box
from tapetum.frame import Bgr
from tapetum.trackers.fast.matcher import Matcher


class Templates:
    def __init__(self, matcher: Matcher, patch: Bgr, box: Box) -> None:
        self._matcher, self._first = matcher, matcher.remember(patch, box, recent=False)
        self.first_alone = matcher.join(self._first, matcher.remember(patch, box, recent=True))
        """Nothing that happened since can have spoilt it."""
        self.both = self._earlier = self.first_alone
        self.first_patch = self.recent_patch = self._earlier_patch = patch
        self.age = 0
        """Frames in which the target was found since the recent picture."""

    def renew(self, patch: Bgr, box: Box) -> None:
        self._earlier, self._earlier_patch = self.both, self.recent_patch
        self.recent_patch, self.age = patch, 0
        self.both = self._matcher.join(self._first, self._matcher.remember(patch, box, recent=True))

    def step_back(self) -> None:
        """The last picture before a loss tends to show the edge of whatever hid the target."""
        self.both, self.recent_patch = self._earlier, self._earlier_patch
