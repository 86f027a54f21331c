"""What the benchmarks share: clocks, text, and Markdown."""

import os
import platform
import resource
import sys
import time
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from shotpick.corpus.datafile import DataFile


class Timed(NamedTuple):
    result: Any
    cpu: float
    wall: float
    peak_gigabytes: float
    """Of the whole process so far."""


def timed(work):
    cpu, wall = time.process_time(), time.perf_counter()
    result = work()
    return Timed(result, time.process_time() - cpu, time.perf_counter() - wall, peak_gigabytes())


def cpu_seconds(work, repeats=1):
    """The result of `work`, and its least CPU time."""
    times = []
    for _ in range(repeats):
        result, cpu, *_ = timed(work)
        times.append(cpu)
    return result, min(times)


def peak_gigabytes(usage=None):
    usage = usage or resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def column(path, number=0, limit=None):
    return [line.split("\t")[number] for line in islice(DataFile(Path(path)).lines(), limit)]


def require(condition, what):
    if not condition:
        sys.exit(f"The answers differ: {what}.")


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_ratio(stage, peer, peer_seconds, seconds, target):
    print_row(
        stage, peer, f"{peer_seconds:.2f}", f"{seconds:.2f}", f"{peer_seconds / seconds:.1f}x", f"{target}x"
    )


def print_ratio_header():
    print_header("Stage", "Peer", "Peer, CPU s", "shotpick, CPU s", "Ratio", "Target")


def print_machine():
    info = Path("/proc/cpuinfo")
    names = (
        [line for line in info.read_text().splitlines() if line.startswith("model name")]
        if info.exists()
        else []
    )
    processor = names[0].partition(": ")[2] if names else platform.machine()
    print(f"\n{processor}, {os.cpu_count()} cores, Python {platform.python_version()}.", end=" ")
    print(f"Peak memory of this run, peers included: {peak_gigabytes():.1f} GB.")
