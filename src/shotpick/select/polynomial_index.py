"""The index for Polynomial Distance: the pool's trees, and a few counts from each one's polynomial."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from shotpick.arrays import load_arrays, save_arrays
from shotpick.kernels import kernel
from shotpick.parallel import map_in_threads
from shotpick.syntax.bounds import count_holders
from shotpick.syntax.expansion import expand, unmerged_terms, variables_of
from shotpick.syntax.trees import Trees

TREES_PER_TASK = 1024


class Pool(NamedTuple):
    """The arrays of `Trees`, and more. A tree that is empty or over the cap has 0 `terms`."""

    offsets: np.ndarray
    heads: np.ndarray
    labels: np.ndarray
    holders: np.ndarray
    terms: np.ndarray


def build_polynomial_index(trees: Trees, output: Path, max_terms: int = 1_000_000, threads: int = 1) -> None:
    """Trees of over `max_terms` terms, counted before like terms merge, are left out of the exact search."""
    pool = Pool(
        trees.offsets,
        trees.heads,
        trees.labels,
        np.zeros(len(trees.heads), np.uint32),
        np.zeros(len(trees), np.uint32),
    )
    map_in_threads(
        lambda start: _summarise(pool, start, min(start + TREES_PER_TASK, len(trees)), max_terms),
        range(0, len(trees), TREES_PER_TASK),
        threads,
        "Expanding polynomials",
    )
    left_out = int(np.count_nonzero((pool.terms == 0) & (np.diff(trees.offsets) > 0)))
    facts = {"max_terms": max_terms, "trees": len(trees), "left_out": left_out, "labels": trees.label_names}
    save_arrays(output, pool._asdict(), facts)


def load_pool(index: Path, inputs: Trees) -> tuple[Pool, Trees, int]:
    """The pool, the inputs with their labels numbered like the pool's, and the cap on terms."""
    arrays, facts = load_arrays(index)
    names = list(dict.fromkeys([*facts["labels"], *inputs.label_names]))
    new_ids = np.array([names.index(name) for name in inputs.label_names], np.int16)
    return (
        Pool(**arrays),
        Trees(inputs.offsets, inputs.heads, new_ids[inputs.labels], names),
        facts["max_terms"],
    )


@kernel
def _summarise(pool: Pool, start: int, stop: int, max_terms: int) -> None:
    for tree in range(start, stop):
        first, last = pool.offsets[tree], pool.offsets[tree + 1]
        heads, labels = pool.heads[first:last], pool.labels[first:last]
        if 0 < unmerged_terms(heads) <= max_terms:
            polynomial = expand(heads, labels)
            pool.terms[tree] = len(polynomial.coefficients)
            for token, count in enumerate(count_holders(polynomial, variables_of(heads, labels))):
                pool.holders[first + token] = count
