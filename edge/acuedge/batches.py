"""Working through many inputs: on several cores, in order, in flat memory, with progress shown."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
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
    from concurrent.futures import Future, ThreadPoolExecutor  # slow to import, and one input needs no thread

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


def ahead(items: Iterable[Item]) -> Iterator[Item]:
    """Makes the next item on another core while this one is used."""
    from concurrent.futures import ThreadPoolExecutor

    items = iter(items)
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(list, islice(items, 1))
        while made := coming.result():
            coming = pool.submit(list, islice(items, 1))
            yield made[0]


def progress(items: Iterable[Item], name: str, total: int | None = None) -> Iterator[Item]:
    """On standard error, once the work has lasted a second. A terminal's line is rewritten; a log gets whole lines."""
    total = len(items) if isinstance(items, Sized) else total
    terminal = bool(sys.stderr and sys.stderr.isatty())
    due, shown = time.monotonic() + 1, False
    try:
        for done, item in enumerate(items, 1):
            if (now := time.monotonic()) > due:
                line = f"{name}: {done:,}" + (f" of {total:,}" if total else "")
                print(f"\033[K{line}\r" if terminal else f"{line}\n", end="", file=sys.stderr, flush=True)
                due, shown = now + (0.2 if terminal else 5), True
            yield item
    finally:
        if shown and terminal:
            print("\033[K", end="", file=sys.stderr, flush=True)
