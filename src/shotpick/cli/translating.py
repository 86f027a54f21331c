"""Commands that use a memory."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

import shotpick
from shotpick.cli.options import Input, K, MemoryFolder, Selector, Threads
from shotpick.files import json_line
from shotpick.generate.backend import Model


def select(
    memory: MemoryFolder, inputs: Input, selector: Selector = "fuzzy", k: K = 5, threads: Threads = None
) -> None:
    """Print each input's best examples, as one line of JSON."""
    for selection in shotpick.select(memory, inputs, selector, k, threads=threads):
        sys.stdout.write(json_line(selection.as_json()))


def translate(
    memory: MemoryFolder,
    inputs: Input,
    model: Annotated[str, Option(help="A model on huggingface.co, in a folder, or on the server.")],
    base_url: Annotated[
        str | None, Option(help="An OpenAI-compatible server; key in OPENAI_API_KEY.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", show_default="standard output")] = None,
    selector: Selector = "fuzzy",
    k: K = 5,
    template: Annotated[
        str | None, Option(help="A name or a YAML file.", show_default="chat or mu17")
    ] = None,
    order: Annotated[
        Literal["best_first", "best_last"], Option(help="Where the best example goes.")
    ] = "best_first",
    chat: Annotated[
        bool | None, Option(help="Send chat messages.", show_default="for servers and chat models")
    ] = None,
    max_new_tokens: Annotated[int | None, Option(min=1, show_default="by the source's length")] = None,
    window: Annotated[int | None, Option(min=1, help="The model's context size, in tokens.")] = None,
    threads: Threads = None,
) -> None:
    """Translate with the best examples in the prompt."""
    translations = shotpick.translate(
        memory,
        inputs,
        Model(model, base_url=base_url, chat=chat, window=window),
        output=output,
        selector=selector,
        k=k,
        template=template,
        order=order,
        max_new_tokens=max_new_tokens,
        threads=threads,
    )
    if output is None:
        sys.stdout.writelines(f"{translation.text}\n" for translation in translations)
