import os
import subprocess
import sys
from pathlib import Path


def test_awkward_input_reaches_every_kernel_and_none_reads_outside_an_array(tmp_path):
    # In a new process, since a kernel gets its checks as it compiles. Optimising would only take longer.
    settings = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_OPT": "0"}
    done = subprocess.run(
        [sys.executable, "-m", "tests.fuzzing", "0", "40"],
        cwd=Path(__file__).parents[1],
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
