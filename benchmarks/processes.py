"""What a whole process costs, on Linux."""

import subprocess
import sys
from typing import NamedTuple

ACUEDGE = sys.executable, "-m", "acuedge"
_STARTER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print(seconds, used.ru_maxrss * 1024 / 1e6, (used.ru_utime + used.ru_stime) / seconds)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak
    cores: float  # busy, on average


def cost_of(*command: object) -> Cost:
    """A small process starts it, since a child inherits its parent's peak."""
    told = subprocess.run([sys.executable, "-c", _STARTER, *map(str, command)], check=True, stdout=subprocess.PIPE)
    return Cost(*map(float, told.stdout.split()))
