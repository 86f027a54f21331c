"""Which pairs a pool keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from shotpick.corpus.languages import base_language
from shotpick.corpus.pairs import Pair
from shotpick.corpus.tokenizers import word_tokenizer
from shotpick.errors import ShotpickError


@dataclass(frozen=True)
class Cleaning:
    """Bounds are inclusive and count tokens. By default nothing is changed or dropped."""

    min_tokens: int | None = None
    max_tokens: int | None = None
    max_ratio: float | None = None
    identify_language: bool = False
    deduplicate: bool = False
    collapse_whitespace: bool = False
    normalize_punctuation: bool = False
    detokenize: bool = False
    """For corpora that are published with Moses' tokens and escapes."""

    def __post_init__(self) -> None:
        if any(bound is not None and bound < 1 for bound in (self.max_tokens, self.max_ratio)):
            raise ValueError("max_tokens and max_ratio must be at least 1; leave them out for no limit")


def judge(cleaning: Cleaning, source: str, target: str, pairs: Sequence[Pair]) -> list[Pair | str]:
    """For each pair, its cleaned form or the first reason to drop it."""
    if cleaning.detokenize or cleaning.normalize_punctuation or cleaning.collapse_whitespace:
        pairs = [
            pair._replace(
                source=_tidy(cleaning, pair.source, source), target=_tidy(cleaning, pair.target, target)
            )
            for pair in pairs
        ]
    verdicts: list[Pair | str] = list(pairs)
    if cleaning.min_tokens or cleaning.max_tokens or cleaning.max_ratio:
        split_source, split_target = word_tokenizer(source), word_tokenizer(target)
        verdicts = [
            _length_fault(cleaning, len(split_source(pair.source)), len(split_target(pair.target))) or pair
            for pair in pairs
        ]
    if cleaning.identify_language:
        _drop_other_languages(verdicts, 0, source)
        _drop_other_languages(verdicts, 1, target)
    return verdicts


def _length_fault(cleaning: Cleaning, source_length: int, target_length: int) -> str | None:
    shorter, longer = sorted((source_length, target_length))
    if shorter < (cleaning.min_tokens or 1):
        return "too short"
    if cleaning.max_tokens and longer > cleaning.max_tokens:
        return "too long"
    if cleaning.max_ratio and longer / shorter > cleaning.max_ratio:
        return "length ratio"
    return None


def _drop_other_languages(verdicts: list[Pair | str], side: int, language: str) -> None:
    from shotpick.corpus.identify import identifiable_languages, identify_languages

    expected = base_language(language)
    if expected not in identifiable_languages():
        raise ShotpickError(f"langid does not know '{language}'. Set `identify_language: false`.")
    texts = {position: pair[side] for position, pair in enumerate(verdicts) if isinstance(pair, Pair)}
    for position, found in zip(texts, identify_languages(list(texts.values())), strict=True):
        if found != expected:
            verdicts[position] = "other language"


def _tidy(cleaning: Cleaning, text: str, language: str) -> str:
    if cleaning.detokenize:
        text = _moses("MosesDetokenizer", language).detokenize(text.split())
    if cleaning.normalize_punctuation:
        text = _moses("MosesPunctNormalizer", language).normalize(text)
    return " ".join(text.split())


@cache
def _moses(tool: str, language: str) -> Any:
    import sacremoses

    return getattr(sacremoses, tool)(base_language(language))
