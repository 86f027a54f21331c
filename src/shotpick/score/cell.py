"""Scoring one system's translations with one metric."""

from pathlib import Path
from typing import Any

import numpy as np

from shotpick.files import read_json, read_json_lines, write_json_lines
from shotpick.score.comet import Comet
from shotpick.score.metric import Metric, Segments
from shotpick.score.surface import SURFACE_METRICS


def score_cell(
    generated: Path,
    metric: str,
    target: str,
    store: Path,
    output: Path,
    comet: Path | None = None,
    environment: Path | None = None,
) -> dict[str, Any]:
    """Write each segment's statistics as a line, and return the corpus score with its signature."""
    records = read_json_lines(generated)
    segments = Segments(*([record[key] for record in records] for key in ("text", "reference", "source")))
    scorer: Metric
    scorer = (
        Comet(read_json(comet), environment, store)
        if comet and environment
        else SURFACE_METRICS[metric](target)
    )
    statistics = scorer.statistics(segments)
    write_json_lines(output, statistics)
    return {"signature": scorer.signature, "score": scorer.corpus_score(np.sum(statistics, axis=0))}
