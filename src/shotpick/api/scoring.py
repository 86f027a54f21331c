"""Scoring translations."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shotpick.api.arguments import Texts, file_of, segments_of
from shotpick.corpus.languages import language_tag
from shotpick.errors import ShotpickError
from shotpick.files import cache_folder
from shotpick.score.comet import PUBLISHED, Comet
from shotpick.score.comet_setup import build_environment, fetch_comet
from shotpick.score.metric import Metric, Segments
from shotpick.score.surface import SURFACE_METRICS

COMET_NAMES = PUBLISHED | {"comet": PUBLISHED["comet22"]}


@dataclass(frozen=True)
class Score:
    metric: str
    score: float
    signature: str


def score(
    hypotheses: Texts,
    ref: Texts,
    tgt: str,
    source: Texts | None = None,
    metrics: Sequence[str] = ("bleu", "chrf"),
) -> list[Score]:
    """Corpus scores. A metric is bleu, chrf, multi-bleu, comet20, comet22, or any COMET model."""
    language = language_tag(tgt)
    given = [texts for texts in (hypotheses, ref, source) if texts is not None]
    sides = list(map(segments_of, given))
    try:
        segments = Segments(*sides)
    except ShotpickError as error:
        files = ", ".join(str(file) for file in map(file_of, given) if file)
        raise ShotpickError(f"{files}: {error}" if files else error) from None
    names = [metrics] if isinstance(metrics, str) else metrics
    scorers = {name: _metric(name, language, has_source=source is not None) for name in names}
    return [
        Score(name, metric.corpus_score(np.sum(metric.statistics(segments), axis=0)), metric.signature)
        for name, metric in scorers.items()
    ]


def _metric(name: str, language: str, has_source: bool) -> Metric:
    if name.lower() in SURFACE_METRICS:
        return SURFACE_METRICS[name.lower()](language)
    if name not in COMET_NAMES and "/" not in name and not Path(name).is_dir():
        known = ", ".join([*SURFACE_METRICS, *PUBLISHED])
        raise ShotpickError(f"There is no metric '{name}'. Choose from {known}, or name a COMET model.")
    if not has_source:
        raise ShotpickError("COMET needs the source text too. Give it with --source.")
    model = fetch_comet(COMET_NAMES.get(name, name))
    environment = cache_folder() / "envs" / "comet" / "pins.txt"
    build_environment(environment)
    return Comet(model, environment, cache_folder() / "scores")
