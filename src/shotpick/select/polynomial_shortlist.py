"""A guess at each input's nearest trees, from signatures alone.

A feature's share is the fraction of a polynomial's terms that have it. A term is taken to lie far from a
polynomial if it has features that are rare there, or lacks features that are common there. The weights were
fitted to the exact results for English inputs and Europarl.
"""

from typing import Any, NamedTuple

import numpy as np

from shotpick.kernels import kernel
from shotpick.parallel import map_in_threads
from shotpick.syntax.signatures import FeatureTable, Signatures, features_of

ABSENT_WEIGHT, RARE_WEIGHT, COMMON_WEIGHT = 1.0, 1.3, 1.8
ID_BITS = 32
STEPS_PER_UNIT, HIGHEST_ESTIMATE = 1024, 2**20


class _Inputs(NamedTuple):
    """Single-precision arrays with a column an input."""

    shares: np.ndarray
    surcharges: np.ndarray
    degrees: np.ndarray
    cost_of_lacking_all: np.ndarray
    terms: np.ndarray
    mean_coefficients: np.ndarray


def shortlists(table: FeatureTable, pool: Signatures, length: int, threads: int) -> np.ndarray:
    """A row of pool ids for each input, the most promising first."""
    shares = table.holders / table.terms
    columns = (
        shares,
        _surcharge(shares),
        shares.sum(axis=0),
        _cost_of_lacking(shares).sum(axis=0),
        table.terms,
        table.coefficient_sums / table.terms,
    )
    inputs = _Inputs(*(array.astype(np.float32) for array in columns))
    heaps = map_in_threads(
        lambda trees: _lowest_keys(inputs, table.first_rows, pool, trees, min(length, len(trees))),
        np.array_split(np.flatnonzero(pool.terms), threads),
        threads,
        "Shortlisting",
    )
    return np.sort(np.hstack(heaps))[:, :length] % 2**ID_BITS


@kernel
def _cost_of_lacking(share: Any) -> Any:
    return COMMON_WEIGHT * share**2


@kernel
def _surcharge(share: Any) -> Any:
    """What having a feature costs over lacking it, counted from that figure for an absent feature."""
    return RARE_WEIGHT * ((1 - share) ** 2 - 1) - ABSENT_WEIGHT * (share > 0) - _cost_of_lacking(share)


@kernel
def _lowest_keys(
    inputs: _Inputs, first_rows: np.ndarray, pool: Signatures, trees: np.ndarray, length: int
) -> np.ndarray:
    heaps = np.full((len(inputs.terms), length), np.iinfo(np.int64).max)
    highest = np.full(len(heaps), np.iinfo(np.int64).max)
    for tree in trees:
        keys = _keys(inputs, first_rows, pool, tree)
        for column in range(len(keys)):
            if keys[column] < highest[column]:
                highest[column] = _replace_highest(heaps[column], keys[column])
    return heaps


@kernel
def _keys(inputs: _Inputs, first_rows: np.ndarray, pool: Signatures, tree: int) -> np.ndarray:
    """For each input, the estimated distance followed by the tree's id, as one integer.

    Each side starts as if the two had no feature in common; the tree's features then correct that.
    """
    terms, count = np.float32(pool.terms[tree]), len(inputs.terms)
    from_input, from_tree = np.zeros(count, np.float32), np.zeros(count, np.float32)
    degree = cost_of_lacking_all = np.float32(0)
    rows, holders = features_of(pool, tree, first_rows)
    for feature in range(len(rows)):
        row, share = np.uint64(rows[feature]), np.float32(holders[feature] / terms)
        surcharge = np.float32(_surcharge(share))
        degree += share
        cost_of_lacking_all += np.float32(_cost_of_lacking(share))
        for column in range(count):
            from_input[column] += inputs.shares[row, column] * surcharge
            from_tree[column] += inputs.surcharges[row, column] * share

    unshared = np.float32(ABSENT_WEIGHT + RARE_WEIGHT)
    mean_coefficient = np.float32(pool.coefficient_sums[tree] / terms)
    keys = np.empty(count, np.int64)
    for column in range(count):
        forth = from_input[column] + unshared * inputs.degrees[column] + cost_of_lacking_all
        back = from_tree[column] + unshared * degree + inputs.cost_of_lacking_all[column]
        estimate = (inputs.terms[column] * forth + terms * back) / (inputs.terms[column] + terms)
        estimate += abs(inputs.mean_coefficients[column] - mean_coefficient)
        keys[column] = int(min(estimate, HIGHEST_ESTIMATE) * STEPS_PER_UNIT) << ID_BITS | tree
    return keys


@kernel
def _replace_highest(heap: np.ndarray, key: int) -> int:
    """Sink a key from the top of a max-heap, and return the new top."""
    parent, child = 0, 1
    while child < len(heap):
        child += heap[min(child + 1, len(heap) - 1)] > heap[child]
        if heap[child] < key:
            break
        heap[parent] = heap[child]
        parent, child = child, 2 * child + 1
    heap[parent] = key
    return heap[0]
