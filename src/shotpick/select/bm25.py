"""BM25, as rank_bm25 and as Lucene define it."""

from typing import Any

import numpy as np

from shotpick.kernels import inlined, kernel
from shotpick.parallel import map_in_threads
from shotpick.select.bounds import Scratch, add_impacts, assign_slots, best_by_bound, free_slots
from shotpick.select.inverted import Inverted
from shotpick.select.ranking import Ranking
from shotpick.select.selector import Search, Selector
from shotpick.select.sentences import Sentences, sentence
from shotpick.select.weights import Weights, weight
from shotpick.select.word_index import WordIndex

Hits = tuple[np.ndarray, np.ndarray]
"""Ids and their scores, best first."""

ROUNDING_MARGIN = 1 + 1e-9


class BM25(Selector):
    """rank_bm25's scores on cased tokens. Like that library, it ranks sentences that score 0."""

    indexes = ("bm25",)

    def rank(self, search: Search, depth: int) -> list[Ranking]:
        return [
            Ranking(ids.tolist(), scores.tolist(), fill=ids[scores == 0].tolist())
            for ids, scores in search_bm25(search, "bm25", depth)
        ]


class Lucene(Selector):
    """Lucene's formula on lower-cased tokens. Only sentences that share a token are ranked."""

    indexes = ("lucene",)

    def rank(self, search: Search, depth: int) -> list[Ranking]:
        return [
            Ranking(ids[scores > 0].tolist(), scores[scores > 0].tolist())
            for ids, scores in search_bm25(search, "lucene", depth)
        ]


def search_bm25(search: Search, kind: str, depth: int) -> list[Hits]:
    index = WordIndex(search.indexes[kind])
    inverted, weights, size = index.inverted, index.weights, len(index.lengths)
    scratch = Scratch(index.term_count, size)
    unit = index.unit * ROUNDING_MARGIN

    def best(query: np.ndarray) -> Hits:
        bounds = scratch.bounds(inverted.highest_impacts[query].sum())
        return _best(inverted, index.sentences, weights, unit, query, min(depth, size), scratch.slots, bounds)

    return map_in_threads(best, index.queries(search.inputs), search.threads, "Searching")


@inlined
def _exact_score(context: Any, id_: int) -> float:
    sentences, weights, query, slots, counts = context
    terms = sentence(sentences, id_)
    counts[:] = 0
    for term in terms:
        counts[slots[np.uint32(term)]] += 1
    score = 0.0
    for term in query:
        if counts[slots[term]]:
            score += weight(weights, term, counts[slots[term]], len(terms))
    return score


@kernel
def _best(
    index: Inverted,
    sentences: Sentences,
    weights: Weights,
    unit: float,
    query: np.ndarray,
    depth: int,
    slots: np.ndarray,
    bounds: np.ndarray,
) -> Hits:
    tally = assign_slots(query, slots)
    add_impacts(
        index, tally.terms, tally.counts, np.full(len(tally.terms), np.iinfo(bounds.dtype).max), bounds
    )
    context = (sentences, weights, query, slots, np.zeros(len(tally.terms) + 1, np.int32))
    hits = best_by_bound(bounds, len(sentences.fingerprints), unit, depth, _exact_score, context)
    free_slots(query, slots)
    return hits
