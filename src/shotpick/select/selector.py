"""The one interface of all selectors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from shotpick.corpus.pairs import PairTable
from shotpick.select.ranking import Ranking
from shotpick.syntax.trees import Trees


@dataclass(frozen=True)
class Search:
    """What a selector may look at."""

    pool: PairTable
    indexes: Mapping[str, Path]
    """The folders of the indexes that the selector asked for."""
    inputs: Sequence[str]
    trees: Trees | None = None
    """The inputs' trees, if the selector asked for the index `polynomial`."""
    threads: int = 1


class Selector:
    """Ranks a pool for each input. A subclass's constructor takes its options from the config."""

    indexes: ClassVar[tuple[str, ...]] = ()
    """The kinds of index that must be built first."""

    def rank(self, search: Search, depth: int) -> list[Ranking]:
        """One ranking an input, of at most `depth` pairs. `depth` is never above the pool's size."""
        raise NotImplementedError
