"""`ctq` through the workflow, the command line and the API, with small models and no COMET or perplexity."""

import argparse
import os
import tempfile
from pathlib import Path

from commands import api_seconds, shotpick, snakemake, write_pool
from timing import column, print_header, print_row

TRAINING = {
    "inputs": "training",
    "candidates": 10,
    "metric": "chrf",
    "encoder": "sentence-transformers/all-MiniLM-L6-v2",
    "quality": None,
    "perplexity": False,
}
TRAINING_INPUTS = 20


def time_fronts(arguments, folder, size):
    (source, target), memory, inputs = arguments.languages, folder / "memory", folder / "inputs.txt"
    texts = column(arguments.inputs, limit=arguments.input_count)
    inputs.write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
    (folder / "test.tsv").write_text("".join(f"{text}\t{text}\n" for text in texts), encoding="utf-8")
    pool = write_pool(arguments.pool, size, folder / "pool.tsv")
    files = pool, folder / "test.tsv", write_pool(pool, TRAINING_INPUTS, folder / "training.tsv")
    cell = {"pool": "pool", "test": "test", "direction": f"{source}-{target}", "selector": "ctq"}
    config = {
        "results": "results",
        "corpora": {path.stem: {"path": str(path), "first": source} for path in files},
        "models": {"small": {"name": "google/flan-t5-small"}},
        "defaults": cell | {"model": "small", "template": "mu17"},
        "ctq": TRAINING,
    }
    workflow = snakemake(folder, config, "tables/t.csv")
    (scorer,) = folder.glob("results/ctq/pool/*/scorers/*/")
    shotpick("index", pool, "--src", source, "--tgt", target, "-o", memory)
    first, again = (shotpick("select", memory, inputs, "--selector", f"ctq={scorer}") for _ in range(2))
    api = api_seconds("select", memory, inputs, f"ctq={scorer}")
    print_row(f"{size:,}", first, again, f"{api:.2f} s", workflow)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path, help="a TSV file")
    parser.add_argument("inputs", type=Path, help="one sentence a line")
    parser.add_argument("--languages", nargs=2, default=["en", "fr"])
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1_000_000])
    parser.add_argument("--input-count", type=int, default=20, help="each has 100 candidates to encode")
    arguments = parser.parse_args()
    os.environ.pop("OMP_NUM_THREADS", None)
    print_header("Pairs", "First `select`", "Again", "API", "First workflow run, with training")
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as temporary:
            time_fronts(arguments, Path(temporary), size)


if __name__ == "__main__":
    main()
