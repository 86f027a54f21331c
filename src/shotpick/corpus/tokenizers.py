"""Splitting text into tokens. Tokens serve matching and counting only; prompts get the original text."""

import logging
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain

import regex

from shotpick.corpus.languages import base_language
from shotpick.files import cache_folder

Tokenizer = Callable[[str], list[str]]

UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
MEMORY_TOKEN = regex.compile(
    rf"""
      %(?:\(\w+\)|\d+\$)?[-+\#0]?\d*(?:\.\d+)?(?:ll|[hlzq])?[a-zA-Z]   # printf placeholder
    | \{{\w*\}}                                                      # brace placeholder
    | [\w--[{UNSPACED_SCRIPTS}]]+(?:(?<=\d)[.,]\d+)*                 # word or number
    | .\p{{M}}*
    """,
    regex.VERBOSE | regex.VERSION1,
)
_memory_tokens_of = lru_cache(1 << 17)(MEMORY_TOKEN.findall)
ALREADY_NORMAL = regex.compile(r"[\p{L}\d .,'?!-]*+")


@cache
def word_tokenizer(language: str) -> Tokenizer:
    """The papers' tokens: Jieba for Chinese, MeCab for Japanese, and Sacremoses without escapes."""
    match base_language(language):
        case "zh":
            return _jieba()
        case "ja":
            return _mecab()
        case other:
            from shotpick.corpus.moses import Moses

            return Moses(other)


@cache
def punctuation_normalizer(language: str) -> Callable[[str], str]:
    """Sacremoses', which goes through some forty patterns even if the text has nothing for them."""
    from sacremoses import MosesPunctNormalizer

    normalizer = MosesPunctNormalizer(base_language(language))

    def normalize(text: str) -> str:
        is_normal = ALREADY_NORMAL.fullmatch(text) and "''" not in text and "  " not in text
        return text.strip() if is_normal else normalizer.normalize(text)

    return normalize


def memory_tokens(text: str) -> list[str]:
    """Words, numbers, placeholders and marks, in any language. Scripts without blanks go by character."""
    return list(chain.from_iterable(map(_memory_tokens_of, unicodedata.normalize("NFC", text).split())))


def _jieba() -> Tokenizer:
    import jieba

    jieba.setLogLevel(logging.WARNING)
    segmenter = jieba.Tokenizer()
    cache_folder().mkdir(parents=True, exist_ok=True)
    segmenter.tmp_dir = cache_folder()  # Its default is one file for all users of the machine.
    return lambda text: [word for word in segmenter.cut(text) if not word.isspace()]


def _mecab() -> Tokenizer:
    import ipadic
    import MeCab

    tagger = MeCab.Tagger(f"{ipadic.MECAB_ARGS} -Owakati")
    return lambda text: tagger.parse(text.replace("\0", " ")).split()
