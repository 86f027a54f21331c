"""Whole commands and workflow stages by pool size and core count: wall time and peak memory of a process."""

import argparse
import csv
import filecmp
import os
import subprocess
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path

import yaml
from timing import print_header, print_row, require

from shotpick.corpus.datafile import DataFile

ROOT = Path(__file__).parents[1]
SHOTPICK = Path(sys.executable).with_name("shotpick")
SELECTORS = ["fuzzy", "bm25"]
API_TIMER = """
import sys, time, shotpick
for _ in range(2):
    start = time.perf_counter()
    shotpick.select(sys.argv[1], sys.argv[2], sys.argv[3], threads=int(sys.argv[4]))
print(time.perf_counter() - start)
"""


def run(*command, folder=None):
    """Seconds, and the peak memory in GB of the largest process."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read().decode())
    return time.perf_counter() - start, usage.ru_maxrss / 1e6


def shown(measured):
    return f"{measured[0]:.1f} s, {measured[1]:.2f} GB"


def api_seconds(memory, inputs, selector, threads):
    """The second call, when the kernels are loaded."""
    return float(
        subprocess.check_output([sys.executable, "-c", API_TIMER, memory, inputs, selector, str(threads)])
    )


def write_pool(source, size, path):
    """A pool larger than the source repeats it."""
    with path.open("w", encoding="utf-8") as file:
        lines = (line for _ in count() for line in DataFile(Path(source)).lines())
        file.writelines(f"{line}\n" for line in islice(lines, size))


def workflow(folder, pool, languages, cores, selector, results):
    """The papers' cleaning, then a selector on 1,012 held-out pairs. Returns each stage's measures."""
    cleaning = {"min_tokens": 4, "max_tokens": 100, "max_ratio": 1.5, "identify_language": True}
    with pool.open("rb") as lines:
        holdout = min(1012, sum(1 for _ in lines) // 10)
    config = {
        "results": results,
        "resources": "resources",
        "corpora": {
            "pool": {"path": str(pool), "first": languages[0], "clean": cleaning, "holdout": holdout}
        },
        "defaults": {
            "pool": "pool",
            "direction": "-".join(languages),
            "method": "copy",
            "selector": selector,
        },
        "tables": {"t": {}},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    options = ["--snakefile", ROOT / "Snakefile", "--configfile", "config.yaml", "--cores", cores]
    target = f"{results}/tables/t.csv"
    if selector == "polynomial":
        target = f"{results}/parsed/pool.pool/{'-'.join(languages)}.1of1.parquet"
    whole = run(sys.executable, "-m", "snakemake", *options, "--", target, folder=folder)
    stages = {}
    for path in (folder / results / "benchmarks").rglob("*.tsv"):
        with path.open() as file:
            seconds = float(next(csv.DictReader(file, delimiter="\t"))["s"])
        stage = path.relative_to(folder / results / "benchmarks").parts[0]
        stages[stage] = max(seconds, stages.get(stage, 0))
    return whole, stages


def by_size(arguments, folder):
    print_header(
        "Pairs",
        "`index`",
        "`select` fuzzy",
        "First `select` bm25",
        "Again",
        "API fuzzy",
        "Workflow",
        "of it cleaning",
    )
    for size in arguments.sizes:
        pool, memory = folder / f"{size}.tsv", folder / f"{size}"
        write_pool(arguments.pool, size, pool)
        source, target = arguments.languages
        cells = [shown(run(SHOTPICK, "index", pool, "--src", source, "--tgt", target, "-o", memory))]
        for selector in ("fuzzy", "bm25", "bm25"):
            cells.append(shown(run(SHOTPICK, "select", memory, arguments.inputs, "--selector", selector)))
        cells.append(f"{api_seconds(memory, arguments.inputs, 'fuzzy', os.cpu_count()):.2f} s")
        whole, stages = workflow(folder, pool, arguments.languages, os.cpu_count(), "bm25", f"results{size}")
        print_row(f"{size:,}", *cells, shown(whole), f"{stages['cleaned']:.1f} s")


def by_cores(arguments, folder, memory):
    print_header("Stage", "One core", "Two cores", "Ratio")

    def compare(stage, seconds):
        one, two = seconds(1), seconds(2)
        print_row(stage, f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}x")

    for stage, size, selector in (("cleaned", 400_000, "random"), ("parsed", 40_000, "polynomial")):
        write_pool(arguments.pool, size, pool := folder / "part.tsv")
        times = {
            n: workflow(folder, pool, arguments.languages, n, selector, f"{stage}{n}")[1][stage]
            for n in (1, 2)
        }
        outputs = [next((folder / f"{stage}{n}" / stage).rglob("*.parquet")) for n in (1, 2)]
        require(filecmp.cmp(*outputs, shallow=False), f"{stage} files on one core and two")
        compare(f"Pairs {stage}: {size:,}", times.get)
    for selector in SELECTORS:
        compare(
            f"Search: {selector}", lambda n, name=selector: api_seconds(memory, arguments.inputs, name, n)
        )


def start_up(arguments, folder, memory):
    (folder / "one").write_text(next(DataFile(Path(arguments.inputs)).lines()) + "\n", encoding="utf-8")
    print_header("Command", "Seconds, best of 5")
    for name, command in {
        'python -c "import numba"': [sys.executable, "-c", "import numba"],
        "shotpick select, one input": [SHOTPICK, "select", memory, folder / "one"],
        "shotpick --help": [SHOTPICK, "--help"],
    }.items():
        print_row(f"`{name}`", f"{min(run(*command)[0] for _ in range(5)):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path, help="a TSV file")
    parser.add_argument("inputs", type=Path, help="one sentence a line")
    parser.add_argument("--languages", nargs=2, default=["en", "fr"])
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 100_000, 1_000_000, 3_000_000])
    arguments = parser.parse_args()
    os.environ.pop("OMP_NUM_THREADS", None)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        by_size(arguments, folder)
        memory = folder / str(min(arguments.sizes, key=lambda size: abs(size - 1_000_000)))
        start_up(arguments, folder, memory)
        by_cores(arguments, folder, memory)


if __name__ == "__main__":
    main()
