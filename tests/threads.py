import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier


def side_by_side(job, inputs):
    """The answer of `job` for each input, from a thread for each."""
    together, interval = Barrier(len(inputs)), sys.getswitchinterval()

    def run(each):
        together.wait()
        return job(each)

    sys.setswitchinterval(1e-5)  # so that the threads interleave even on one busy core
    try:
        with ThreadPoolExecutor(len(inputs)) as pool:
            return list(pool.map(run, inputs))
    finally:
        sys.setswitchinterval(interval)
