"""Planning the jobs that fetch models and metrics."""

from pathlib import Path
from typing import Any

from shotpick.errors import ShotpickError
from shotpick.experiment.config import CometConfig, Config
from shotpick.experiment.corpora import Direction, entry, slug
from shotpick.experiment.jobs import Job, Jobs, Local
from shotpick.generate.backend import Model
from shotpick.score.comet import PUBLISHED
from shotpick.score.surface import SURFACE_METRICS

TITLES = {"bleu": "sacreBLEU", "chrf": "chrF"}


class ModelPlanner:
    def __init__(self, config: Config, jobs: Jobs) -> None:
        self._config = config
        self._jobs = jobs
        self._comets = {name: CometConfig(name=model) for name, model in PUBLISHED.items()} | config.metrics

    def model(self, name: str | None, direction: Direction) -> Model:
        model = entry(self._config.models, name, "model")
        return model if isinstance(model, Model) else entry(model, str(direction), f"direction of '{name}'")

    def runnable(self, name: str | None, direction: Direction) -> dict[str, Any]:
        model = self.model(name, direction)
        if model.base_url:
            if {"@", "?"} & set(model.base_url):
                raise ShotpickError(
                    f"The `base_url` of '{name}' has a login or a query, which would be written into every "
                    "result. Put the key into the variable that `api_key_variable` names."
                )
            return {"model": model}
        return {"model": model, "weights": self.fetch("fetch_model", model.name, model.revision)}

    def metric(self, name: str) -> dict[str, Job]:
        """What a metric needs: nothing, or a COMET model and its environment."""
        comet = entry(dict.fromkeys(SURFACE_METRICS) | self._comets, name, "metric")
        return self.comet(comet) if comet else {}

    def metric_title(self, name: str) -> str:
        return self._comets[name].name if name in self._comets else TITLES.get(name, name)

    def comet(self, model: CometConfig) -> dict[str, Job]:
        fetched = self.fetch("fetch_comet", model.name, model.revision)
        return {"comet": fetched, "environment": self._jobs.add("comet_environment", {})}

    def fetch(self, stage: str, name: str, revision: str | None) -> Job:
        folder = Path(name).expanduser()
        wildcards = {"name": slug(folder.name, name, revision)}
        return self._jobs.add(
            stage, wildcards, name=Local(folder) if folder.is_dir() else name, revision=revision
        )
