"""The cost of a program or of a call. Rivals take turns, so that a busy machine slows them alike."""

import os
import shlex
import statistics
import subprocess
import time
from tempfile import TemporaryFile
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    """From the process's start to its end."""
    start_up: float
    """Seconds to its second line of output, which is the first row after a CSV's header."""
    working: float
    """Seconds from there to its last line."""
    processor: float
    """Seconds, summed over its threads."""
    megabytes: float
    """The peak of resident memory."""
    output: str

    def rate(self, frames):
        """Frames a second, once it has started."""
        return (frames - 1) / self.working


def cost_of(command, folder, **variables):
    command = list(map(str, command))
    with TemporaryFile("w+") as errors:
        began = time.perf_counter()
        with subprocess.Popen(
            command, cwd=folder, env=os.environ | variables, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process:
            lines = [(time.perf_counter() - began, line) for line in process.stdout]
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
        if status:
            errors.seek(0)
            raise RuntimeError(f"{shlex.join(command)} failed:\n{errors.read()}")
    first, last = (lines[1][0], lines[-1][0]) if len(lines) > 1 else (seconds, seconds)
    output = "".join(line for _, line in lines)
    return Cost(seconds, first, last - first, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def least(costs):
    """The best of each figure: other work on the machine only ever adds to them."""
    *figures, outputs = zip(*costs, strict=True)
    return Cost(*map(min, figures), outputs[0])


def milliseconds(calls, rounds, repeats):
    """The median time of each call, by its name. Each turn begins with a call that is not timed."""
    times = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            call()
            for _ in range(repeats):
                began = time.perf_counter()
                call()
                times[name].append(1000 * (time.perf_counter() - began))
    return {name: statistics.median(values) for name, values in times.items()}


def beside(seconds, reference):
    """A table's cell: a time, and how many times the reference's it is."""
    return f"{seconds:.2f} s ({seconds / reference:.2f}x)"
