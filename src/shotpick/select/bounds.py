"""Exact top-k search from upper bounds: add up impacts, then score only what could still win."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from shotpick.kernels import inlined, kernel
from shotpick.select.inverted import RARE, Inverted

STRIP = 4096
"""Sentences whose bounds stay in the first-level cache while all common terms are added."""
BLOCK = 64
"""Sentences that are skipped together if the highest of their bounds is too low."""
WIDENING = 32


class Tally(NamedTuple):
    """An input's distinct terms. Term i has the slot i + 1; slot 0 stands for any other term."""

    terms: np.ndarray
    counts: np.ndarray


class Scratch(threading.local):
    """Arrays as large as the pool or its vocabulary, which each thread reuses for all its inputs."""

    def __init__(self, term_count: int, size: int = 0) -> None:
        self.slots = np.zeros(term_count, np.int32)
        self._narrow_bounds = np.zeros(-(-size // BLOCK) * BLOCK, np.uint16)

    def bounds(self, highest: int) -> np.ndarray:
        """Room for sums up to `highest`. Only very long inputs need more than 16 bits."""
        narrow = self._narrow_bounds
        return narrow if highest < np.iinfo(narrow.dtype).max else np.zeros(len(narrow), np.uint32)


@kernel
def assign_slots(query: np.ndarray, slots: np.ndarray) -> Tally:
    """Number the query's terms in `slots`, which must be all zero, and which `free_slots` restores."""
    terms = np.empty(len(query), np.int64)
    counts = np.zeros(len(query), np.int64)
    distinct = 0
    for term in query:
        if slots[term] == 0:
            terms[distinct] = term
            distinct += 1
            slots[term] = distinct
        counts[slots[term] - 1] += 1
    return Tally(terms[:distinct], counts[:distinct])


@inlined
def free_slots(query: np.ndarray, slots: np.ndarray) -> None:
    for term in query:
        slots[term] = 0


@kernel
def add_impacts(
    index: Inverted, terms: np.ndarray, factors: np.ndarray, caps: np.ndarray, sums: np.ndarray
) -> None:
    """For every sentence, set `sums` to the sum over the terms of min(impact * factor, cap)."""
    narrow = sums.dtype.type  # Without these casts the loop would run in 64-bit lanes.
    size = index.common_impacts.shape[1]
    for start in range(0, size, STRIP):
        strip = sums[start : min(start + STRIP, size)]
        strip[:] = 0
        for position, term in enumerate(terms):
            if index.common_rows[term] != RARE:
                impacts = index.common_impacts[index.common_rows[term]][start : start + STRIP]
                factor, cap = narrow(factors[position]), narrow(caps[position])
                for i in range(len(strip)):
                    strip[i] += min(narrow(impacts[i] * factor), cap)
    for position, term in enumerate(terms):
        postings = slice(index.rare_offsets[term], index.rare_offsets[term + 1])
        ids, rare_impacts = index.rare_sentences[postings], index.rare_impacts[postings]
        for i in range(len(ids)):
            sums[ids[i]] += min(rare_impacts[i] * factors[position], caps[position])


@inlined
def best_by_bound(
    bounds: np.ndarray, size: int, unit: float, depth: int, score: Callable[[Any, int], float], context: Any
) -> tuple[np.ndarray, np.ndarray]:
    """The ids and scores of the `depth` best sentences, where score(context, id) <= bounds[id] * unit.

    Sentences are visited in bands of falling bound, so the score to beat is high from early on.
    """
    ids = np.full(depth, size, np.int64)
    scores = np.full(depth, -np.inf)
    maxima = _block_maxima(bounds)
    ceiling = 1 << 40
    wanted_blocks = depth
    while ceiling > 0 and (ceiling - 1) * unit >= scores[-1]:
        floor = min(_level_reached_by(maxima, wanted_blocks), ceiling)
        for id_ in _band(bounds, maxima, size, max(floor, int(max(scores[-1], 0.0) / unit)), ceiling):
            if _outranks(bounds[id_] * unit, id_, scores[-1], ids[-1]):
                _insert(ids, scores, id_, score(context, id_))
        ceiling = floor
        wanted_blocks *= WIDENING
    return ids, scores


@kernel
def _block_maxima(bounds: np.ndarray) -> np.ndarray:
    maxima = np.empty(len(bounds) // BLOCK, bounds.dtype)
    for block in range(len(maxima)):
        members = bounds[block * BLOCK : (block + 1) * BLOCK]
        highest = bounds.dtype.type(0)
        for i in range(len(members)):
            highest = max(highest, members[i])
        maxima[block] = highest
    return maxima


@kernel
def _level_reached_by(maxima: np.ndarray, count: int) -> int:
    """The `count`-th highest value, found bit by bit; 0 if there are fewer."""
    level = 0
    for bit in range(8 * maxima.itemsize - 1, -1, -1):
        trial = maxima.dtype.type(level | 1 << bit)
        reached = np.int32(0)
        for i in range(len(maxima)):
            reached = np.int32(reached + (maxima[i] >= trial))
        if reached >= count:
            level |= 1 << bit
    return level


@kernel
def _band(bounds: np.ndarray, maxima: np.ndarray, size: int, floor: int, ceiling: int) -> np.ndarray:
    """The ids whose bound is at least `floor` and below `ceiling`."""
    blocks = np.flatnonzero(maxima >= floor)
    found = np.empty(len(blocks) * BLOCK, np.uint32)
    count = 0
    for block in blocks:
        members = bounds[block * BLOCK : min((block + 1) * BLOCK, size)]
        for i in range(len(members)):
            if members[i] >= floor and members[i] < ceiling:
                found[count] = block * BLOCK + i
                count += 1
    return found[:count]


@inlined
def _outranks(score: float, id_: int, other_score: float, other_id: int) -> bool:
    return score > other_score or (score == other_score and id_ < other_id)


@kernel
def _insert(ids: np.ndarray, scores: np.ndarray, id_: int, score: float) -> None:
    place = len(ids)
    while place > 0 and _outranks(score, id_, scores[place - 1], ids[place - 1]):
        place -= 1
        if place + 1 < len(ids):
            ids[place + 1], scores[place + 1] = ids[place], scores[place]
    if place < len(ids):
        ids[place], scores[place] = id_, score
