"""What a selector returns for one input."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Ranking:
    """Pool ids with their scores, best first. Ties go to the lower id."""

    ids: list[int]
    scores: list[float]
    notes: list[str] = field(default_factory=list)
    """Where the selector had to depart from its method for this input; results count these."""

    @classmethod
    def of(cls, hits: Iterable[tuple[int, float]], notes: Iterable[str] = ()) -> "Ranking":
        pairs = list(hits)
        return cls([int(id_) for id_, _ in pairs], [float(score) for _, score in pairs], list(notes))
