"""Translating with a memory, and telling beforehand how much of a file it covers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from shotpick.api.arguments import PathName, Texts, file_of, given_trees, segments_of
from shotpick.api.indexing import opened
from shotpick.corpus.datafile import DataFile
from shotpick.errors import ShotpickError
from shotpick.generate.backend import Model
from shotpick.generate.connect import open_backend
from shotpick.generate.translate import Translator
from shotpick.localize.bands import Band, count_bands, needs_translation
from shotpick.localize.documents import (
    Document,
    is_document,
    open_document,
    require_fitting_name,
    require_plain_text,
)
from shotpick.localize.drafts import Drafter, Job
from shotpick.localize.glossary import Glossary
from shotpick.localize.matching import Match, match_segments
from shotpick.localize.output import Output
from shotpick.localize.reuse import reused
from shotpick.localize.segments import Result, Segment
from shotpick.localize.text_document import TextDocument
from shotpick.memory.folder import GENERATIONS, Memory
from shotpick.memory.search import find_examples
from shotpick.parallel import available_cores
from shotpick.prompts.fit import Order
from shotpick.prompts.template import Prompter, find_template
from shotpick.select.examples import Example

ANY_CHAT_MODEL = Model("", base_url="http://unused.invalid")
"""Whose prompts are shown if no model is named. It is never asked."""


class Results(list[Result]):
    """One result for each segment that needed a translation."""

    def __init__(self, results: Iterable[Result], content: bytes, kept: int) -> None:
        super().__init__(results)
        self.content = content
        """The translated file."""
        self.kept = kept
        """How many segments were translated already, or are not for translation."""

    @property
    def bands(self) -> dict[str, Band]:
        return count_bands([result.source for result in self], [result.match for result in self])


def translate(
    memory: Memory | PathName,
    inputs: Texts,
    model: str | Model | None = None,
    *,
    base_url: str | None = None,
    output: PathName | None = None,
    overwrite: bool = False,
    selector: str = "fuzzy",
    k: int = 5,
    reuse: bool = True,
    glossary: PathName | None = None,
    template: str | None = None,
    order: Order = "best_first",
    max_new_tokens: int | None = None,
    show_prompts: bool = False,
    threads: int | None = None,
) -> Results:
    """Translate lines of text, or fill a PO or XLIFF file: from exact matches, or by a model with k examples.

    With `show_prompts` the results have their prompts, but no model is asked and nothing is written.
    """
    memory, cores, file = opened(memory), threads or available_cores(), file_of(inputs)
    chosen = find_template(template) if template else None
    terms = Glossary.read(DataFile(Path(glossary)), memory.source, memory.target) if glossary else Glossary()
    document = _document(memory, inputs, keep_layout=bool(output))
    destination = None
    if output and not show_prompts:
        require_fitting_name(DataFile(Path(output)), file)
        destination = Output(Path(output), memory, file.path if file else "texts", overwrite)

    def ask(jobs: list[Job]) -> list[Result]:
        if model is None and not show_prompts:
            raise ShotpickError(f"The memory alone cannot translate {jobs[0].segment.place}. Name a --model.")
        settings = Model(model, base_url=base_url) if isinstance(model, str) else model or ANY_CHAT_MODEL
        backend = open_backend(settings, memory.source, memory.target, threads)
        prompter = Prompter(
            chosen or find_template("chat" if backend.chat else "mu17"), memory.source, memory.target
        )
        translator = Translator(backend, prompter, memory.workspace / GENERATIONS, order, max_new_tokens)
        if isinstance(document, TextDocument):
            _refuse_long_lines(translator, document, jobs)
        drafter = Drafter(translator, terms)
        return drafter.preview(jobs) if show_prompts else drafter.translate(jobs)

    matches = match_segments(memory, document.segments, k if selector == "fuzzy" else 1, cores)
    examples = [match.similar for match in matches]
    if selector != "fuzzy":
        texts = [segment.plain for segment in document.segments]
        examples = find_examples(memory, texts, selector, k, cores, given_trees(inputs))
    results = _results(document.segments, matches, examples, reuse, ask)
    content = b"" if show_prompts else document.filled(results)
    if destination:
        destination.write([content])
    return Results(results, content, document.kept)


def analyze(memory: Memory | PathName, inputs: Texts, *, threads: int | None = None) -> dict[str, Band]:
    """The segments and words that still need a translation, by their best match in the memory."""
    memory = opened(memory)
    segments = _document(memory, inputs).segments
    matches = match_segments(memory, segments, 1, threads or available_cores())
    return count_bands([segment.text for segment in segments], [match.percent for match in matches])


def _document(memory: Memory, inputs: Texts, keep_layout: bool = False) -> Document:
    """A text file's line ends and byte-order mark go into an output file, but not into a pipe."""
    if (file := file_of(inputs)) is None:
        return TextDocument(segments_of(inputs))
    if is_document(file):
        return open_document(file, memory.source, memory.target)
    document = TextDocument.read(file) if keep_layout else TextDocument(segments_of(inputs))
    require_plain_text(file, document.segments)
    return document


def _refuse_long_lines(translator: Translator, document: TextDocument, jobs: list[Job]) -> None:
    """Its owner can split a line. An entry of PO or XLIFF cannot be split, so that is only flagged."""
    asked = {job.segment.text for job in jobs}
    texts = [segment.text if segment.text in asked else "" for segment in document.segments]
    translator.prepare(texts, [[]] * len(texts))


def _results(
    segments: Sequence[Segment],
    matches: Sequence[Match],
    examples: Sequence[Sequence[Example]],
    reuse: bool,
    ask: Callable[[list[Job]], list[Result]],
) -> list[Result]:
    """Repeats with the same context share one result."""
    done: dict[tuple[str, str], Result] = {}
    jobs: dict[tuple[str, str], Job] = {}
    for segment, match, shots in zip(segments, matches, examples, strict=True):
        key = segment.text, segment.context
        if reuse and match.exact:
            done[key] = reused(segment, match.exact)
        elif needs_translation(segment.text):
            jobs.setdefault(key, Job(segment, shots))
        else:
            done[key] = Result(segment.text, segment.text, origin="copied")
    if jobs:
        done.update(zip(jobs, ask(list(jobs.values())), strict=True))
    return [
        replace(
            done[segment.text, segment.context],
            place=segment.place,
            context=segment.context,
            match=match.percent,
        )
        for segment, match in zip(segments, matches, strict=True)
    ]
