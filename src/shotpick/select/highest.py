"""Each input's highest bounds in a pool.

Bounds over a floor pile up, and a full pile is cut back, which raises the floor. Unlike a heap, that needs no
branches that the processor would guess wrong.
"""

from typing import NamedTuple

import numpy as np

from shotpick.kernels import inlined, kernel, lean_kernel
from shotpick.select.bounds import BLOCK, SECTION, add_impacts, pop_lowest
from shotpick.select.inverted import Inverted
from shotpick.select.sentences import Sentences, sentence
from shotpick.select.tally import assign_slots, free_slots


class Pile(NamedTuple):
    ids: np.ndarray
    bounds: np.ndarray
    width: int
    """How many to keep."""


@kernel
def highest_bounds(
    index: Inverted, queries: Sentences, width: int, sums: np.ndarray, slots: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A row of `width` rising ids for each query, and their bounds. Ties go to the lower id."""
    size, shape = index.common_impacts.shape[1], (len(queries.fingerprints), 2 * width + BLOCK)
    ids, bounds = np.empty(shape, np.int64), np.empty(shape, sums.dtype)
    counts, floors = np.zeros(len(ids), np.int64), np.zeros(len(ids), sums.dtype)
    cursors = np.zeros(len(queries.terms), np.int64)
    no_caps = np.full(len(cursors), np.iinfo(sums.dtype).max)
    for start in range(0, size, SECTION):
        section = sums[: size - start]
        for row in range(len(ids)):
            query = sentence(queries, row)
            terms, factors = assign_slots(query, slots)
            free_slots(query, slots)
            add_impacts(index, terms, factors, no_caps, cursors[queries.offsets[row] :], start, section)
            pile = Pile(ids[row], bounds[row], width)
            counts[row], floors[row] = _pile_up(pile, counts[row], floors[row], section, start)
            if start + SECTION >= size:
                _cut(pile, counts[row])
    return ids[:, :width], bounds[:, :width]


@lean_kernel
def _pile_up(pile: Pile, count: int, floor: int, sums: np.ndarray, start: int) -> tuple[int, int]:
    """Returns the new count and floor."""
    for first in range(0, len(sums), BLOCK):
        hopefuls = _reaching(sums[first : first + BLOCK], floor)
        while hopefuls:
            place, hopefuls = pop_lowest(hopefuls)
            pile.ids[count], pile.bounds[count] = start + first + place, sums[first + place]
            count += 1
        if count > 2 * pile.width:
            count, floor = pile.width, sums.dtype.type(_cut(pile, count) + 1)
    return count, floor


@inlined
def _reaching(block: np.ndarray, level: int) -> np.uint64:
    """A bit for each bound that is at least `level`. Mostly there is none, which is quicker to see."""
    highest = block.dtype.type(0)
    for i in range(len(block)):
        highest = max(highest, block[i])
    bits = np.uint64(0)
    if highest >= level:
        for i in range(len(block)):
            bits |= np.uint64(block[i] >= level) << np.uint64(i)
    return bits


@lean_kernel
def _cut(pile: Pile, count: int) -> int:
    """Move the highest bounds to the front, in their order, and return the lowest of them."""
    ids, bounds, lowest = pile.ids, pile.bounds[:count], 0
    for bit in range(8 * bounds.itemsize - 1, -1, -1):
        lowest |= (_count_reaching(bounds, lowest | 1 << bit) >= pile.width) << bit
    ties, kept = pile.width - _count_reaching(bounds, lowest + 1), np.uint64(0)
    for i in range(len(bounds)):
        bound = bounds[i]
        ids[kept], bounds[kept] = ids[i], bound
        ties -= bound == lowest
        kept += np.uint64((bound > lowest) | ((bound == lowest) & (ties >= 0)))
    return lowest


@lean_kernel
def _count_reaching(bounds: np.ndarray, level: int) -> int:
    narrow_level, count = bounds.dtype.type(level), np.int32(0)
    for i in range(len(bounds)):
        count = np.int32(count + (bounds[i] >= narrow_level))
    return int(count)
