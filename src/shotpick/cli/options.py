"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

MemoryFolder = Annotated[Path, Argument(metavar="DIR", help="A memory made by `index`.")]
CorpusFiles = Annotated[
    list[Path],
    Argument(metavar="FILE [FILE]", help="One bilingual file, or two aligned files, source first."),
]
Input = Annotated[
    Path, Argument(metavar="INPUT", help="One segment a line, or CoNLL-U; - is standard input.")
]
Target = Annotated[str, Option(help="The target language, such as en or pt-BR.")]
Selector = Annotated[
    str,
    Option(
        help="fuzzy, fms, bm25, lucene, r-bm25, polynomial, scoi, embedding, random, or several joined by +."
    ),
]
K = Annotated[int, Option("-k", min=0, help="How many examples.")]
Threads = Annotated[int | None, Option(min=1, help="How many cores to use.", show_default="all")]
