"""The machine and the libraries that a timing belongs to."""

import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import cv2

from tapetum.evaluation.workers import usable_cores


class Machine(NamedTuple):
    processor: str
    cores: int
    system: str
    versions: dict[str, str]

    def lines(self) -> list[str]:
        return [
            f"{self.processor}, {self.cores} {'core' if self.cores == 1 else 'cores'}, {self.system}",
            ", ".join(f"{name} {number}" for name, number in self.versions.items()),
        ]


def this_machine() -> Machine:
    import onnxruntime

    versions = {
        "tapetum": version("tapetum"),
        "Python": platform.python_version(),
        "OpenCV": cv2.__version__,
        "ONNX Runtime": onnxruntime.__version__,
        "Numba": version("numba"),
    }
    return Machine(_processor(), usable_cores(), f"{platform.system()} {platform.machine()}", versions)


def _processor() -> str:
    """Python names it only on Windows. Linux on ARM names the board, or nothing."""
    if sys.platform == "darwin":
        return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
    described = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    named = re.search(r"^(?:model name|Model)\s*: (.+)", described, re.MULTILINE)
    return named[1] if named else platform.processor() or "an unnamed processor"
