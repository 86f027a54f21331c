"""The forms in which the verbs take files and texts."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from shotpick.corpus.datafile import DataFile
from shotpick.corpus.read import read_segments
from shotpick.syntax.conllu import read_given_trees
from shotpick.syntax.trees import Trees

PathName = str | PathLike[str]
Texts = PathName | Iterable[str]
"""A file with one segment a line or in CoNLL-U, or the segments themselves."""


def file_of(texts: Texts) -> DataFile | None:
    return DataFile(Path(texts)) if isinstance(texts, str | PathLike) else None


def segments_of(texts: Texts) -> list[str]:
    return list(read_segments(DataFile(Path(texts))) if isinstance(texts, str | PathLike) else texts)


def given_trees(texts: Texts) -> Trees | None:
    file = file_of(texts)
    return Trees.pack(list(read_given_trees(file))) if file and file.suffix == ".conllu" else None


def data_files(files: PathName | Iterable[PathName]) -> list[DataFile]:
    return [DataFile(Path(file)) for file in ([files] if isinstance(files, str | PathLike) else files)]
