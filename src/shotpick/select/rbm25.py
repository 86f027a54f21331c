"""R-BM25 (Agrawal et al. 2023): pick from BM25's best, each time for the n-grams still uncovered."""

import math
from dataclasses import dataclass

import numpy as np

from shotpick.kernels import kernel
from shotpick.parallel import map_in_threads
from shotpick.select.bm25 import search_bm25
from shotpick.select.bounds import Hits
from shotpick.select.ranking import Ranking
from shotpick.select.selector import Search, Selector
from shotpick.select.sentences import Sentences, each_sentence, sentence
from shotpick.select.word_index import WordIndex

ORDERS = 4
TIE = 1e-9
"""Scores this close differ only by the order in which their weights were added."""


@dataclass(frozen=True)
class RBM25(Selector):
    candidates: int = 100
    decay: float = 0.1
    threshold: float = 1.0

    indexes = ("bm25", "bleu-tokens")

    def rank(self, search: Search, depth: int) -> list[Ranking]:
        index = WordIndex(search.indexes["bleu-tokens"])
        queries = each_sentence(index.queries(search.inputs))
        shortlists = search_bm25(search, "bm25", max(self.candidates, depth))

        def rerank(position: int) -> Ranking:
            shortlist = shortlists[position][0]
            counts = _count_ngrams(queries[position], index.sentences, shortlist[: self.candidates])
            picks, scores = _cover(counts, depth, float(self.decay), float(self.threshold))
            return Ranking(shortlist[picks].tolist(), scores.tolist()).filled(shortlist.tolist(), depth)

        return map_in_threads(rerank, range(len(queries)), search.threads, "Re-ranking")


@kernel
def _count_ngrams(query: np.ndarray, sentences: Sentences, candidates: np.ndarray) -> np.ndarray:
    """counts[c, n, i]: how often candidate c holds the (n + 1)-gram that first starts at query[i].

    The last row is the query's own.
    """
    counts = np.zeros((len(candidates) + 1, ORDERS, len(query)))
    _add_ngrams(query, query, counts[-1])
    for row, id_ in enumerate(candidates):
        _add_ngrams(query, sentence(sentences, id_), counts[row])
    return counts


@kernel
def _add_ngrams(query: np.ndarray, terms: np.ndarray, counts: np.ndarray) -> None:
    for start in range(len(terms)):
        counted = 0  # The orders for which an earlier place in the query has this n-gram too.
        for place in range(len(query)):
            if query[place] == terms[start]:
                longest = min(ORDERS, len(query) - place, len(terms) - start)
                shared = 1
                while shared < longest and query[place + shared] == terms[start + shared]:
                    shared += 1
                for order in range(counted, shared):
                    counts[order, place] += 1
                counted = max(counted, shared)


@kernel
def _cover(counts: np.ndarray, depth: int, decay: float, threshold: float) -> Hits:
    weights = counts[-1]
    unused = np.ones(len(counts) - 1, np.bool_)
    picks = np.empty(min(depth, len(unused)), np.int64)
    scores = np.full(len(picks), -1.0)
    for turn in range(len(picks)):
        for candidate in np.flatnonzero(unused):
            score = _recall(weights, counts[candidate])
            if score > scores[turn] + TIE:
                picks[turn], scores[turn] = candidate, score
        if scores[turn] < threshold:
            return picks[:turn], scores[:turn]
        unused[picks[turn]] = False
        for order in range(ORDERS):
            for place in range(weights.shape[1]):
                if counts[picks[turn], order, place]:
                    weights[order, place] *= decay
    return picks, scores


@kernel
def _recall(weights: np.ndarray, counts: np.ndarray) -> float:
    """The geometric mean over the orders of the weighted recall in per cent, smoothed as in BLEU."""
    product = 1.0
    orders = misses = 0
    for order in range(ORDERS):
        total = hit = 0.0
        for place in range(weights.shape[1]):
            total += weights[order, place]
            hit += min(weights[order, place], counts[order, place])
        if total == 0:
            break
        orders += 1
        misses += hit == 0
        product *= 100 * hit / total if hit else 100 / ((1 << misses) * total)
    return math.pow(product, 1 / orders) if misses < orders else 0.0
