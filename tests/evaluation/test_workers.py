import os
import time

import pytest

from tapetum.evaluation.process import WorkerDiedError
from tapetum.evaluation.workers import LocalProcesses


def test_a_dying_process_fails_its_own_task_only():
    with LocalProcesses(2) as executor:
        tasks = [executor.submit(*call) for call in ((abs, -1), (os._exit, 3), (int, "x"), (abs, -4))]
    assert (tasks[0].result(), tasks[3].result()) == (1, 4)
    assert isinstance(tasks[1].exception(), WorkerDiedError)
    assert isinstance(tasks[2].exception(), ValueError)


def test_a_job_keeps_its_process():
    with LocalProcesses(4) as executor:
        processes = {executor.submit(os.getpid).result() for _ in range(4)}
    assert len(processes - {os.getpid()}) == 1


def test_an_interruption_ends_running_tasks_and_cancels_waiting_ones():
    with pytest.raises(KeyboardInterrupt), LocalProcesses(1) as executor:
        running, waiting = (executor.submit(time.sleep, 3600) for _ in range(2))
        while not running.running():
            time.sleep(0.01)
        raise KeyboardInterrupt
    assert waiting.cancelled()
    assert isinstance(running.exception(timeout=120), WorkerDiedError)
