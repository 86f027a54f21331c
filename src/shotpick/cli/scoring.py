"""The command that scores translations."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import shotpick
from shotpick.cli.options import Target


def score(
    hypotheses: Annotated[Path, Argument(help="The translations, one a line.")],
    ref: Annotated[Path, Option(help="The reference translations.")],
    tgt: Target,
    source: Annotated[Path | None, Option(help="The source text, which COMET needs.")] = None,
    metric: Annotated[
        list[str] | None,
        Option(
            help="bleu, chrf, multi-bleu, comet20, comet22 or a COMET model; repeatable.",
            show_default="bleu, chrf",
        ),
    ] = None,
) -> None:
    """Print each metric's name, score and signature."""
    for result in shotpick.score(hypotheses, ref, tgt, source, metric or ("bleu", "chrf")):
        print(f"{result.metric}\t{result.score:.2f}\t{result.signature}")
