"""Commands that make and change a memory."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import shotpick
from shotpick.cli.options import CorpusFiles, MemoryFolder, Target, Threads

if TYPE_CHECKING:
    from shotpick.memory.folder import Memory


def index(
    files: CorpusFiles,
    src: Annotated[str, Option(help="The source language, such as de or zh-CN.")],
    tgt: Target,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to create.")],
    parser: Annotated[
        Path | None, Option(help="A spaCy pipeline's folder, for syntax in any language.")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the memory in DIR.")] = False,
    threads: Threads = None,
) -> None:
    """Store a translation memory or corpus, ready to search."""
    _report(shotpick.index(files, src, tgt, output, parser=parser, overwrite=overwrite, threads=threads))


def add(memory: MemoryFolder, files: CorpusFiles, threads: Threads = None) -> None:
    """Add pairs to a memory."""
    _report(shotpick.add(memory, files, threads=threads))


def _report(memory: "Memory") -> None:
    part = memory.parts[-1]
    skipped = ", ".join(f"{count:,} {reason}" for reason, count in part.skipped.items())
    print(f"Stored {part.pairs:,} pairs in {memory.folder}; skipped {skipped or 'none'}.", file=sys.stderr)
