"""The true best fuzzy matches of a whole memory. Only identical text scores 1."""

from typing import NamedTuple

import numpy as np

from shotpick.kernels import inlined, kernel, lean_kernel
from shotpick.select.bounds import BLOCK, SECTION, add_impacts, pop_lowest, reaching, section_sums
from shotpick.select.edit_distance import Pattern, edit_distance, fewest_edits, make_pattern
from shotpick.select.heap import replace_worst
from shotpick.select.hits import Hits, in_tasks
from shotpick.select.inverted import MAX_BYTE, Inverted
from shotpick.select.ranking import Ranking
from shotpick.select.selector import Search, Selector
from shotpick.select.sentences import Sentences, sentence
from shotpick.select.tally import Slots, assign_slots, free_slots
from shotpick.select.word_index import WordIndex

SPACING_COST = 0.01
"""The edits charged when two texts have the same tokens and still differ."""
BOUND_UNITS = 60_000


class Fuzzy(Selector):
    """1 - edits / longer length, over words, numbers, placeholders and punctuation."""

    indexes = ("fuzzy",)

    def rank(self, search: Search, depth: int) -> list[Ranking]:
        index = WordIndex(search.indexes["fuzzy"])
        pool = (index.inverted, index.sentences, index.lengths, int(index.lengths.max()))
        slots = Slots(index.term_count)

        def best(queries: Sentences, _: slice) -> Hits:
            sums = section_sums(np.diff(queries.offsets).max())
            ids, scores = _search(*pool, queries, depth, sums, slots.of_terms)
            order = np.lexsort((ids, -scores))
            return Hits(np.take_along_axis(ids, order, 1), np.take_along_axis(scores, order, 1))

        return list(in_tasks(best, index.queries(search.inputs), search.threads, "Searching").rankings())


class _Input(NamedTuple):
    pattern: Pattern
    fingerprint: int
    ids: np.ndarray
    scores: np.ndarray
    """A heap of its best so far, with the worst of them first."""


@kernel
def _search(
    index: Inverted,
    pool: Sentences,
    lengths: np.ndarray,
    longest: int,
    queries: Sentences,
    depth: int,
    sums: np.ndarray,
    slots: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    ids = np.zeros((len(queries.fingerprints), depth), np.int64)
    scores, cursors = np.full(ids.shape, -np.inf), np.zeros(len(queries.terms), np.int64)
    steps = np.empty(longest, np.int8)
    for start in range(0, len(lengths), SECTION):
        shared = sums[: len(lengths) - start]
        for row in range(len(ids)):
            query = sentence(queries, row)
            terms, counts = assign_slots(query, slots)
            # Stored counts stop at a byte, so a token that the input repeats more often is scaled up.
            factors = (counts + MAX_BYTE - 1) // MAX_BYTE
            add_impacts(index, terms, factors, counts, cursors[queries.offsets[row] :], start, shared)
            _divide_by_longer_length(shared, lengths[start:], len(query))
            pattern = make_pattern(query, slots, len(terms))
            _offer(
                _Input(pattern, queries.fingerprints[row], ids[row], scores[row]), pool, shared, start, steps
            )
            free_slots(query, slots)
    return ids, scores


@lean_kernel
def _divide_by_longer_length(shared: np.ndarray, lengths: np.ndarray, query_length: int) -> None:
    """Each token of the longer side that the other side lacks costs an edit, which bounds the score."""
    for i in range(len(shared)):
        longer = np.float32(max(lengths[i], np.int32(query_length)))
        share = min(np.float32(shared[i]) / longer, np.float32(1))
        shared[i] = np.int32(share * np.float32(BOUND_UNITS)) + np.int32(2 * (shared[i] > 0))


@lean_kernel
def _offer(wanted: _Input, pool: Sentences, bounds: np.ndarray, start: int, steps: np.ndarray) -> None:
    """Put a section's winners into the heap. Ids only rise, so a tie loses."""
    scores = wanted.scores
    level = bounds.dtype.type(max(scores[0], 0.0) * BOUND_UNITS)
    for first in range(0, len(bounds), BLOCK):
        hopefuls = reaching(bounds[first : first + BLOCK], level)
        while hopefuls:
            place, hopefuls = pop_lowest(hopefuls)
            id_, bound = start + first + place, bounds[first + place] * (1 / BOUND_UNITS)
            score = _score(wanted, pool, id_, bound, steps)
            if score > scores[0]:
                replace_worst(wanted.ids, scores, id_, score)
                level = bounds.dtype.type(max(scores[0], 0.0) * BOUND_UNITS)


@inlined
def _score(wanted: _Input, pool: Sentences, id_: int, bound: float, steps: np.ndarray) -> float:
    """Exact if it beats the worst in the heap."""
    terms, to_beat = sentence(pool, id_), wanted.scores[0]
    longer = max(wanted.pattern.length, len(terms))
    # The bound was rounded up, and many sentences can at best tie. Those need not even be read.
    if 1 - (longer - int(bound * longer)) / longer <= to_beat:
        return to_beat
    if 1 - fewest_edits(wanted.pattern, terms, steps) / longer <= to_beat:
        return to_beat
    edits = float(edit_distance(wanted.pattern, terms, steps))
    if edits == 0 and pool.fingerprints[id_] != wanted.fingerprint:
        edits = SPACING_COST
    return 1 - edits / longer
