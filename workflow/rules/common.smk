# Checks the config against its schema, and plans the jobs. See docs/architecture.md.

import time
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from shotpick.experiment.launch import (
    RUN_ON_GPU,
    RUN_SCRIPT,
    prepare_jobs,
    print_errors,
)
from shotpick.experiment.stage import load_stages, scoring_group

ROOT = Path(workflow.basedir)
ENVIRONMENT = str(ROOT.joinpath("envs", "main.yaml"))
STARTED = time.time()

plan, stage = load_stages(config, ROOT.joinpath("workflow", "scripts"))
deployment = workflow.deployment_settings.deployment_method
prepare_jobs(ROOT, uses_conda=DeploymentMethod.CONDA in deployment)


onerror:
    print_errors(plan.jobs, since=STARTED)


wildcard_constraints:
    corpus=r"[^/]+",
    direction=r"\w+-\w+",
    file=r"[^/]+",
    key=r"[0-9a-f]+",
    kind=r"[\w+-]+",
    metric=r"[\w-]+",
    model=r"[\w-]+",
    name=r"[^/]+",
    pair=r"\w+-\w+",
    pool=r"[^/]+",
    selector=r"[^/]+",
    shard=r"\d+of\d+",
    system=r"[^/]+",
    test=r"[^/]+",
