"""Translating with a memory."""

from pathlib import Path

from shotpick.api.arguments import PathName, Texts
from shotpick.api.indexing import opened
from shotpick.api.selecting import select
from shotpick.files import write_text
from shotpick.generate.backend import Model
from shotpick.generate.connect import open_backend
from shotpick.generate.translate import Translation, Translator
from shotpick.memory.folder import Memory
from shotpick.prompts.fit import Order
from shotpick.prompts.template import Prompter, find_template


def translate(
    memory: Memory | PathName,
    inputs: Texts,
    model: str | Model,
    *,
    base_url: str | None = None,
    output: PathName | None = None,
    selector: str = "fuzzy",
    k: int = 5,
    template: str | None = None,
    order: Order = "best_first",
    max_new_tokens: int | None = None,
    threads: int | None = None,
) -> list[Translation]:
    """Translate each input with its k best examples. `output` gets one translation a line."""
    memory = opened(memory)
    model = model if isinstance(model, Model) else Model(model, base_url=base_url)
    chosen = find_template(template) if template else None
    selections = select(memory, inputs, selector, k, threads=threads)
    backend = open_backend(model, memory.source, memory.target, threads)
    prompter = Prompter(
        chosen or find_template("chat" if backend.chat else "mu17"), memory.source, memory.target
    )
    translator = Translator(backend, prompter, memory.folder / "generations", order, max_new_tokens)
    translations = translator.translate([s.input for s in selections], [s.examples for s in selections])
    if output:
        write_text(Path(output), "".join(f"{translation.text}\n" for translation in translations))
    return translations
