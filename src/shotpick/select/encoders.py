"""Sentence encoders, through sentence-transformers."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from shotpick.errors import ShotpickError, require_extra
from shotpick.files import atomic, cache_folder, content_digest, digest, make_once

CPU_BATCH_SIZE, GPU_BATCH_SIZE = 32, 128


def fetch_encoder(name: str, revision: str | None, output: Path) -> None:
    """Save a hub model, or copy a local one, so that using it needs no network."""
    with atomic(output) as scratch:
        _load(name, revision, "cpu").save(str(scratch), create_model_card=False)


def encoder_folder(name: str) -> Path:
    """A local folder as it is, or our copy of a hub model."""
    if Path(name).is_dir():
        return Path(name).absolute()
    folder = cache_folder() / "encoders" / digest(name)
    make_once(folder, fetch_encoder, name, None, folder)
    return folder


def encoder_identity(folder: Path) -> str:
    weights = (path for pattern in ("*.safetensors", "*.bin") for path in folder.rglob(pattern))
    return digest(sorted(map(content_digest, weights)))


def embed(folder: Path, texts: Sequence[str]) -> np.ndarray:
    """Vectors of length 1, so that products are cosines."""
    encoder = _kept_encoder(folder)
    batch_size = CPU_BATCH_SIZE if encoder.device.type == "cpu" else GPU_BATCH_SIZE
    return encoder.encode(
        list(texts), batch_size=batch_size, normalize_embeddings=True, show_progress_bar=False
    )


@cache
def _kept_encoder(folder: Path) -> Any:
    return _load(str(folder), None, None)


def _load(name: str, revision: str | None, device: str | None) -> Any:
    require_extra("models", "sentence_transformers", "faiss")
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(name, revision=revision, device=device)
    except (OSError, ValueError) as error:
        raise ShotpickError(
            f"Cannot load the encoder {name} ({error}). Check the name and the network."
        ) from error
