"""Running a selector."""

from shotpick.corpus.draws import shuffled_ids
from shotpick.errors import ShotpickError
from shotpick.select.ranking import Ranking
from shotpick.select.selector import Search, Selector

MAX_INPUT_CHARACTERS = 50_000


def rank(selector: Selector, search: Search, depth: int) -> list[Ranking]:
    """One ranking an input. A blank input gets an empty one."""
    for number, text in enumerate(search.inputs, 1):
        if len(text) > MAX_INPUT_CHARACTERS:
            raise ShotpickError(f"Input {number} has over {MAX_INPUT_CHARACTERS:,} characters. Split it.")
    if depth == 0 or not search.inputs:
        return [Ranking([], []) for _ in search.inputs]
    rankings = selector.rank(search, min(depth, len(search.pool)))
    return [
        ranking if text.strip() else Ranking([], [])
        for text, ranking in zip(search.inputs, rankings, strict=True)
    ]


def fill_at_random(rankings: list[Ranking], positions: range, pool_size: int, depth: int) -> list[Ranking]:
    """So that every prompt of an experiment has the same number of examples."""
    return [
        ranking.filled(shuffled_ids(pool_size, f"fill {position}"), depth)
        for position, ranking in zip(positions, rankings, strict=True)
    ]
