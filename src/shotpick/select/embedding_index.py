"""The index for `embedding`: a vector for each distinct source sentence."""

from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from shotpick.arrays import save_arrays
from shotpick.corpus.pairs import PairTable
from shotpick.parallel import batched
from shotpick.progress import progress
from shotpick.select.encoders import embed, encoder_folder, encoder_identity

TEXTS_AT_ONCE = 8192


def build_embedding_index(pool: PairTable, encoder: str, output: Path) -> None:
    """Equal texts share one vector, so that they tie exactly."""
    folder = encoder_folder(encoder)
    numbers: dict[str, int] = {}
    rows = np.fromiter((numbers.setdefault(text, len(numbers)) for text in pool.sources()), np.int64)
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=output.parent) as spool, progress("Encoding", len(numbers)) as advance:
        for texts in batched(numbers, TEXTS_AT_ONCE):
            spool.write(embed(folder, texts).astype(np.float32).tobytes())
            advance(len(texts))
        spool.flush()
        arrays: dict[str, np.ndarray] = {
            "vectors": np.memmap(spool, np.float32, "r").reshape(len(numbers), -1),
            "ids": np.argsort(rows, kind="stable"),
            "offsets": np.concatenate(([0], np.cumsum(np.bincount(rows)))),
        }
        name = str(folder) if Path(encoder).is_dir() else encoder
        save_arrays(output, arrays, {"encoder": name, "identity": encoder_identity(folder)})
