"""Mu et al.'s retrieval: Lucene's best, re-ranked by fuzzy match score without numbers and punctuation."""

from dataclasses import dataclass

import numpy as np

from shotpick.kernels import kernel
from shotpick.parallel import map_in_threads
from shotpick.select.bm25 import search_bm25
from shotpick.select.edit_distance import edit_distance, make_pattern
from shotpick.select.ranking import Ranking
from shotpick.select.selector import Search, Selector
from shotpick.select.sentences import Sentences, each_sentence, sentence
from shotpick.select.tally import Slots, assign_slots, free_slots
from shotpick.select.word_index import WordIndex


@dataclass(frozen=True)
class FMS(Selector):
    candidates: int = 500

    indexes = ("lucene-words", "words")

    def rank(self, search: Search, depth: int) -> list[Ranking]:
        index = WordIndex(search.indexes["words"])
        slots = Slots(index.term_count)
        longest = int(index.lengths.max())
        inputs = index.queries(search.inputs)
        queries = each_sentence(inputs)
        shortlists = search_bm25(search, "lucene-words", max(self.candidates, depth))

        def rerank(position: int) -> Ranking:
            if len(queries[position]) == 0:  # Without words, only the very same text matches.
                same = np.flatnonzero(index.sentences.fingerprints == inputs.fingerprints[position])
                return Ranking.of((id_, 1) for id_ in same[:depth])
            ids, first_scores = shortlists[position]
            ids = ids[first_scores > 0]
            scores = _match_scores(queries[position], index.sentences, ids, longest, slots.of_terms)
            best = np.argsort(-scores, kind="stable")[:depth]
            return Ranking(ids[best].tolist(), scores[best].tolist())

        return map_in_threads(rerank, range(len(queries)), search.threads, "Re-ranking")


@kernel
def _match_scores(
    query: np.ndarray, sentences: Sentences, ids: np.ndarray, longest: int, slots: np.ndarray
) -> np.ndarray:
    pattern = make_pattern(query, slots, len(assign_slots(query, slots).terms))
    steps = np.empty(longest, np.int8)
    scores = np.empty(len(ids))
    for position, id_ in enumerate(ids):
        terms = sentence(sentences, id_)
        scores[position] = 1 - edit_distance(pattern, terms, steps) / max(len(query), len(terms))
    free_slots(query, slots)
    return scores
