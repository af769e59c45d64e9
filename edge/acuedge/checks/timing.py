"""One model file's time and memory, measured in a process of its own."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from acuedge.runtime.bundle import load_runner
from acuedge.runtime.manifest import Entry

TOKENS, _WARM_UP, _RUNS = 16, 20, 300


@dataclass(frozen=True, slots=True)
class Cost:
    median_ms: float
    p95_ms: float
    peak_mb: float | None  # of the whole process, Python and the runtime included


def cost_of(runtime: str, path: Path, inputs: Entry, threads: int) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_measure, runtime, path, inputs, threads).result()


def _measure(runtime: str, path: Path, inputs: Entry, threads: int) -> Cost:
    runner, rng, times = load_runner(runtime, path, threads), np.random.default_rng(0), []
    for _ in range(_WARM_UP + _RUNS):
        given = {
            name: rng.integers(1, 256, [size or TOKENS for size in tensor["shape"]], tensor["dtype"])
            for name, tensor in inputs.items()
        }
        start = time.perf_counter()
        runner.run(given)
        times.append(1000 * (time.perf_counter() - start))
    median, p95 = np.percentile(times[_WARM_UP:], [50, 95]).round(3).tolist()
    return Cost(median, p95, peak_megabytes())


def peak_megabytes() -> float | None:
    if sys.platform == "linux":  # its getrusage would count the parent's peak too
        return round(int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6, 1)
    if sys.platform == "darwin":
        import resource

        return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, 1)
    return None
