"""Selecting examples."""

from dataclasses import dataclass
from typing import Any

from shotpick.api.arguments import PathName, Texts, file_of, segments_of
from shotpick.api.indexing import opened
from shotpick.memory.folder import Memory
from shotpick.memory.search import find_examples
from shotpick.parallel import available_cores
from shotpick.select.examples import Example
from shotpick.syntax.conllu import read_given_trees
from shotpick.syntax.trees import Trees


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
    """The k best examples for each input, best first."""
    memory = opened(memory)
    texts = segments_of(inputs)
    file = file_of(inputs)
    trees = Trees.pack(list(read_given_trees(file))) if file and file.suffix == ".conllu" else None
    examples = find_examples(memory, texts, selector, k, threads or available_cores(), trees)
    return list(map(Selection, texts, examples))
