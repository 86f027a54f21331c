"""Pairs in gettext catalogs."""

from collections import Counter
from collections.abc import Iterator

from shotpick.corpus.datafile import DataFile
from shotpick.corpus.pairs import Pair


def read_po(file: DataFile, source: str, target: str, skipped: Counter[str]) -> Iterator[Pair]:
    from translate.storage.pypo import pofile

    with file.open() as stream:
        catalog = pofile.parsestring(stream.read())
    for unit in catalog.units:
        if unit.isobsolete():
            skipped["obsolete"] += 1
        elif unit.isfuzzy() and not unit.isheader():
            skipped["unconfirmed"] += 1
        elif not unit.isheader():
            yield Pair(str(unit.source), str(unit.target), unit.getcontext())
