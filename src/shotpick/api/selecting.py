"""Selecting examples."""

from dataclasses import dataclass
from typing import Any

from shotpick.api.arguments import PathName, Texts, file_of, given_trees, segments_of
from shotpick.api.indexing import opened
from shotpick.localize.documents import is_document, open_document
from shotpick.memory.folder import Memory
from shotpick.memory.search import find_examples
from shotpick.parallel import available_cores
from shotpick.select.examples import Example


@dataclass(frozen=True)
class Selection:
    input: str
    examples: list[Example]

    def as_json(self) -> dict[str, Any]:
        examples = [example.as_json() | {"exact": example.source == self.input} for example in self.examples]
        return {"input": self.input, "examples": examples}


def select(
    memory: Memory | PathName,
    inputs: Texts,
    selector: str = "fuzzy",
    k: int = 5,
    *,
    threads: int | None = None,
) -> list[Selection]:
    """The k best examples for each input, best first. Of PO and XLIFF, the untranslated segments count."""
    memory = opened(memory)
    if (file := file_of(inputs)) and is_document(file):
        texts = [segment.plain for segment in open_document(file, memory.source, memory.target).segments]
    else:
        texts = segments_of(inputs)
    examples = find_examples(memory, texts, selector, k, threads or available_cores(), given_trees(inputs))
    return list(map(Selection, texts, examples))
