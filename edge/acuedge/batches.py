"""Working through many inputs: on several cores, in order, in flat memory, with progress shown."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from queue import SimpleQueue
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Tool = TypeVar("Tool")
_MOST_CORES = 4  # each worker holds its own models


def cores() -> int:
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, _MOST_CORES)


def in_order(
    make: Callable[[], Tool], work: Callable[[Tool, Item], Result], items: Iterable[Item], jobs: int
) -> Iterator[Result]:
    """`work(tool, item)` for each item. Every thread has a tool of its own, since a model runs one input at a time."""
    items = iter(items)
    first = list(islice(items, jobs))
    tools = SimpleQueue[Tool]()
    for _ in first:
        tools.put(make())

    def run(item: Item) -> Result:
        tool = tools.get()
        try:
            return work(tool, item)
        finally:
            tools.put(tool)

    if len(first) <= 1:
        yield from map(run, chain(first, items))
        return
    pool, pending = ThreadPoolExecutor(len(first)), deque[Future[Result]]()
    try:
        for item in chain(first, items):
            pending.append(pool.submit(run, item))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def progress(items: Iterable[Item], name: str, total: int | None = None) -> Iterable[Item]:
    """On standard error, once the work has lasted a second. A log gets a line every few seconds."""
    from tqdm import tqdm

    return tqdm(items, name, total, leave=False, unit="", delay=1, mininterval=0.2 if sys.stderr.isatty() else 3)
