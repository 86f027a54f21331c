"""Pairs in the columns of a table."""

from collections import Counter
from collections.abc import Iterator

from shotpick.corpus.datafile import DataFile
from shotpick.corpus.pairs import Pair


def read_tsv(file: DataFile, source: str, target: str, skipped: Counter[str]) -> Iterator[Pair]:
    """`source<TAB>target`. A quotation mark is text."""
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            skipped["empty"] += 1
        elif len(cells := line.split("\t")) == 2:
            yield Pair(*cells)
        else:
            raise file.error(number, f"has {len(cells)} columns. Give two: source<TAB>target.")
