"""The true best fuzzy matches of a whole memory. Only identical text scores 1."""

from typing import Any

import numpy as np

from shotpick.kernels import inlined, kernel
from shotpick.parallel import map_in_threads
from shotpick.select.bounds import Scratch, add_impacts, assign_slots, best_by_bound, free_slots
from shotpick.select.edit_distance import edit_distance, make_pattern
from shotpick.select.inverted import MAX_BYTE, Inverted
from shotpick.select.ranking import Ranking
from shotpick.select.selector import Search, Selector
from shotpick.select.sentences import Sentences, fingerprints, sentence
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
        scratch = Scratch(index.term_count, len(index.lengths))
        queries, texts = index.queries(search.inputs), fingerprints(search.inputs)

        def best(position: int) -> Ranking:
            query = queries[position]
            bounds = scratch.bounds(len(query) + MAX_BYTE)
            ids, scores = _best(*pool, query, texts[position], depth, scratch.slots, bounds)
            return Ranking(ids.tolist(), scores.tolist(), fill=ids[scores == 0].tolist())

        return map_in_threads(best, range(len(queries)), search.threads, "Searching")


@inlined
def _exact_score(context: Any, id_: int) -> float:
    sentences, pattern, fingerprint, steps = context
    terms = sentence(sentences, id_)
    edits = float(edit_distance(pattern, terms, steps))
    if edits == 0 and sentences.fingerprints[id_] != fingerprint:
        edits = SPACING_COST
    return 1 - edits / max(pattern.length, len(terms))


@kernel
def _best(
    index: Inverted,
    sentences: Sentences,
    lengths: np.ndarray,
    longest: int,
    query: np.ndarray,
    fingerprint: int,
    depth: int,
    slots: np.ndarray,
    bounds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    tally = assign_slots(query, slots)
    # Stored counts stop at a byte, so a token that the input repeats more often is scaled to stay a bound.
    add_impacts(index, tally.terms, (tally.counts + MAX_BYTE - 1) // MAX_BYTE, tally.counts, bounds)
    _divide_by_longer_length(bounds, lengths, len(query))
    context = (
        sentences,
        make_pattern(query, slots, len(tally.terms)),
        fingerprint,
        np.empty(longest, np.int8),
    )
    hits = best_by_bound(bounds, len(lengths), 1 / BOUND_UNITS, depth, _exact_score, context)
    free_slots(query, slots)
    return hits


@kernel
def _divide_by_longer_length(shared: np.ndarray, lengths: np.ndarray, query_length: int) -> None:
    """Each token of the longer side that the other side lacks costs an edit, which bounds the score."""
    for id_ in range(len(lengths)):
        longer = np.float32(max(lengths[id_], np.int32(query_length)))
        share = min(np.float32(shared[id_]) / longer, np.float32(1))
        shared[id_] = np.int32(share * np.float32(BOUND_UNITS)) + np.int32(2 * (shared[id_] > 0))
