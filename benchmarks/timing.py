"""What the benchmarks share: clocks, text, and Markdown."""

import os
import platform
import resource
import sys
import time
from itertools import islice
from pathlib import Path

from shotpick.corpus.datafile import DataFile


def cpu_seconds(work, repeats=1):
    """The result of `work`, and its least CPU time."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return result, min(times)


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
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"\n{processor}, {os.cpu_count()} cores, Python {platform.python_version()}.", end=" ")
    print(f"Peak memory of this run, peers included: {peak:.1f} GB.")
