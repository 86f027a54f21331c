"""Starting a workflow's jobs, and telling the user why they failed."""

import os
import sys
from pathlib import Path

from shotpick.experiment.fingerprint import PACKAGE
from shotpick.experiment.jobs import Jobs
from shotpick.files import digest
from shotpick.runner import ERROR_MARK

# Paths reach the shell in variables, so that moving the checkout changes no job's command.
_CALL = (
    'PYTHONPATH="$SHOTPICK_PATH" "$SHOTPICK_PYTHON" -P '
    '"$SHOTPICK_ROOT"/workflow/scripts/{params.code} {threads} {log:q}'
)
# The order comes on standard input, since a table's can outgrow a command line.
RUN_SCRIPT = _CALL + " <<< {params.order:q}"
RUN_ON_GPU = _CALL + " {resources.gpu} <<< {params.order:q}"


def prepare_jobs(root: Path, uses_conda: bool) -> None:
    """Set the variables that the commands use. A cluster's jobs inherit no activated environment."""
    path = [os.environ.get("PYTHONPATH", "")]
    if uses_conda:
        # That environment holds the pins only. A link lets it import this package and nothing beside it.
        link = Path(".snakemake", "shotpick", digest(str(PACKAGE)), PACKAGE.name).absolute()
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.is_symlink():
            link.symlink_to(PACKAGE)
        path.insert(0, str(link.parent))
    os.environ["SHOTPICK_ROOT"] = str(root.absolute())
    os.environ["SHOTPICK_PATH"] = os.pathsep.join(filter(None, path))
    os.environ["SHOTPICK_PYTHON"] = "python" if uses_conda else sys.executable


def print_errors(jobs: Jobs, since: float) -> None:
    """Each distinct message once, after Snakemake's own account has scrolled by."""
    logs = (Path(jobs.log(job.stage, job.output)) for job in jobs.by_output.values())
    texts = (log.read_text(errors="replace") for log in logs if log.exists() and log.stat().st_mtime >= since)
    for message in dict.fromkeys(text.rpartition(ERROR_MARK)[2] for text in texts if ERROR_MARK in text):
        print(ERROR_MARK + message, file=sys.stderr)
