"""Training CTQScorer. Each input is tried with each of its candidates, as one-shot test sentences."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from shotpick.arrays import load_arrays, save_arrays
from shotpick.corpus.pairs import PairTable, write_pairs
from shotpick.ctq.features import FeatureModels, compute_features
from shotpick.ctq.network import Training, train
from shotpick.files import read_json_lines, write_json_lines
from shotpick.score.aggregate import corpus_scorer
from shotpick.select.ranking import Ranking


def repeat_inputs(inputs: Path, shortlists: Path, source: str, output: Path) -> None:
    pairs = PairTable([inputs], source)
    rankings = read_json_lines(shortlists)
    repeated = (pair for pair, ranking in zip(pairs, rankings, strict=True) for _ in ranking["ids"])
    write_pairs(output, repeated, source, pairs.target)


def spread_candidates(shortlists: Path, output: Path) -> None:
    ids = (id_ for ranking in read_json_lines(shortlists) for id_ in ranking["ids"])
    write_json_lines(output, (asdict(Ranking([id_], [0.0])) for id_ in ids))


def store_features(
    models: FeatureModels, trials: Path, candidates: Path, pool: Path, source: str, output: Path
) -> None:
    table = PairTable([pool], source)
    ids = [ranking["ids"][0] for ranking in read_json_lines(candidates)]
    pairs = table.take(ids)
    inputs = list(PairTable([trials], source).sources())
    features = compute_features(models, source, table.target, inputs, [pairs[id_] for id_ in ids])
    # Absolute, so that the command line can use the scorer from anywhere.
    described = {
        key: path.absolute() if isinstance(path, Path) else path for key, path in vars(models).items()
    }
    facts = {"models": to_jsonable_python(described), "languages": [source, table.target]}
    save_arrays(output, {"features": features, "inputs": np.unique(inputs, return_inverse=True)[1]}, facts)


def train_scorer(
    features: Path, scored: Path, metric: str, target: str, training: Training, output: Path
) -> dict[str, Any]:
    arrays, facts = load_arrays(features)
    labels = np.array(list(map(corpus_scorer(metric, target), np.array(read_json_lines(scored), float))))
    weights, errors = train(arrays["features"], labels, arrays["inputs"], training)
    save_arrays(output, weights, facts)
    return {"rows": len(labels), "features": arrays["features"].shape[1], **errors}
