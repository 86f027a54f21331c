"""Blank some entries of a translated PO catalog, index the rest, and fill the blanks with a model.

python benchmarks/pretix.py de.po --model google/flan-t5-base

Placeholders are checked by other means than shotpick's own: Python's formatting, and msgfmt.
"""

import argparse
import random
import re
import string
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import sacrebleu
from translate.storage.pypo import pofile

import shotpick
from shotpick.corpus.datafile import DataFile


def into_english(store: pofile) -> pofile:
    """The singular entries, with their translations as msgids. Of equal msgids the first stays."""
    turned = pofile()
    turned.updateheader(add=True, Language="en")
    singular = [unit for unit in store.units if unit.istranslated() and not unit.hasplural()]
    firsts = {(unit.target, unit.getcontext()): unit for unit in reversed(singular)}
    for unit in reversed(firsts.values()):
        entry = turned.addsourceunit(unit.target)
        entry.target, entry.msgctxt, entry.typecomments = unit.source, unit.msgctxt, unit.typecomments
    return turned


def blank_entries(store: pofile, count: int, seed: int, path: Path) -> dict[int, str]:
    """Write the catalog with `count` blanks, and return their translations by position."""
    filled = [i for i, unit in enumerate(store.units) if unit.istranslated() and not unit.hasplural()]
    references = {}
    for position in sorted(random.Random(seed).sample(filled, count)):
        references[position], store.units[position].target = store.units[position].target, ""
    store.savefile(str(path))
    return references


def markup(text: str) -> list[str]:
    try:
        fields = [field for _, field, _, _ in string.Formatter().parse(text) if field is not None]
    except ValueError:
        fields = ["unbalanced braces"]
    return sorted(fields + re.findall(r"%\(\w+\)\w|%[sd%]|</?\w[^<>]*>", text))


def chrf(translations: list[str], references: list[str]) -> str:
    return f"{sacrebleu.corpus_chrf(translations, [references]).score:.1f}" if translations else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--template")
    parser.add_argument("--language", default="de", help="the catalog's")
    parser.add_argument("--into-english", action="store_true", help="translate the other way")
    parser.add_argument("-k", type=int, default=5)
    parser.add_argument("--entries", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--folder", type=Path, help="where to keep the files; by default they are removed")
    arguments = parser.parse_args()

    with DataFile(arguments.catalog).open() as stream:
        store, languages = pofile.parsestring(stream.read()), ("en", arguments.language)
    if arguments.into_english:
        store, languages = into_english(store), (arguments.language, "en")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        blanked, output, memory = folder / "blanked.po", folder / "filled.po", folder / "memory"
        references = blank_entries(store, arguments.entries, arguments.seed, blanked)
        shotpick.index(blanked, *languages, memory, overwrite=True, threads=arguments.threads)
        options = {name: getattr(arguments, name) for name in ("base_url", "template", "k", "threads")}
        results = shotpick.translate(
            memory, blanked, arguments.model, output=output, overwrite=True, **options
        )
        copies = [selection.examples[0].target for selection in shotpick.select(memory, blanked, k=1)]
        units = pofile.parsefile(str(output)).units
        msgfmt = subprocess.run(["msgfmt", "--check", "--use-fuzzy", "-o", folder / "filled.mo", output])

    written = [units[position] for position in references]
    texts, wanted = [str(unit.target) for unit in written], list(references.values())
    assert [result.source for result in results] == [unit.source for unit in written]
    print(f"{'best match':12}{'entries':>8}{'chrF':>8}{'chrF of copying it':>20}")
    for name, lowest, highest in (("any", 0, 100), ("75-100", 75, 100), ("50-74", 50, 74), ("none", 0, 49)):
        band = [i for i, result in enumerate(results) if lowest <= result.match <= highest]
        ours, copied = (chrf([side[i] for i in band], [wanted[i] for i in band]) for side in (texts, copies))
        print(f"{name:12}{len(band):>8}{ours:>8}{copied:>20}")
    print("origins:", dict(Counter(result.origin for result in results)))
    print("flagged:", sum(bool(result.flags) for result in results))
    print("withheld, and scored as empty:", sum(result.rejected is not None for result in results))
    print("entries with placeholders or tags:", sum(bool(markup(unit.source)) for unit in written))
    faulty = [markup(unit.source) != markup(unit.target) for unit in written]
    print(
        "placeholder faults unflagged:", sum(f and not r.flags for f, r in zip(faulty, results, strict=True))
    )
    print(
        "placeholder faults of copying:",
        sum(markup(r.source) != markup(c) for r, c in zip(results, copies, strict=True)),
    )
    print("msgfmt --check --use-fuzzy:", "refused" if msgfmt.returncode else "accepted")
    print(f"CPU seconds: {time.process_time():.0f}")


if __name__ == "__main__":
    main()
