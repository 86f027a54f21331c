"""What a Snakemake rule asks of the plan."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from snakemake.exceptions import WorkflowError

from shotpick.errors import ShotpickError
from shotpick.experiment.fingerprint import code_digest
from shotpick.experiment.jobs import Job
from shotpick.experiment.plan import Plan

FETCHING = ("download", "fetch_parser", "fetch_model", "fetch_encoder", "fetch_comet")
BRINGING_MODELS = ("fetch_model", "fetch_encoder", "fetch_comet", "ctq_train")


def load_stages(config: dict[str, Any], scripts: Path) -> tuple[Plan, SimpleNamespace]:
    """Check a config, and plan its jobs. Each script in `scripts` is a stage."""
    try:
        plan = Plan(config)
    except ShotpickError as error:
        sys.exit(f"Error: {error}")  # Snakemake would bury an exception's message in a traceback.
    return plan, SimpleNamespace(
        **{path.stem: Stage(plan, path.stem, scripts) for path in scripts.glob("*.py")}
    )


class Stage:
    def __init__(self, plan: Plan, name: str, scripts: Path) -> None:
        self._jobs = plan.jobs
        self.output = plan.jobs.pattern(name)
        self.log = plan.jobs.log(name, self.output)
        self.benchmark = plan.jobs.benchmark(name, self.output)
        # What is fetched is the same whatever code fetches it, and costly to fetch again.
        self.code = "any" if name in FETCHING else code_digest(scripts / f"{name}.py")

    def beside(self, *suffixes: str) -> list[str]:
        """Further outputs, which differ from the first in their ending."""
        return [str(Path(self.output).with_suffix(suffix)) for suffix in suffixes]

    def job(self, wildcards: Any) -> Job:
        output = Path(self.output.format(**dict(wildcards.items())))
        if output not in self._jobs.by_output:
            raise WorkflowError(f"No table or figure of the config needs {output}.")
        return self._jobs.by_output[output]

    def inputs(self, wildcards: Any) -> list[str]:
        """The user's own files are no inputs to Snakemake, which would go by their dates."""
        return [str(job.output) for job in self.job(wildcards).needs()]

    def order(self, wildcards: Any) -> str:
        try:
            return json.dumps(self.job(wildcards).order())
        except ShotpickError as error:
            raise WorkflowError(str(error)) from None

    def gpus(self, wildcards: Any) -> int:
        """One for a job that loads a model."""
        return int(any(job.stage in BRINGING_MODELS for job in self.job(wildcards).needs()))

    def scaled(self, base: float, per_megabyte: float) -> Callable[..., int]:
        """A resource that follows the size of the job's input, and grows with each retry."""

        def amount(wildcards: Any, attempt: int) -> int:
            job = self.job(wildcards)
            paths = [*(need.output for need in job.needs()), *job.local_files()]
            return int(attempt * (base + per_megabyte * sum(map(_size, paths)) / 1e6))

        return amount


def _size(path: Path) -> int:
    if path.is_dir():
        return sum(map(_size, path.iterdir()))
    return path.stat().st_size if path.exists() else 0
