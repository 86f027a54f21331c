"""Choosing among a memory's exact matches."""

from collections.abc import Sequence

from shotpick.corpus.pairs import Pair
from shotpick.localize.checks import markup_faults
from shotpick.localize.segments import Result, Segment

ALTERNATIVES_NAMED = 5


def exact_matches(segment: Segment, same_text: Sequence[Pair]) -> list[Pair]:
    """The pairs that have the segment's inline tags too, with their targets in the segment's spelling."""
    if segment.text == segment.plain:
        return [pair for pair in same_text if not pair.source_markup]
    from shotpick.localize.tags import short_tags, tagged_texts

    tagged = ((pair, *tagged_texts(pair)) for pair in same_text)
    return [
        pair._replace(target=target)
        for pair, source, target in tagged
        if source == segment.text and short_tags(source) == short_tags(target)
    ]


def reused(segment: Segment, matches: Sequence[Pair]) -> Result:
    """The newest match of the segment's context, flagged if contexts leave a doubt."""
    same_context = [pair for pair in matches if pair.context == segment.context]
    candidates = same_context or matches
    text = _newest(candidates).target
    others = list(dict.fromkeys(pair.target for pair in candidates if pair.target != text))
    flags = markup_faults(segment.text, text)
    if _edge_line_breaks(text) != _edge_line_breaks(segment.text):
        flags.append("the line breaks at its ends differ")
    if others and not (same_context and segment.context):
        flags.append(f"the memory also has: {' | '.join(others[-ALTERNATIVES_NAMED:])}")
    elif not same_context and (segment.is_plural_form or all(pair.context for pair in matches)):
        flags.append("the memory has it for another context")
    return Result(segment.text, text, origin="reused", flags=tuple(flags))


def _newest(pairs: Sequence[Pair]) -> Pair:
    """Of pairs in the order of their ids. By date, but one without a date is newer than all before it."""
    newest = pairs[0]
    for pair in pairs:
        if not pair.changed or pair.changed >= newest.changed:
            newest = pair
    return newest


def _edge_line_breaks(text: str) -> tuple[bool, bool]:
    """gettext refuses a translation that differs from its source in these."""
    return text.startswith("\n"), text.endswith("\n")
