"""Work that other threads do a few items before it is needed."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import islice, repeat, takewhile
from typing import TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")

THREADS = min(os.cpu_count() or 1, 3)
"""For one kind of work. Each holds frames of its own, so many cores must not mean much memory."""


def map_ahead(work: Callable[[Item], Done], items: Iterable[Item], threads: int = THREADS) -> Generator[Done]:
    """`map`, in order. An error, in the work or in getting an item, waits for its turn."""

    def start() -> Generator[Future[Done]]:
        try:
            yield from (pool.submit(work, item) for item in items)
        except Exception as error:
            failed: Future[Done] = Future()
            failed.set_exception(error)
            yield failed

    with ThreadPoolExecutor(threads, "ahead") as pool:
        started = start()
        coming = deque(islice(started, threads + 1))
        while coming:
            done = coming.popleft().result()
            coming.extend(islice(started, 1))
            yield done


def read_ahead(items: Generator[Item]) -> Generator[Item]:
    with closing(items), closing(map_ahead(lambda rest: list(islice(rest, 1)), repeat(items), 1)) as taken:
        for (item,) in takewhile(bool, taken):
            yield item
