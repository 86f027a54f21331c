"""The pool's nearest trees by Polynomial Distance."""

from bisect import insort
from fractions import Fraction
from pathlib import Path

import numpy as np

from shotpick.kernels import kernel
from shotpick.parallel import map_in_threads
from shotpick.select.polynomial_index import Pool, load_pool
from shotpick.select.polynomial_paths import search_paths
from shotpick.select.ranking import Ranking
from shotpick.syntax.bounds import count_holders, unshared
from shotpick.syntax.distance import sum_of_nearest
from shotpick.syntax.expansion import expand, unmerged_terms, variables_of
from shotpick.syntax.trees import Trees

PATH_FALLBACK = "path-fallback"


def search_polynomials(
    index: Path, inputs: Trees, depth: int, threads: int = 1, shortlist: bool = False
) -> list[Ranking]:
    pool, inputs, max_terms = load_pool(index, inputs)

    def tokens(trees: Pool | Trees, number: int) -> tuple[np.ndarray, np.ndarray]:
        span = slice(trees.offsets[number], trees.offsets[number + 1])
        return trees.heads[span].copy(), trees.labels[span].copy()

    def rank(number: int) -> Ranking:
        heads, labels = tokens(inputs, number)
        if not len(heads) or not depth:
            return Ranking([], [])
        if unmerged_terms(heads) > max_terms:
            (ranking,) = search_paths(index, Trees.pack([inputs[number]]), None, depth)
            return Ranking(ranking.ids, ranking.scores, [PATH_FALLBACK])
        wanted, variables = expand(heads, labels), variables_of(heads, labels)
        terms = len(wanted.coefficients)
        bounds = _bounds(
            pool, variables, count_holders(wanted, variables), terms, 2 * len(inputs.label_names)
        )
        best: list[tuple[Fraction, int]] = []
        for tree in np.argsort(bounds)[: 2000 if shortlist else None]:
            worst = float(best[-1][0]) if len(best) == depth else np.inf
            if bounds[tree] > worst or not pool.terms[tree]:
                break
            other, count = expand(*tokens(pool, tree)), terms + int(pool.terms[tree])
            limit = worst * count + 1
            total = sum_of_nearest(wanted, other, limit)
            total += sum_of_nearest(other, wanted, limit - total)
            insort(best, (Fraction(total, count), tree))
            del best[depth:]
        return Ranking.of((tree, float(distance)) for distance, tree in best)

    return map_in_threads(rank, range(len(inputs)), threads, "Comparing polynomials")


@kernel
def _bounds(pool: Pool, variables: np.ndarray, holders: np.ndarray, terms: int, size: int) -> np.ndarray:
    bounds = np.full(len(pool.terms), np.inf)
    for tree in range(len(bounds)):
        if pool.terms[tree]:
            first, last = pool.offsets[tree], pool.offsets[tree + 1]
            others = variables_of(pool.heads[first:last], pool.labels[first:last])
            total = unshared(variables, holders, others, size)
            total += unshared(others, pool.holders[first:last], variables, size)
            bounds[tree] = total / (terms + pool.terms[tree])
    return bounds
