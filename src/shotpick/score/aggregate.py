"""From stored statistics back to a score, without the metric's model."""

from collections.abc import Callable

import numpy as np

from shotpick.score.comet import Comet
from shotpick.score.surface import SURFACE_METRICS


def corpus_scorer(metric: str, target: str) -> Callable[[np.ndarray], float]:
    return SURFACE_METRICS[metric](target).corpus_score if metric in SURFACE_METRICS else Comet.corpus_score
