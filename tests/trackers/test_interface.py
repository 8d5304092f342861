import subprocess
import sys

import numpy as np
import pytest

import tapetum
from tapetum import InputError

FRAME = np.zeros((240, 320, 3), np.uint8)


def test_update_before_init():
    with pytest.raises(InputError, match="call init"):
        tapetum.create_tracker().update(FRAME)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (FRAME[:100], "320x100.*started on 320x240"),
        (None, "NumPy array, not NoneType"),
        (FRAME.astype(float), "not float64"),
        (FRAME[..., :2], r"not \(240, 320, 2\)"),
        (FRAME[:0], "320x0"),
        (np.broadcast_to(np.uint8(0), (20_000, 20_000)), "16384"),
    ],
)
def test_a_bad_frame_names_the_cause(frame, message):
    tracker = tapetum.create_tracker()
    tracker.init(FRAME, (10, 10, 20, 20))
    with pytest.raises(InputError, match=message):
        tracker.update(frame)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'csrt'.*opencv:csrt"):
        tapetum.create_tracker("csrt")


def test_using_the_package_changes_no_global_setting():
    program = """
import os, signal, warnings, av, cv2, numba, numpy as np
def settings():
    return (dict(os.environ), cv2.getNumThreads(), numba.config.NUMBA_NUM_THREADS, np.geterr(),
            av.logging.get_level(), signal.getsignal(signal.SIGINT))
before = settings()
import tapetum
tapetum.track, tapetum.create_tracker().init(np.zeros((50, 50), np.uint8), (5, 5, 9, 9))
assert settings() == before
"""
    subprocess.run([sys.executable, "-c", program], check=True)
