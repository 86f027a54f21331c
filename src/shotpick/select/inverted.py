"""Building the inverted index that BM25 and fuzzy matching share.

It holds each term's *impact* on each sentence: a BM25 weight rounded up to a whole number of units,
or a count. Adding impacts up gives bounds, and only sentences with high bounds are scored exactly.
"""

from typing import NamedTuple

import numpy as np

from shotpick.kernels import kernel
from shotpick.select.sentences import Sentences, sentence
from shotpick.select.weights import Weighting, Weights, weight

# A term in more than this share of the pool gets a byte for every sentence, which adds up much faster.
COMMON_SHARE = 1 / 64
MAX_COMMON_TERMS = 256
MAX_BYTE = 255
RARE = -1


class Inverted(NamedTuple):
    common_rows: np.ndarray
    """For each term, its row of `common_impacts`, or RARE."""
    common_impacts: np.ndarray
    rare_offsets: np.ndarray
    rare_sentences: np.ndarray
    rare_impacts: np.ndarray
    highest_impacts: np.ndarray


def invert(
    sentences: Sentences, term_count: int, weighting: Weighting | None
) -> tuple[Inverted, Weights, float]:
    """The index, its weights, and the weight that one unit of impact stands for (0 for counts)."""
    size = len(sentences.offsets) - 1
    frequencies = _sentences_per_term(sentences, term_count)
    common = np.flatnonzero(frequencies > size * COMMON_SHARE)
    common = common[np.argsort(-frequencies[common], kind="stable")[:MAX_COMMON_TERMS]]
    rows = np.full(term_count, RARE, np.int32)
    rows[common] = np.arange(len(common))
    rare_offsets = np.concatenate(([0], np.cumsum(np.where(rows == RARE, frequencies, 0))))

    weights, unit = Weights(np.zeros(0), 0.0, 0.0, 0.0, 0.0), 0.0
    if weighting:
        weights = weighting(frequencies, size, len(sentences.terms) / size)
        highest_common_idf = weights.idf[common].max(initial=1.0)
        unit = highest_common_idf * weights.gain / (MAX_BYTE - 1)

    index = Inverted(
        common_rows=rows,
        common_impacts=np.zeros((len(common), size), np.uint8),
        rare_offsets=rare_offsets,
        rare_sentences=np.empty(rare_offsets[-1], np.uint32),
        rare_impacts=np.empty(rare_offsets[-1], np.uint16),
        highest_impacts=np.zeros(term_count, np.uint16),
    )
    _fill(index, sentences, weights, unit)
    return index, weights, unit


@kernel
def _sentences_per_term(sentences: Sentences, term_count: int) -> np.ndarray:
    frequencies = np.zeros(term_count, np.int64)
    last_seen = np.full(term_count, -1, np.int32)
    for id_ in range(len(sentences.offsets) - 1):
        for term in sentence(sentences, id_):
            frequencies[term] += last_seen[term] != id_
            last_seen[term] = id_
    return frequencies


@kernel
def _fill(index: Inverted, sentences: Sentences, weights: Weights, unit: float) -> None:
    counts = np.zeros(len(index.common_rows), np.int32)
    next_free = index.rare_offsets.copy()
    for id_ in range(len(sentences.offsets) - 1):
        terms = sentence(sentences, id_)
        for term in terms:
            counts[term] += 1
        for term in terms:
            count = int(counts[term])
            if count == 0:
                continue
            if unit:
                impact = max(0, int(np.ceil(weight(weights, term, count, len(terms)) / unit)))
            else:
                impact = min(count, MAX_BYTE)
            counts[term] = 0
            index.highest_impacts[term] = max(index.highest_impacts[term], impact)
            if index.common_rows[term] == RARE:
                index.rare_sentences[next_free[term]] = id_
                index.rare_impacts[next_free[term]] = impact
                next_free[term] += 1
            else:
                index.common_impacts[index.common_rows[term], id_] = impact
