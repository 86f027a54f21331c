"""Comparing a translation with its source: placeholders, tags, numbers and line breaks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from shotpick.corpus.placeholders import is_icu, placeholder_names, without_placeholders

TAG_NAME = re.compile(r"<(/?)([\w:.-]+)")
FILLED_IN_ORDER = re.compile(r"%%|%[-+#0'\d.*hlLzjtq]*+[diuoxXeEfFgGcsrp@]|\{(?:[:!][^{}]*)?\}")
SYNTAX_CHARACTERS = "%{}<"
THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)[.,'’ \xa0\u202f\u2009](?=\d{3}(?!\d))")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
WORD = re.compile(r"[^\W\d_]{2,}")
LONGEST_NAME = 2
"""So many words may well be the same in both languages."""
LINE_BREAK = re.compile(r"(?<![^\S\n])([^\S\n]*\n\s*)")
"""With the indentation and the blank lines around it."""


def markup_faults(source: str, translation: str) -> list[str]:
    """What would break the program or document that shows the translation."""
    wanted, found = placeholder_names(source), placeholder_names(translation)
    # A language may need more or fewer plural branches, each with the same placeholders.
    tallies = [Counter(dict.fromkeys(names, 1) if is_icu(source) else names) for names in (wanted, found)]
    faults = list(_differences("", *tallies))
    if not faults and not is_icu(source):
        if _filled_in_order(wanted) != _filled_in_order(found):
            faults.append(f"the order of {' '.join(_filled_in_order(wanted))} is changed")
        if not _is_nested_like(wanted, found):
            faults.append("the tags are wrongly nested")
    return faults or list(_stray_characters(source, translation, "".join(wanted)))


def number_faults(source: str, translation: str) -> list[str]:
    return list(_differences("the number ", _numbers(source), _numbers(translation)))


def is_untranslated(source: str, translation: str) -> bool:
    return translation == source and len(WORD.findall(without_placeholders(source))) > LONGEST_NAME


def has_same_line_breaks(source: str, translation: str) -> bool:
    return len(LINE_BREAK.findall(source.strip())) == len(LINE_BREAK.findall(translation.strip()))


def with_line_breaks_of(source: str, translation: str) -> str:
    """A model keeps lines more reliably than CRLF, blank lines and indentation."""
    if not has_same_line_breaks(source, translation) or "\n" not in source.strip():
        return translation
    pieces = LINE_BREAK.split(translation.strip())
    pieces[1::2] = LINE_BREAK.findall(source.strip())
    return translation.replace(translation.strip(), "".join(pieces), 1)


def _differences(kind: str, wanted: Counter[str], found: Counter[str]) -> Iterator[str]:
    yield from (f"lost {kind}{name}" for name in wanted - found)
    yield from (f"added {kind}{name}" for name in found - wanted)


def _filled_in_order(names: list[str]) -> list[str]:
    return [name for name in FILLED_IN_ORDER.findall(" ".join(names)) if name != "%%"]


def _is_nested_like(wanted: list[str], found: list[str]) -> bool:
    """Tags may move if they stay nested. Where the source's own are not, they must keep their order."""
    before, after = (_paired_tags(names) for names in (wanted, found))
    return before == after or (_is_nested(before) and _is_nested(after))


def _paired_tags(names: list[str]) -> list[tuple[str, str]]:
    tags = [(tag[1], tag[2]) for name in names if not name.endswith("/>") and (tag := TAG_NAME.match(name))]
    return [(slash, name) for slash, name in tags if ("/", name) in tags]


def _is_nested(tags: list[tuple[str, str]]) -> bool:
    opened: list[str] = []
    for slash, name in tags:
        if not slash:
            opened.append(name)
        elif not opened or opened.pop() != name:
            return False
    return not opened


def _stray_characters(source: str, translation: str, markup: str) -> Iterator[str]:
    """Beside %s a lone % is an error, though `50 %` is fine in other texts."""
    before, after = without_placeholders(source), without_placeholders(translation)
    for character in SYNTAX_CHARACTERS:
        if character in markup and (surplus := after.count(character) - before.count(character)):
            yield f"{'added' if surplus > 0 else 'lost'} a lone {character}"


def _numbers(text: str) -> Counter[str]:
    """1,000.5 equals 1.000,5, and the parts of a date may come in any order."""
    numbers: Counter[str] = Counter()
    for number in NUMBER.findall(THOUSANDS_SEPARATOR.sub("", without_placeholders(text))):
        parts = re.split("[.,]", "".join(str(unicodedata.decimal(digit, digit)) for digit in number))
        numbers.update([".".join(parts)] if len(parts) == 2 else [part.lstrip("0") or "0" for part in parts])
    return numbers
