"""Making a memory, and adding to it."""

from collections.abc import Iterable
from pathlib import Path

from shotpick.api.arguments import PathName, data_files
from shotpick.memory.folder import Memory, add_to_memory, create_memory
from shotpick.parallel import available_cores


def index(
    files: PathName | Iterable[PathName],
    src: str,
    tgt: str,
    output: PathName,
    *,
    parser: PathName | None = None,
    overwrite: bool = False,
    threads: int | None = None,
) -> Memory:
    """Store one bilingual file, or two aligned files with the source first, in the folder `output`."""
    pipeline = None
    if parser:
        from shotpick.syntax.parsers import find_pipeline

        pipeline = find_pipeline(Path(parser))
    return create_memory(
        data_files(files), src, tgt, Path(output), pipeline, overwrite, threads or available_cores()
    )


def add(
    memory: Memory | PathName, files: PathName | Iterable[PathName], *, threads: int | None = None
) -> Memory:
    """Add pairs to a memory. Their ids follow the old ones."""
    return add_to_memory(opened(memory).folder, data_files(files), threads or available_cores())


def opened(memory: Memory | PathName) -> Memory:
    """A memory as it is on disk now."""
    return Memory.open(memory.folder if isinstance(memory, Memory) else Path(memory))
