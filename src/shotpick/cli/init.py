"""The command that sets up a folder for the workflow."""

import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument

from shotpick.errors import ShotpickError

PACKAGE = Path(__file__).parents[1]
WORKFLOW_FILES = ("Snakefile", "config", "envs", "workflow")


def init(folder: Annotated[Path, Argument(help="Where to write them.")] = Path()) -> None:
    """Write the Snakemake workflow and its configs into a folder."""
    # A wheel carries a copy; a checkout has the originals.
    source = PACKAGE.parents[1] if PACKAGE.parent.name == "src" else PACKAGE.parent / "shotpick_workflow"
    if taken := [name for name in (*WORKFLOW_FILES, "profiles") if (folder / name).exists()]:
        raise ShotpickError(f"{folder / taken[0]} exists already. Choose an empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in WORKFLOW_FILES:
        if (source / name).is_dir():
            shutil.copytree(source / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(source / name, folder / name)
    (folder / "profiles").symlink_to("workflow/profiles")
    print(f"In {folder.resolve()}, with shotpick[workflow] installed, run:")
    print("    snakemake --cores 2 --configfile config/demo.yaml")
