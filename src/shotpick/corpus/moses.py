"""Sacremoses' tokens, many times faster.

Its rules see no further than a word, the first character of the next one, and the ends of the line.
So Sacremoses runs once for each word in each such setting, and the result is remembered.
"""

import re
from functools import lru_cache

from sacremoses import MosesTokenizer

# Control characters vanish and so join words, and two apostrophes compete for the blank between them.
REACHES_FURTHER = re.compile(r"[\x00-\x08\x0e-\x1b]|'\s+'")
MULTIDOT_MARKER = "DOTMULTI"


class Moses:
    def __init__(self, language: str) -> None:
        self._sacremoses = MosesTokenizer(language)
        # Its own versions of these two build a set of all letters in every call.
        self._sacremoses.islower = frozenset(self._sacremoses.IsLower).issuperset
        letters = frozenset(self._sacremoses.IsAlpha)
        self._sacremoses.isanyalpha = lambda text: not letters.isdisjoint(text)
        self._are_letters = letters.intersection(self._sacremoses.IsAlnum).issuperset
        lower_case = dict.fromkeys(self._sacremoses.IsLower, "a")
        self._stand_ins = lower_case | dict.fromkeys("0123456789", "0")
        self._split_word = lru_cache(1 << 18)(self._split_in_setting)

    def __call__(self, text: str) -> list[str]:
        if MULTIDOT_MARKER in text or (
            ("'" in text or not text.isprintable()) and REACHES_FURTHER.search(text)
        ):
            return self._sacremoses.tokenize(text, escape=False)
        words = text.split()
        last = len(words) - 1
        tokens: list[str] = []
        for position, word in enumerate(words):
            if word.isascii() and word.isalnum():
                tokens.append(word)
            elif position == last:
                tokens += self._split_word(position > 0, word, "")
            else:
                following = self._stand_ins.get(words[position + 1][0], "A") if "." in word else "A"
                tokens += self._split_word(position > 0, word, following)
        return tokens

    def _split_in_setting(self, follows_a_word: bool, word: str, following: str) -> list[str]:
        if self._are_letters(word):
            return [word]
        if word[:-1] and word[-1] == "," and self._are_letters(word[:-1]):
            return [word[:-1], ","]
        preceding = "A" if follows_a_word else ""
        tokens = self._sacremoses.tokenize(f"{preceding} {word} {following}", escape=False)
        return tokens[len(preceding) : len(tokens) - len(following)]
