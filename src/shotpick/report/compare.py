"""A table of ours beside the published one."""

import csv
from pathlib import Path

from shotpick.corpus.datafile import DataFile
from shotpick.provenance import facts_of
from shotpick.report.markup import NUMBER, write_csv


def compare_with_published(table: Path, published: Path, output: Path) -> None:
    """One line for each cell that we measured. Rows and columns are matched by their labels."""
    label_columns = facts_of(table)["sheet"]["label_columns"]
    header, ours = _cells(table, label_columns)
    _, theirs = _cells(published, label_columns)
    lines = [[*header[:label_columns], "column", "published (quoted)", "ours", "difference"]]
    for place, value in ours.items():
        if NUMBER.fullmatch(value) and "quoted" not in value:
            quoted = theirs.get(place, "")
            difference = f"{float(value) - float(quoted):+.2f}" if NUMBER.fullmatch(quoted) else ""
            lines.append([*place, quoted, value, difference])
    write_csv(output, lines)


def _cells(path: Path, label_columns: int) -> tuple[list[str], dict[tuple[str, ...], str]]:
    header, *rows = filter(any, csv.reader(f"{line}\n" for line in DataFile(path).lines()))
    return header, {
        (*row[:label_columns], column): value
        for row in rows
        for column, value in zip(header[label_columns:], row[label_columns:], strict=False)
    }
