"""The ways in which selectors see a sentence as tokens."""

from collections.abc import Callable
from functools import cache, lru_cache

from shotpick.corpus.languages import base_language
from shotpick.corpus.tokenizers import Tokenizer, memory_tokens, word_tokenizer


def cased(language: str) -> Tokenizer:
    return word_tokenizer(language)


def lower_cased(language: str) -> Tokenizer:
    split = word_tokenizer(language)
    return lambda text: [token.lower() for token in split(text)]


def words(language: str) -> Tokenizer:
    """Without numbers and punctuation, as Mu et al. compare sentences."""
    split = word_tokenizer(language)
    return lambda text: [token for token in split(text) if token.isalpha() or any(map(str.isalpha, token))]


def lower_cased_words(language: str) -> Tokenizer:
    split = words(language)
    return lambda text: [word.lower() for word in split(text)]


def everything(language: str) -> Tokenizer:
    return memory_tokens


@cache
def bleu_tokens(language: str) -> Tokenizer:
    """sacreBLEU's `13a`, which needs Chinese and Japanese segmented first."""
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

    split = word_tokenizer(language) if base_language(language) in ("ja", "zh") else str.split
    tokenize = Tokenizer13a()
    split_word = lru_cache(1 << 18)(lambda word: [word] if word.isalnum() else tokenize(word).split())
    return lambda text: [token for word in split(text) for token in split_word(word)]


Analyzer = Callable[[str], Tokenizer]
