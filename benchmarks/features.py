"""Every selector and verb through the command line, the API and the workflow, in wall time on all cores."""

import argparse
import os
import tempfile
from pathlib import Path

from commands import api_seconds, shotpick, snakemake, write_pool
from timing import column, print_header, print_row

WORD_SELECTORS = ["random", "fuzzy", "bm25", "lucene", "r-bm25", "fms"]
TREE_SELECTORS = ["polynomial-shortlist", "polynomial", "path-polynomial", "scoi"]
ADDED_PAIRS = 1000


def time_selectors(arguments, folder, pool):
    """A first use also builds the trees and indexes that no selector above it has needed."""
    memory, inputs, (source, target) = folder / "memory", arguments.inputs, arguments.languages
    (folder / "test.tsv").write_text(
        "".join(f"{text}\t{text}\n" for text in column(inputs)), encoding="utf-8"
    )
    corpora = {path.stem: {"path": str(path), "first": source} for path in (pool, folder / "test.tsv")}
    print_header("Selector", "First `select`", "Again", "API", "First workflow run")
    for selector in arguments.selectors:
        first, again = (shotpick("select", memory, inputs, "--selector", selector) for _ in range(2))
        api = api_seconds("select", memory, inputs, selector)
        cell = {"pool": "pool", "test": "test", "direction": f"{source}-{target}", "selector": selector}
        workflow = snakemake(
            folder, {"results": "results", "corpora": corpora, "defaults": cell}, "tables/t.csv"
        )
        print_row(f"`{selector}`", first, again, f"{api:.2f} s", workflow)


def time_verbs(arguments, folder, pool, indexing):
    memory, inputs, (source, target) = folder / "memory", arguments.inputs, arguments.languages
    added, exported = write_pool(pool, ADDED_PAIRS, folder / "added.tsv"), folder / "memory.tmx"
    print_header("Verb", "Command line", "API")
    api = api_seconds("index", pool, source, target, folder / "other", overwrite=True)
    print_row("`index`", indexing, f"{api:.2f} s")
    for verb, operands, flags, options in [
        ("info", [memory], [], {}),
        ("analyze", [memory, inputs], [], {}),
        ("translate", [memory, inputs], ["--show-prompts"], {"show_prompts": True}),
        ("score", [inputs], ["--ref", inputs, "--tgt", source], {"ref": inputs, "tgt": source}),
        ("export", [memory], ["-o", exported], {"output": exported, "overwrite": True}),
        ("add", [memory, added], [], {}),
    ]:
        command = shotpick(verb, *operands, *flags)
        print_row(f"`{verb}`", command, f"{api_seconds(verb, *operands, **options):.2f} s")


def compile_kernels(arguments):
    with tempfile.TemporaryDirectory() as temporary:
        folder, (source, target) = Path(temporary), arguments.languages
        pool = write_pool(arguments.pool, 100, folder / "pool.tsv", arguments.swap)
        shotpick("index", pool, "--src", source, "--tgt", target, "-o", folder / "memory")
        shotpick("select", folder / "memory", arguments.inputs, "--selector", "+".join(arguments.selectors))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path, help="a TSV file")
    parser.add_argument("inputs", type=Path, help="one sentence a line")
    parser.add_argument("--languages", nargs=2, default=["en", "fr"])
    parser.add_argument("--swap", action="store_true", help="the pool has the target language first")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1_000_000])
    parser.add_argument("--selectors", nargs="+", default=WORD_SELECTORS + TREE_SELECTORS)
    arguments = parser.parse_args()
    os.environ.pop("OMP_NUM_THREADS", None)
    compile_kernels(arguments)
    source, target = arguments.languages
    for size in arguments.sizes:
        print(f"\n{size:,} pairs")
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            pool = write_pool(arguments.pool, size, folder / "pool.tsv", arguments.swap)
            indexing = shotpick("index", pool, "--src", source, "--tgt", target, "-o", folder / "memory")
            time_selectors(arguments, folder, pool)
            time_verbs(arguments, folder, pool, indexing)


if __name__ == "__main__":
    main()
