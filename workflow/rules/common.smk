# Checks the config against its schema and plans the jobs. See docs/architecture.md.

import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from shotpick.experiment.stage import load_stages

SCRIPTS = Path(workflow.basedir, "workflow", "scripts")
ENVIRONMENT = str(Path(workflow.basedir, "envs", "main.yaml"))
USES_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
PYTHON = "python" if USES_CONDA else sys.executable

# A job's order comes on standard input, since a table's can outgrow a command line.
RUN_SCRIPT = "{PYTHON:q} -P {SCRIPTS:q}/{rule}.py {threads} {params.code} {log:q} <<< {params.order:q}"

plan, stage = load_stages(config, SCRIPTS)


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
