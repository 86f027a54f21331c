"""Reading a corpus in any format. The command line and the workflow both come through here."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

from shotpick.corpus.conllu import read_sentences
from shotpick.corpus.datafile import DataFile
from shotpick.corpus.gettext import read_po
from shotpick.corpus.pairs import Pair
from shotpick.corpus.published import read_flores, read_sgml_segments, read_statmt, read_wikimatrix
from shotpick.corpus.tables import read_tsv
from shotpick.errors import ShotpickError

Reader = Callable[[DataFile, str, str, Counter[str]], Iterator[Pair]]
"""Takes a file, the source and target languages, and a counter of skipped units by reason."""

BILINGUAL_READERS: dict[str, Reader] = {
    "po": read_po,
    "statmt": read_statmt,
    "tsv": read_tsv,
    "txt": read_tsv,
    "wikimatrix": read_wikimatrix,
}


def read_pairs(
    files: Sequence[DataFile], source: str, target: str, skipped: Counter[str], format: str | None = None
) -> Iterator[Pair]:
    """The pairs of one bilingual file, or of two aligned ones. The format follows from the name."""
    if len(files) == 1:
        pairs = _bilingual_reader(files[0], format)(files[0], source, target, skipped)
    elif len(files) == 2:
        pairs = read_flores(*files) if (format or files[0].suffix) in ("flores", ".jsonl") else _zip(*files)
    else:
        raise ShotpickError(f"Got {len(files)} files. Give one bilingual file, or two aligned ones.")
    for pair in pairs:
        if pair.source.strip() and pair.target.strip():
            yield pair
        else:
            skipped["empty"] += 1


def read_segments(file: DataFile) -> Iterator[str]:
    """The segments of a file in one language."""
    if file.suffix == ".conllu":
        return (sentence.text for sentence in read_sentences(file))
    return read_sgml_segments(file) if file.suffix == ".sgm" else file.lines()


def require_pairs(count: int, files: Iterable[DataFile], dropped: Counter[str]) -> None:
    if not count:
        reasons = ", ".join(f"{reason}: {number:,}" for reason, number in dropped.items())
        raise ShotpickError(
            f"{' and '.join(map(str, files))} gave no pairs{f' ({reasons})' if reasons else ''}. "
            "A pool needs at least one pair with text on both sides."
        )


def _bilingual_reader(file: DataFile, format: str | None) -> Reader:
    if reader := BILINGUAL_READERS.get(format or file.suffix[1:] or "tsv"):
        return reader
    raise ShotpickError(
        f"{file} is in no bilingual format that shotpick knows ({', '.join(BILINGUAL_READERS)}). "
        "If it holds one language, give the other language's file too."
    )


def _zip(source_file: DataFile, target_file: DataFile) -> Iterator[Pair]:
    rows = zip_longest(read_segments(source_file), read_segments(target_file))
    for aligned, (source, target) in enumerate(rows):
        if source is not None and target is not None:
            yield Pair(source, target)
            continue
        surplus = [source or target or "", *(left or right or "" for left, right in rows)]
        if any(map(str.strip, surplus)):  # Blank lines at the very end shift nothing.
            counts = [aligned + len(surplus) * (side is not None) for side in (source, target)]
            raise ShotpickError(
                f"{source_file} has {counts[0]:,} lines or sentences, but {target_file} has {counts[1]:,}. "
                "Aligned files need the same number."
            )
