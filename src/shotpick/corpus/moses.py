"""Sacremoses' tokens, many times faster.

Its tokenizer sees no further than a word, the first character of the next one, and the ends of the line. Of a
run of letters it tells only the first from others, unless the run is part of an abbreviation. So it runs once
for each shape of a word in each such setting, and the places of its cuts are remembered.
"""

import re
from functools import cache, lru_cache
from itertools import accumulate, pairwise

from sacremoses import MosesTokenizer

# Control characters vanish and so join words, and two apostrophes compete for the blank between them.
REACHES_FURTHER = re.compile(r"[\x00-\x08\x0e-\x1b]|'\s+'")
MULTIDOT_MARKER = "DOTMULTI"
ANY_LETTER = "ƛ"
"""One that no abbreviation has."""


class Moses:
    def __init__(self, language: str) -> None:
        self._sacremoses = MosesTokenizer(language)
        # Its own versions of these two build a set of all letters in every call.
        self._sacremoses.islower = frozenset(self._sacremoses.IsLower).issuperset
        letters = frozenset(self._sacremoses.IsAlpha)
        self._sacremoses.isanyalpha = lambda text: not letters.isdisjoint(text)
        self._are_letters = letters.intersection(self._sacremoses.IsAlnum).issuperset
        self._runs = _runs_of_plain_letters()
        self._in_abbreviations = set(self._runs.findall(" ".join(self._sacremoses.NONBREAKING_PREFIXES)))
        lower_case = dict.fromkeys(self._sacremoses.IsLower, "a")
        self._stand_ins = lower_case | dict.fromkeys("0123456789", "0")
        self._split_word = lru_cache(1 << 18)(self._split_in_setting)
        self._cuts = lru_cache(1 << 16)(self._cuts_in_setting)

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
        shape = self._runs.sub(self._shape_of_run, word)
        return [word[start:stop] for start, stop in self._cuts(follows_a_word, shape, following)]

    def _shape_of_run(self, match: re.Match[str]) -> str:
        run = match[0]
        return run if run in self._in_abbreviations else run[0].ljust(len(run), ANY_LETTER)

    def _cuts_in_setting(self, follows_a_word: bool, shape: str, following: str) -> list[tuple[int, int]]:
        preceding = "A" if follows_a_word else ""
        tokens = self._sacremoses.tokenize(f"{preceding} {shape} {following}", escape=False)
        own_tokens = tokens[len(preceding) : len(tokens) - len(following)]
        return list(pairwise(accumulate(map(len, own_tokens), initial=0)))


@cache
def _runs_of_plain_letters() -> re.Pattern[str]:
    """Those that every rule takes for letters, and none for numbers."""
    letters = set(MosesTokenizer.IsAlpha) & set(MosesTokenizer.IsAlnum) - set(MosesTokenizer.IsN)
    return re.compile(f"[{''.join(sorted(filter(str.isalpha, letters)))}]+")
