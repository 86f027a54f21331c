"""Exact top-k search from upper bounds: add up impacts, then score only what could still win.

The pool is searched a section at a time for many inputs at once, so it is read from memory once for all.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from shotpick.kernels import inlined, lean_kernel
from shotpick.parallel import map_in_threads
from shotpick.select.inverted import RARE, Inverted
from shotpick.select.sentences import Sentences, each_sentence

SECTION = 16_384
BLOCK = 64
"""Sentences that are skipped together if the highest of their bounds is too low."""
INPUTS_PER_TASK = 128

Hits = tuple[np.ndarray, np.ndarray]
"""Ids and their scores, best first."""


class Task(NamedTuple):
    """Some inputs, and the state of their search."""

    queries: Sentences
    cursors: np.ndarray
    """Beside each input's distinct terms, how many of their postings earlier sections have used."""
    ids: np.ndarray
    scores: np.ndarray
    """For each input, a heap of its best so far, with the worst of them first."""
    sums: np.ndarray


def search_in_tasks(
    search: Callable[[Task], None],
    queries: Sentences,
    highest_sum: Callable[[np.ndarray], int],
    depth: int,
    threads: int,
) -> list[Hits]:
    count = len(queries.offsets) - 1
    size = max(1, min(INPUTS_PER_TASK, -(-count // threads)))

    def run(first: int) -> Sequence[Hits]:
        offsets = queries.offsets[first : first + size + 1]
        terms = queries.terms[offsets[0] : offsets[-1]]
        own = Sentences(terms, offsets - offsets[0], queries.fingerprints[first : first + size])
        # Only very long inputs need more than 16 bits.
        fits = max(map(highest_sum, each_sentence(own))) < np.iinfo(np.uint16).max
        sums = np.zeros(SECTION, np.uint16 if fits else np.uint32)
        ids = np.zeros((len(offsets) - 1, depth), np.int64)
        scores = np.full(ids.shape, -np.inf)
        search(Task(own, np.zeros(len(terms), np.int64), ids, scores, sums))
        order = np.lexsort((ids, -scores))
        return list(zip(np.take_along_axis(ids, order, 1), np.take_along_axis(scores, order, 1), strict=True))

    return list(chain.from_iterable(map_in_threads(run, range(0, count, size), threads, "Searching")))


@lean_kernel
def add_impacts(
    index: Inverted,
    terms: np.ndarray,
    factors: np.ndarray,
    caps: np.ndarray,
    cursors: np.ndarray,
    start: int,
    sums: np.ndarray,
) -> None:
    """For each sentence from `start` on, sum min(impact * factor, cap) over the terms."""
    narrow = sums.dtype.type  # Without these casts the loop would run in 64-bit lanes.
    for i in range(len(sums)):
        sums[i] = 0
    for position, term in enumerate(terms):
        factor, cap = narrow(factors[position]), narrow(caps[position])
        if index.common_rows[term] != RARE:
            impacts = index.common_impacts[index.common_rows[term]][start:]
            for i in range(len(sums)):
                sums[i] += min(narrow(impacts[i] * factor), cap)
            continue
        postings = slice(index.rare_offsets[term] + cursors[position], index.rare_offsets[term + 1])
        ids, rare_impacts = index.rare_sentences[postings], index.rare_impacts[postings]
        used = 0
        for i in range(len(ids)):
            if ids[i] >= start + len(sums):
                break
            sums[np.uint32(ids[i] - start)] += min(narrow(rare_impacts[i] * factor), cap)
            used += 1
        cursors[position] += used


@inlined
def offer_section(
    bounds: np.ndarray,
    unit: float,
    start: int,
    ids: np.ndarray,
    scores: np.ndarray,
    score: Callable[[Any, int, float, float], float],
    context: Any,
) -> None:
    """Put the section's winners into a heap, given that no score is above its bound times `unit`.

    `score(context, id, bound, to_beat)` must be exact where it is above `to_beat`. Ids only rise, so
    a tie loses.
    """
    level = bounds.dtype.type(max(scores[0], 0.0) / unit)
    for first in range(0, len(bounds), BLOCK):
        hopefuls = _reaching(bounds[first : first + BLOCK], level)
        while hopefuls:
            place = first + int(np.int64(trailing_zeros(hopefuls)))
            hopefuls &= hopefuls - np.uint64(1)
            if bounds[place] * unit > scores[0]:
                exact = score(context, start + place, bounds[place] * unit, scores[0])
                if exact > scores[0]:
                    _replace_worst(ids, scores, start + place, exact)
                    level = bounds.dtype.type(max(scores[0], 0.0) / unit)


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
def _replace_worst(ids: np.ndarray, scores: np.ndarray, id_: int, score: float) -> None:
    place = 0
    while 2 * place + 1 < len(ids):
        child = 2 * place + 1
        if child + 1 < len(ids):
            child += _is_worse(scores[child + 1], ids[child + 1], scores[child], ids[child])
        if not _is_worse(scores[child], ids[child], score, id_):
            break
        ids[place], scores[place] = ids[child], scores[child]
        place = child
    ids[place], scores[place] = id_, score


@inlined
def _is_worse(score: float, id_: int, other_score: float, other_id: int) -> bool:
    return (score < other_score) | (
        (score == other_score) & (id_ > other_id)
    )  # Branches would be guessed wrong.
