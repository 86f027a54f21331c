"""Timing shotpick's three fronts, each in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import yaml
from timing import peak_gigabytes

from shotpick.corpus.datafile import DataFile

SNAKEFILE = Path(__file__).parents[1] / "Snakefile"
API_TIMER = """
import json, sys, time, shotpick
verb, arguments, options = json.loads(sys.argv[1])
times = []
while len(times) < 4 and sum(times) < 8:
    start = time.perf_counter()
    getattr(shotpick, verb)(*arguments, **options)
    times.append(time.perf_counter() - start)
print(min(times))
"""


class Run(NamedTuple):
    seconds: float
    gigabytes: float
    """The peak memory of the largest process."""

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def run(*command, folder=None):
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode())
    return Run(time.perf_counter() - start, peak_gigabytes(usage))


def shotpick(*arguments):
    return run(Path(sys.executable).with_name("shotpick"), *arguments)


def api_seconds(verb, *arguments, **options):
    """The best of up to four calls in one process, so without imports. A slow call is made only once."""
    call = json.dumps([verb, arguments, options], default=str)
    return float(subprocess.check_output([sys.executable, "-c", API_TIMER, call]))


def snakemake(folder, config, target, cores=None):
    """`config` gets a table `t`, which copies the first example's target and so needs no model."""
    (folder / "config.yaml").write_text(
        yaml.safe_dump(config | {"tables": {"t": {"settings": {"method": "copy"}}}})
    )
    options = ["--snakefile", SNAKEFILE, "--configfile", "config.yaml", "--cores", cores or os.cpu_count()]
    return run(
        sys.executable, "-m", "snakemake", *options, "--", f"{config['results']}/{target}", folder=folder
    )


def write_pool(source, size, path, swap=False):
    """A pool larger than the source repeats it."""
    with path.open("w", encoding="utf-8") as file:
        rows = (line.split("\t") for _ in count() for line in DataFile(Path(source)).lines())
        file.writelines("\t".join(row[::-1] if swap else row) + "\n" for row in islice(rows, size))
    return path
