"""Holding a test set out of a corpus, and finding the test sentences that a pool already has."""

from itertools import islice
from pathlib import Path
from typing import Any

from shotpick.corpus.draws import shuffled_ids
from shotpick.corpus.pairs import PairTable, write_pairs
from shotpick.errors import ShotpickError
from shotpick.files import write_json


def split_corpus(
    corpus: Path, source: str, size: int, seed: int, held_out: bool, output: Path
) -> dict[str, Any]:
    """Write the `size` pairs that are held out in this direction, or else the rest."""
    pairs = PairTable([corpus], source)
    if size >= len(pairs):
        raise ShotpickError(
            f"{corpus} has {len(pairs):,} pairs, so `holdout: {size}` leaves no pool. Lower it."
        )
    drawn = set(islice(shuffled_ids(len(pairs), f"{seed} {source} {pairs.target}"), size))
    chosen = (pair for id_, pair in enumerate(pairs) if (id_ in drawn) == held_out)
    return {"kept": write_pairs(output, chosen, source, pairs.target)}


def find_overlap(pool: Path, test: Path, source: str, output: Path) -> dict[str, Any]:
    """List the positions of the test sentences whose source stands verbatim in the pool."""
    sentences = list(PairTable([test], source).sources())
    shared = set(sentences).intersection(PairTable([pool], source).sources())
    positions = [position for position, sentence in enumerate(sentences) if sentence in shared]
    write_json(output, positions)
    return {"in_pool": len(positions), "of": len(sentences)}
