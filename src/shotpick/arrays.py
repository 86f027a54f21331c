"""The format of every index: a folder of memory-mapped NumPy arrays and an `index.json`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from shotpick.errors import ShotpickError
from shotpick.files import atomic, read_json, write_json

FORMAT = 1


def save_arrays(folder: Path, arrays: Mapping[str, np.ndarray], facts: Mapping[str, Any]) -> None:
    with atomic(folder) as scratch:
        scratch.mkdir()
        for name, array in arrays.items():
            np.save(scratch / f"{name}.npy", array, allow_pickle=False)
        write_json(scratch / "index.json", {"format": FORMAT, "arrays": list(arrays), "facts": facts})


def load_arrays(folder: Path) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The read-only arrays and the facts that `save_arrays` wrote."""
    try:
        header = read_json(folder / "index.json")
        require_known_format(folder, header["format"], FORMAT)
        arrays = {
            name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in header["arrays"]
        }
        return arrays, header["facts"]
    except (OSError, ValueError, EOFError, KeyError) as error:
        raise ShotpickError(
            f"The index {folder} is damaged ({error}). Delete that folder, and it will be built again."
        ) from error


def require_known_format(path: Path, found: int, known: int) -> None:
    if found > known:
        raise ShotpickError(
            f"{path} has format {found}, and this shotpick reads up to {known}. Upgrade shotpick."
        )
