"""The index for Polynomial Distance: the pool's trees with their signatures."""

from pathlib import Path

import numpy as np

from shotpick.arrays import load_arrays, save_arrays
from shotpick.parallel import map_in_threads
from shotpick.syntax.signatures import Signatures, read_only, sign
from shotpick.syntax.trees import Trees

TREES_PER_TASK = 1024


def build_polynomial_index(trees: Trees, output: Path, max_terms: int = 1_000_000, threads: int = 1) -> None:
    """Trees of over `max_terms` terms, counted before like terms merge, are left out of the exact search."""
    pool = signatures_of(trees, max_terms, threads)
    left_out = int(np.count_nonzero((pool.terms == 0) & (np.diff(pool.offsets) > 0)))
    facts = {"max_terms": max_terms, "trees": len(trees), "left_out": left_out, "labels": trees.label_names}
    save_arrays(output, pool._asdict(), facts)


def signatures_of(trees: Trees, max_terms: int, threads: int = 1) -> Signatures:
    parts = map_in_threads(
        lambda start: sign(trees, start, start + TREES_PER_TASK, max_terms),
        range(0, max(len(trees), 1), TREES_PER_TASK),
        threads,
        "Expanding polynomials",
    )
    counts = map(np.concatenate, zip(*parts, strict=True))
    return Signatures(*map(read_only, (trees.offsets, trees.heads, trees.labels, *counts)))


def load_pool(index: Path, inputs: Trees) -> tuple[Signatures, Trees, int]:
    """The pool, the inputs with their labels numbered like the pool's, and the cap on terms."""
    arrays, facts = load_arrays(index)
    names = list(dict.fromkeys([*facts["labels"], *inputs.label_names]))
    new_ids = np.array([names.index(name) for name in inputs.label_names], np.int16)
    renumbered = Trees(inputs.offsets, inputs.heads, new_ids[inputs.labels], names)
    return Signatures(**arrays), renumbered, facts["max_terms"]
