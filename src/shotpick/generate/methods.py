"""Mu et al.'s other ways to translate: copying, NMT with and without a memory, and NMT output as example."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from shotpick.generate.backend import Backend, Request
from shotpick.generate.translate import Translation, complete, has_room, output_allowance, too_long
from shotpick.prompts.answer import shaped_like
from shotpick.select.examples import Example

Joining = Literal["period", "comma"]
FINAL_MARKS = ".,!?:;…。、！？：；"
MACHINE_MADE = -1
"""The id of an example that is not from the pool."""


def copy_best_match(text: str, examples: Sequence[Example]) -> Translation:
    return Translation(text, examples[0].target if examples else "", list(examples[:1]))


def reaches(match: Example, threshold: float) -> bool:
    return round(match.score, 9) >= threshold  # Or 1 - 4/5 would fall short of 0.2.


def replace_weak_match(
    text: str, examples: Sequence[Example], machine_made: str, threshold: float
) -> list[Example]:
    """Below the threshold, the input and its NMT translation take the place of the examples."""
    if examples and reaches(examples[0], threshold):
        return list(examples)
    return [Example(MACHINE_MADE, text, machine_made, 0.0)]


def translate_with_nmt(
    backend: Backend,
    texts: Sequence[str],
    matches: Sequence[Example | None],
    joining: Joining,
    max_new_tokens: int | None,
    store: Path,
) -> list[Translation]:
    """With a match, the model reads its source before the input and must write its target first."""
    requests, used = [], []
    for position, (text, match) in enumerate(zip(texts, matches, strict=True)):
        allowance = max_new_tokens or output_allowance(backend, text, text)
        if not has_room(backend, allowance, text):
            raise too_long(position, text)
        if match and has_room(backend, allowance, joined := f"{_closed(match.source, joining)} {text}"):
            requests.append(Request(joined, allowance, forced_prefix=_closed(match.target, joining)))
            used.append([match])
        else:
            requests.append(Request(text, allowance))
            used.append([])
    completions = complete(backend, requests, store)
    return [
        Translation(
            text, shaped_like(text, said["text"]), shots, bool(match) - len(shots), request.prompt, said
        )
        for text, match, shots, request, said in zip(texts, matches, used, requests, completions, strict=True)
    ]


def _closed(text: str, joining: Joining) -> str:
    """Ending in a mark, so that the model sees where the match stops."""
    text = text.strip()
    is_closed = text[-1] in FINAL_MARKS
    if joining == "comma":
        return text[: len(text) - is_closed] + ","
    return text if is_closed else text + "."
