"""What a cell of a table can show, and how each is measured."""

import csv
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from shotpick.corpus.pairs import PairTable
from shotpick.errors import ShotpickError
from shotpick.files import read_json, read_json_lines
from shotpick.generate.methods import MACHINE_MADE
from shotpick.provenance import facts_of, seconds_waited
from shotpick.score.aggregate import corpus_scorer
from shotpick.score.significance import Estimate

NOWHERE = Path()


@dataclass(frozen=True)
class Part:
    """One cell's files. The plan fills in those that the measure needs."""

    source: str = ""
    target: str = ""
    about: dict[str, str] = field(default_factory=dict)
    cleaned: Path = NOWHERE
    pool: Path = NOWHERE
    test: Path = NOWHERE
    overlap: Path | None = None
    selected: Path = NOWHERE
    generated: Path = NOWHERE
    scored: Path = NOWHERE
    metric: str = ""
    exclude_overlap: bool = False
    segment: int | str = 1
    match_from: float = 0
    match_below: float = 2
    timed: tuple[Path, ...] = ()
    benchmarks: tuple[Path, ...] = ()
    text: str = ""

    @property
    def excluded(self) -> Path | None:
        """The file that lists the sentences to leave out of a score."""
        return self.overlap if self.exclude_overlap else None


class Measure(NamedTuple):
    needs: tuple[str, ...]
    of: Callable[[Part], Any]
    format: str = ""
    """Empty for text."""
    unit: str = ""


def score(part: Part) -> Estimate:
    return _estimate(part.scored, part.metric, part.target, part.excluded)


@cache
def _estimate(scored: Path, metric: str, target: str, excluded: Path | None) -> Estimate:
    statistics = np.delete(
        np.array(read_json_lines(scored), float), read_json(excluded) if excluded else [], axis=0
    )
    if not len(statistics):
        raise ShotpickError(f"Every test sentence stands in the pool ({excluded}). Unset `exclude_overlap`.")
    return Estimate.of(statistics, corpus_scorer(metric, target))


def memory_share(part: Part) -> float:
    used = ([example["id"] for example in record["examples"]] for record in read_json_lines(part.generated))
    return 100 * float(np.mean([bool(ids) and MACHINE_MADE not in ids for ids in used]))


def match_share(part: Part) -> float:
    # Rounded, or 1 - 4/5 would fall below 0.2.
    best = np.round([ranking["scores"][0] for ranking in read_json_lines(part.selected)], 9)
    return 100 * float(np.mean((best >= part.match_from) & (best < part.match_below)))


def minutes(part: Part) -> float:
    seconds = -sum(map(seconds_waited, part.timed))
    for benchmark in part.benchmarks:
        with benchmark.open() as file:
            seconds += float(next(csv.DictReader(file, delimiter="\t"))["s"])
    return seconds / 60


def best_example(part: Part) -> str:
    id_ = read_json_lines(part.selected)[_position(part)]["ids"][0]
    return PairTable([part.pool], part.source).take([id_])[id_].source


def _position(part: Part) -> int:
    for position, text in enumerate(PairTable([part.test], part.source).sources()):
        if text.startswith(part.segment) if isinstance(part.segment, str) else position + 1 == part.segment:
            return position
    raise ShotpickError(f"{part.test} has no sentence {part.segment!r}. Correct `segment`.")


def _test_pair(part: Part) -> tuple[str, ...]:
    return list(PairTable([part.test], part.source))[_position(part)]


SCORED = ("scored", "generated", "overlap")
MEASURES = {
    "score": Measure(SCORED, score, ".2f"),
    "gain": Measure(SCORED, score, "+.2f"),
    "memory_share": Measure(("generated",), memory_share, ".1f", "% from the memory"),
    "match_share": Measure(("selected",), match_share, ".1f", "% of inputs"),
    "overlap": Measure(
        ("overlap",), lambda part: len(read_json(part.overlap or NOWHERE)), ".0f", "sentences"
    ),
    "raw_pairs": Measure(("cleaned",), lambda part: facts_of(part.cleaned)["read"], ".0f", "pairs"),
    "pool_pairs": Measure(("pool",), lambda part: facts_of(part.pool)["kept"], ".0f", "pairs"),
    "kept_share": Measure(
        ("cleaned",),
        lambda part: 100 * facts_of(part.cleaned)["kept"] / facts_of(part.cleaned)["read"],
        ".1f",
        "%",
    ),
    "minutes": Measure(("timed",), minutes, ".2f", "minutes"),
    "input": Measure(("test",), lambda part: _test_pair(part)[0]),
    "reference": Measure(("test",), lambda part: _test_pair(part)[1]),
    "example": Measure(("test", "pool", "selected"), best_example),
    "translation": Measure(
        ("test", "generated"), lambda part: read_json_lines(part.generated)[_position(part)]["text"]
    ),
    "template": Measure(("template",), lambda part: part.text),
    "quoted": Measure((), lambda part: f"{part.text} (quoted)"),
    "blank": Measure((), lambda part: ""),
}
