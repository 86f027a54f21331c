"""BM25, as rank_bm25 and as Lucene define it."""

from collections.abc import Sequence

import numpy as np

from shotpick.kernels import inlined, kernel, lean_kernel
from shotpick.select.bounds import SECTION, Hits, Task, add_impacts, offer_section, search_in_tasks
from shotpick.select.inverted import Inverted
from shotpick.select.ranking import Ranking
from shotpick.select.selector import Search, Selector
from shotpick.select.sentences import Sentences, each_sentence, sentence
from shotpick.select.tally import Slots, assign_slots, free_slots
from shotpick.select.weights import Weights, weight
from shotpick.select.word_index import WordIndex

ROUNDING_MARGIN = 1 + 1e-9
WIDENING = 8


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
    """Bounds are close to scores, so the sentences with the highest bounds nearly always hold the best."""
    index = WordIndex(search.indexes[kind])
    inverted, weights, size = index.inverted, index.weights, len(index.lengths)
    slots = Slots(index.term_count)
    depth = min(depth, size)

    def best(texts: Sequence[str], width: int) -> list[Hits]:
        queries = index.queries(texts)
        shortlists = search_in_tasks(
            lambda task: _highest_bounds(inverted, index.unit * ROUNDING_MARGIN, task, slots.of_terms),
            queries,
            lambda query: inverted.highest_impacts[query].sum(),
            min(width, size),
            search.threads,
        )
        found = []
        for text, query, (ids, bounds) in zip(texts, each_sentence(queries), shortlists, strict=True):
            scores = _exact_scores(index.sentences, weights, query, ids, slots.of_terms)
            order = np.lexsort((ids, -scores))[:depth]
            # What was left out has a bound no higher than the last one's, and if equal, a higher id.
            is_certain = width >= size or (scores[order[-1]], -ids[order[-1]]) >= (bounds[-1], -ids[-1])
            found.append((ids[order], scores[order]) if is_certain else best([text], WIDENING * width)[0])
        return found

    return best(search.inputs, depth + depth // 4 + 16)


@kernel
def _highest_bounds(index: Inverted, unit: float, task: Task, slots: np.ndarray) -> None:
    size = index.common_impacts.shape[1]
    no_caps = np.full(len(task.cursors), np.iinfo(task.sums.dtype).max)
    for start in range(0, size, SECTION):
        sums = task.sums[: size - start]
        for number in range(len(task.ids)):
            query = sentence(task.queries, number)
            terms, counts = assign_slots(query, slots)
            free_slots(query, slots)
            add_impacts(
                index, terms, counts, no_caps, task.cursors[task.queries.offsets[number] :], start, sums
            )
            _offer(sums, unit, start, task.ids[number], task.scores[number])


@inlined
def _bound_itself(_context: None, _id: int, bound: float, _to_beat: float) -> float:
    return bound


@lean_kernel
def _offer(bounds: np.ndarray, unit: float, start: int, ids: np.ndarray, scores: np.ndarray) -> None:
    offer_section(bounds, unit, start, ids, scores, _bound_itself, None)


@kernel
def _exact_scores(
    sentences: Sentences, weights: Weights, query: np.ndarray, ids: np.ndarray, slots: np.ndarray
) -> np.ndarray:
    counts = np.empty(len(assign_slots(query, slots).terms) + 1, np.int32)
    starts, ends = sentences.offsets[ids], sentences.offsets[ids + 1]
    scores = np.zeros(len(ids))
    for row in range(len(ids)):
        counts[:] = 0
        for place in range(starts[row], ends[row]):
            counts[slots[sentences.terms[place]]] += 1
        for term in query:
            if counts[slots[term]]:
                scores[row] += weight(weights, term, counts[slots[term]], ends[row] - starts[row])
    free_slots(query, slots)
    return scores
