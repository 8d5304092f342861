"""What each part is handed: the user's choices, the inputs, and a folder to write in."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import programs
from benchmarks.speed.inputs import SMALL, Clip, Inputs
from benchmarks.speed.measuring import cost_of, least


@dataclass(frozen=True)
class Suite:
    inputs: Inputs
    scratch: Path
    tracker: str
    nanotrack: Path | None
    clip: Clip | None
    """The user's own."""
    seconds: float
    quick: bool

    def count(self, full):
        return max(full // 10, 1) if self.quick else full

    def rounds(self, full):
        return 1 if self.quick else full

    def video(self, format, frames):
        return self.inputs.video(self._sized(format), self.count(frames))

    def jpegs(self, format, frames):
        return self.inputs.jpegs(self._sized(format), self.count(frames))

    def videos(self, *cases):
        """The user's clip, or else one for each format and number of frames."""
        if self.clip:
            return [self.clip]
        return [self.video(*case) for case in (cases[:1] if self.quick else cases)]

    def race(self, commands, rounds):
        """The least cost of each command that is not None, by its name. Each run has a new working folder."""
        costs = {name: [] for name, command in commands.items() if command}
        for _ in range(self.rounds(rounds)):
            for name, seen in costs.items():
                with TemporaryDirectory(dir=self.scratch) as folder:
                    seen.append(cost_of(commands[name], folder))
        return {name: least(seen) for name, seen in costs.items()}

    def run(self, command):
        """For files that are needed later: they stay in the scratch folder."""
        return cost_of(command, self.scratch)

    def warm_up(self):
        """Compiling is paid once for an install, so only `startup` times it."""
        clip = self.inputs.video(SMALL, 30)
        self.run(programs.track(clip, self.tracker, "--video", "track.mp4"))
        self.run(programs.tapetum("enhance", clip.path, "bright.mp4", "--enhancer", "sct-lite"))

    def _sized(self, format):
        return SMALL._replace(light=format.light, b_frames=format.b_frames) if self.quick else format
