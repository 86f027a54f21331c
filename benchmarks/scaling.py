"""Time and memory by the pool's size, the gain from a second core, and start-up."""

import argparse
import csv
import filecmp
import os
import sys
import tempfile
from pathlib import Path

from commands import api_seconds, run, shotpick, snakemake, write_pool
from timing import column, print_header, print_row, require

TANG = {"min_tokens": 4, "max_tokens": 100, "max_ratio": 1.5, "identify_language": True}
PARSED_PAIRS = 40_000


def workflow(folder, pool, languages, selector, target, cores=None):
    """The papers' cleaning, then a selector on 1,012 held-out pairs. Returns the run and its results."""
    corpus = {"path": str(pool), "first": languages[0], "clean": TANG, "holdout": 1012}
    cell = {"pool": "pool", "direction": "-".join(languages), "selector": selector}
    config = {"results": f"results-{pool.stem}-{cores}", "corpora": {"pool": corpus}, "defaults": cell}
    return snakemake(folder, config, target, cores), folder / config["results"]


def stage_seconds(results, stage):
    with next((results / "benchmarks" / stage).rglob("*.tsv")).open() as file:
        return float(next(csv.DictReader(file, delimiter="\t"))["s"])


def by_size(arguments, folder):
    print_header(
        "Pairs", "`index`", "`select`", "First `select` by `bm25`", "Again", "Workflow", "Its cleaning"
    )
    source, target = arguments.languages
    for size in arguments.sizes:
        pool, memory = write_pool(arguments.pool, size, folder / f"{size}.tsv"), folder / f"{size}"
        runs = [shotpick("index", pool, "--src", source, "--tgt", target, "-o", memory)]
        runs += [
            shotpick("select", memory, arguments.inputs, "--selector", name)
            for name in ("fuzzy", "bm25", "bm25")
        ]
        whole, results = workflow(folder, pool, arguments.languages, "bm25", "tables/t.csv")
        print_row(f"{size:,}", *runs, whole, f"{stage_seconds(results, 'cleaned'):.1f} s")


def by_cores(arguments, folder, size):
    def compare(stage, one, two):
        print_row(stage, f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}x")

    print_header("Stage", "One core", "Two cores", "Ratio")
    trees = f"parsed/pool.pool/{'-'.join(arguments.languages)}.1of1.parquet"
    cleaned = f"split/pool.test/{'-'.join(arguments.languages)}.parquet"
    for stage, pairs, target in (("cleaned", size, cleaned), ("parsed", min(size, PARSED_PAIRS), trees)):
        pool = write_pool(arguments.pool, pairs, folder / f"{stage}.tsv")
        results = [workflow(folder, pool, arguments.languages, "polynomial", target, n)[1] for n in (1, 2)]
        outputs = [next((path / stage).rglob("*.parquet")) for path in results]
        require(filecmp.cmp(*outputs, shallow=False), f"{stage} files on one core and two")
        compare(f"Pairs {stage}: {pairs:,}", *(stage_seconds(path, stage) for path in results))
    for selector in ("fuzzy", "bm25", "r-bm25", "fms"):
        times = (
            api_seconds("select", folder / f"{size}", arguments.inputs, selector, threads=n)
            for n in (2, 1, 2)
        )
        compare(f"`select` by `{selector}`, in the API", *list(times)[1:])  # The first builds the indexes.


def start_up(arguments, folder, size):
    (folder / "one").write_text(column(arguments.inputs)[0] + "\n", encoding="utf-8")
    print_header("Command", "Seconds, best of 5")
    for name, command in {
        'python -c "import numba"': lambda: run(sys.executable, "-c", "import numba"),
        "shotpick select, one input": lambda: shotpick("select", folder / f"{size}", folder / "one"),
        "shotpick --help": lambda: shotpick("--help"),
    }.items():
        print_row(f"`{name}`", f"{min(command().seconds for _ in range(5)):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path, help="a TSV file")
    parser.add_argument("inputs", type=Path, help="one sentence a line")
    parser.add_argument("--languages", nargs=2, default=["en", "fr"])
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000, 3_000_000])
    arguments = parser.parse_args()
    os.environ.pop("OMP_NUM_THREADS", None)
    size = min(arguments.sizes, key=lambda size: abs(size - 1_000_000))
    with tempfile.TemporaryDirectory() as temporary:
        by_size(arguments, Path(temporary))
        start_up(arguments, Path(temporary), size)
        by_cores(arguments, Path(temporary), size)


if __name__ == "__main__":
    main()
