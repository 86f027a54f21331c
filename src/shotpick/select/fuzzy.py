"""The true best fuzzy matches of a whole memory. Only identical text scores 1."""

from typing import Any

import numpy as np

from shotpick.kernels import inlined, kernel, lean_kernel
from shotpick.select.bounds import SECTION, Task, add_impacts, offer_section, search_in_tasks
from shotpick.select.edit_distance import edit_distance, fewest_edits, make_pattern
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
        found = search_in_tasks(
            lambda task: _search(*pool, task, slots.of_terms),
            index.queries(search.inputs),
            len,
            depth,
            search.threads,
        )
        return [
            Ranking(ids.tolist(), scores.tolist(), fill=ids[scores == 0].tolist()) for ids, scores in found
        ]


@kernel
def _search(
    index: Inverted, sentences: Sentences, lengths: np.ndarray, longest: int, task: Task, slots: np.ndarray
) -> None:
    steps = np.empty(longest, np.int8)
    for start in range(0, len(lengths), SECTION):
        shared = task.sums[: len(lengths) - start]
        for number in range(len(task.ids)):
            query = sentence(task.queries, number)
            terms, counts = assign_slots(query, slots)
            # Stored counts stop at a byte, so a token that the input repeats more often is scaled up.
            factors = (counts + MAX_BYTE - 1) // MAX_BYTE
            add_impacts(
                index, terms, factors, counts, task.cursors[task.queries.offsets[number] :], start, shared
            )
            _divide_by_longer_length(shared, lengths[start:], len(query))
            context = (
                sentences,
                make_pattern(query, slots, len(terms)),
                task.queries.fingerprints[number],
                steps,
            )
            _offer(shared, start, task.ids[number], task.scores[number], context)
            free_slots(query, slots)


@lean_kernel
def _divide_by_longer_length(shared: np.ndarray, lengths: np.ndarray, query_length: int) -> None:
    """Each token of the longer side that the other side lacks costs an edit, which bounds the score."""
    for i in range(len(shared)):
        longer = np.float32(max(lengths[i], np.int32(query_length)))
        share = min(np.float32(shared[i]) / longer, np.float32(1))
        shared[i] = np.int32(share * np.float32(BOUND_UNITS)) + np.int32(2 * (shared[i] > 0))


@inlined
def _exact_score(context: Any, id_: int, bound: float, to_beat: float) -> float:
    sentences, pattern, fingerprint, steps = context
    terms = sentence(sentences, id_)
    longer = max(pattern.length, len(terms))
    # The bound was rounded up, and many sentences can at best tie. Those need not even be read.
    if 1 - (longer - int(bound * longer)) / longer <= to_beat:
        return to_beat
    if 1 - fewest_edits(pattern, terms) / longer <= to_beat:
        return to_beat
    edits = float(edit_distance(pattern, terms, steps))
    if edits == 0 and sentences.fingerprints[id_] != fingerprint:
        edits = SPACING_COST
    return 1 - edits / longer


@lean_kernel
def _offer(bounds: np.ndarray, start: int, ids: np.ndarray, scores: np.ndarray, context: Any) -> None:
    offer_section(bounds, 1 / BOUND_UNITS, start, ids, scores, _exact_score, context)
