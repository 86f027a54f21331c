"""The results of the word selectors as arrays, made a few inputs at a time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from shotpick.parallel import map_in_threads
from shotpick.select.ranking import Ranking
from shotpick.select.sentences import Sentences, stretch

INPUTS_PER_TASK = 128


class Hits(NamedTuple):
    """A row for each input, the best first."""

    ids: np.ndarray
    scores: np.ndarray

    def rankings(self, counts: np.ndarray | None = None) -> Iterator[Ranking]:
        """Of each row's first `counts`, or else of whole rows, in which a score of 0 marks a fill."""
        rows = zip(self.ids.tolist(), self.scores.tolist(), strict=True)
        if counts is not None:
            for (ids, scores), count in zip(rows, counts.tolist(), strict=True):
                yield Ranking(ids[:count], scores[:count])
        else:
            for (ids, scores), fill, row in zip(rows, self.scores == 0, self.ids, strict=True):
                yield Ranking(ids, scores, fill=row[fill].tolist())


def best_first(ids: np.ndarray, scores: np.ndarray, depth: int) -> Hits:
    """Ties go to the earlier column. Two sorts in vector instructions are faster than one stable sort."""
    order = np.argsort(-scores)
    ordered = np.take_along_axis(scores, order, 1)
    places = np.cumsum(np.diff(ordered, prepend=np.inf) != 0, axis=1)
    order = np.sort(places << 32 | order)[:, :depth] & 2**32 - 1
    return Hits(np.take_along_axis(ids, order, 1), ordered[:, :depth])


def in_tasks(
    work: Callable[[Sentences, slice], Hits], queries: Sentences, threads: int, description: str
) -> Hits:
    """`work` gets some of the queries, and their rows among all."""
    count = len(queries.fingerprints)
    size = min(INPUTS_PER_TASK, -(-count // threads))
    tasks = [slice(first, first + size) for first in range(0, count, size)]
    found = map_in_threads(lambda rows: work(stretch(queries, rows), rows), tasks, threads, description)
    return Hits(*map(np.concatenate, zip(*found, strict=True)))
