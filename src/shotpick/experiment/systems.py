"""Planning the jobs behind a cell: selection, generation and scoring."""

import re
from dataclasses import asdict, is_dataclass, replace
from pathlib import Path
from typing import Any

from shotpick.errors import ShotpickError
from shotpick.experiment.config import Cell, CometConfig, Config, SelectorConfig
from shotpick.experiment.corpora import CorpusPlanner, Direction, Pairs, entry, slug
from shotpick.experiment.ctq import plan_scorer
from shotpick.experiment.fingerprint import module_digest
from shotpick.experiment.jobs import Job, Jobs, Local
from shotpick.generate.backend import Model
from shotpick.generate.system import System
from shotpick.prompts.template import Template, built_in_templates
from shotpick.score.comet import PUBLISHED
from shotpick.score.surface import SURFACE_METRICS
from shotpick.select.embedding import Embedding
from shotpick.select.examples import ensemble_members
from shotpick.select.kinds import TREE_INDEX
from shotpick.select.registry import ELSEWHERE, make_selector
from shotpick.select.syntactic import PathPolynomial, Polynomial
from shotpick.validation import validated

TITLES = {"bleu": "sacreBLEU", "chrf": "chrF"}


def direction_of(cell: Cell) -> Direction:
    if cell.direction is None:
        raise ShotpickError("A cell names no direction. Add one, such as `direction: de-en`.")
    source, target = Direction.parse(cell.direction)
    return Direction(target, source) if cell.reverse else Direction(source, target)


def examples_in(cell: Cell) -> int:
    return {"prompt": cell.k, "copy": 1, "nmt-tm": 1}.get(cell.method, 0)


class SystemPlanner:
    def __init__(self, config: Config, jobs: Jobs, corpora: CorpusPlanner) -> None:
        self._config = config
        self._jobs = jobs
        self._corpora = corpora
        self.store = jobs.results / "store"
        self._comets = {name: CometConfig(name=model) for name, model in PUBLISHED.items()} | config.metrics

    def pool(self, cell: Cell) -> Pairs:
        return self._corpora.pairs(cell.pool, direction_of(cell), is_pool=True)

    def test(self, cell: Cell) -> Pairs:
        name = cell.test or cell.pool
        if name == cell.pool and not entry(self._config.corpora, name, "corpus").holdout:
            raise ShotpickError(f"'{name}' is both pool and test set. Give it a `holdout`, or name a `test`.")
        return self._corpora.pairs(name, direction_of(cell), is_pool=False)

    def model(self, name: str | None, direction: Direction) -> Model:
        model = entry(self._config.models, name, "model")
        return model if isinstance(model, Model) else entry(model, str(direction), f"direction of '{name}'")

    def template(self, cell: Cell) -> Template:
        return entry(built_in_templates() | self._config.templates, cell.template, "template")

    def metric_title(self, cell: Cell) -> str:
        return (
            self._comets[cell.metric].name
            if cell.metric in self._comets
            else TITLES.get(cell.metric, cell.metric)
        )

    def selections(self, cell: Cell) -> list[Job]:
        if not cell.selector:
            raise ShotpickError("A cell names no selector. Add one, or set `k: 0`.")
        if examples_in(cell) > self._config.depth:
            raise ShotpickError(
                f"k is {cell.k}, but selectors rank only {self._config.depth}. Raise `depth`."
            )
        return [
            self.selection(cell, name, self._described(name), self._config.depth)
            for name in ensemble_members(cell.selector)
        ]

    def require_similarity(self, cell: Cell, setting: str) -> None:
        described = self._described(ensemble_members(cell.selector or "")[0])
        if isinstance(make_selector(described.type, described.options), Polynomial | PathPolynomial):
            raise ShotpickError(
                f"{setting} takes high scores for good, but '{cell.selector}' gives distances."
            )

    def _described(self, name: str) -> SelectorConfig:
        return self._config.selectors.get(name) or SelectorConfig(type=name)

    def generation(self, cell: Cell, test: Pairs | None = None, selections: list[Job] | None = None) -> Job:
        """By default on the cell's own test set, with its own selector's examples."""
        test, system = test or self.test(cell), self._system(cell)
        direction = test.direction
        arguments: dict[str, Any] = {}
        name: list[str | None] = [None if cell.method == "prompt" else cell.method]
        if cell.method != "copy":
            arguments |= self.runnable(cell.model, direction)
            name += [cell.model, cell.template if system.template else None]
        if system.k:
            arguments |= {"pool": self.pool(cell).job, "selections": selections or self.selections(cell)}
            name += [cell.pool, None if selections else cell.selector, f"k{system.k}"]
        if system.threshold is not None:
            self.require_similarity(cell, "`threshold`")
        if cell.method == "prompt" and system.threshold is not None:
            if cell.fallback is None:
                raise ShotpickError(
                    "`threshold` needs a `fallback`: the NMT model that replaces weak matches."
                )
            plain = cell.model_copy(update={"method": "nmt", "model": cell.fallback, "max_new_tokens": None})
            arguments["fallback"] = self.generation(plain)
        if cell.method == "knn":
            arguments["datastore"] = self._datastore(cell)
        # Named by its settings and inputs, so that cells of different tables share what is the same.
        inputs = [str(job.output) for job in Job("", Path(), arguments).needs()]
        wildcards = {"system": slug(".".join(filter(None, name)), asdict(system), inputs)}
        return self._jobs.add(
            "generate" if "weights" in arguments else "generate_without_model",
            wildcards | {"test": test.name, "direction": direction},
            system=system,
            test=test.job,
            source=direction.source,
            store=self.store,
            **arguments,
        )

    def scores(self, cell: Cell, generated: Job | None = None) -> Job:
        generated = generated or self.generation(cell)
        *_, test, direction, _ = generated.output.parts
        comet = entry(dict.fromkeys(SURFACE_METRICS) | self._comets, cell.metric, "metric")
        return self._jobs.add(
            "comet" if comet else "score",
            {"test": test, "direction": direction, "system": generated.output.stem, "metric": cell.metric},
            generated=generated,
            metric=cell.metric,
            target=direction_of(cell).target,
            store=self.store,
            **(self.comet(comet) if comet else {}),
        )

    def comet(self, model: CometConfig) -> dict[str, Job]:
        fetched = self.fetch("fetch_comet", model.name, model.revision)
        return {"comet": fetched, "environment": self._jobs.add("comet_environment", {})}

    def _system(self, cell: Cell) -> System:
        """Only the settings that the method uses, so that the others cannot cause a rerun."""
        system = System(cell.method, examples_in(cell))
        if cell.method == "copy":
            return system
        system = replace(system, max_new_tokens=cell.max_new_tokens)
        if cell.method == "nmt-tm":
            return replace(system, threshold=cell.threshold, joining=cell.joining)
        if cell.method == "knn":
            return replace(system, neighbours=cell.neighbours)
        if cell.method == "nmt":
            return system
        template = self.template(cell)
        if cell.k and not template.example:
            raise ShotpickError(f"The template '{cell.template}' takes no examples. Set `k: 0`.")
        threshold = cell.threshold if cell.k else None
        order = cell.order if cell.k > 1 else system.order
        return replace(system, template=template, order=order, distinct=cell.distinct, threshold=threshold)

    def selection(self, cell: Cell, name: str, described: SelectorConfig, depth: int) -> Job:
        selector = make_selector(described.type, described.options)
        if is_dataclass(selector) and described.options and ":" not in described.type:
            validated(type(selector), described.options, f"selectors.{name}")
        pool, test = self.pool(cell), self.test(cell)
        options = dict(described.options)
        if "seed" in options:
            raise ShotpickError(
                f"The selector '{name}' has the option `seed`. Make that a setting of the cell."
            )
        if hasattr(selector, "seed"):
            options["seed"] = cell.seed
            name += f".seed{cell.seed}"
        if described.type == "ctq" and "scorer" not in options:
            options["scorer"] = plan_scorer(self, self._jobs, self._config.ctq, cell)
            name += f".{options['scorer'].output.name}"
        models = {}
        if isinstance(selector, Embedding):
            models["encoder"] = self.fetch("fetch_encoder", selector.encoder, None)
        module, is_class, _ = ELSEWHERE.get(described.type, described.type).partition(":")
        uses_trees = TREE_INDEX in selector.indexes
        if uses_trees and self._corpora.has_given_trees(pool) != self._corpora.has_given_trees(test):
            raise ShotpickError(
                f"Only one of '{pool.corpus}' and '{test.corpus}' is CoNLL-U, and trees of different parsers "
                "cannot be compared. Give both as CoNLL-U, or neither."
            )
        wildcards = {"pool": pool.name, "test": test.name, "direction": test.direction}
        wildcards["selector"] = name if re.fullmatch(r"[\w.-]+", name) else slug(name)
        arguments = {
            "selector": described.type,
            "options": options,
            "pool": pool.job,
            "indexes": {kind: self._corpora.index(pool, kind, **models) for kind in selector.indexes},
            "test": test.job,
            "trees": self._corpora.trees(test) if uses_trees else [],
            "source": test.direction.source,
            "depth": depth,
            "own_code": module_digest(module) if is_class else None,
        }
        if self._config.shards > 1 and isinstance(selector, Polynomial):
            shards = self._corpora.sharded("select_shard", wildcards, self._config.shards, **arguments)
            return self._jobs.add("gather_selections", wildcards, shards=shards)
        return self._jobs.add(
            "select_with_model" if described.type == "ctq" else "select", wildcards, **arguments
        )

    def _datastore(self, cell: Cell) -> Job:
        pool = self.pool(cell)
        wildcards = {"corpus": pool.name, "direction": pool.direction, "model": cell.model}
        runnable = self.runnable(cell.model, pool.direction)
        return self._jobs.add("datastore", wildcards, pool=pool.job, source=pool.direction.source, **runnable)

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

    def fetch(self, stage: str, name: str, revision: str | None) -> Job:
        folder = Path(name).expanduser()
        wildcards = {"name": slug(folder.name, name, revision)}
        return self._jobs.add(
            stage, wildcards, name=Local(folder) if folder.is_dir() else name, revision=revision
        )
