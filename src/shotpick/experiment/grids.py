"""From a table's axes to its cells."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from shotpick.experiment.config import Axes, Cell, Settings
from shotpick.validation import validated


class Line(NamedTuple):
    """A row or a column."""

    labels: list[str]
    settings: Settings


def lines(axes: Axes) -> list[Line]:
    """Every combination of the axes' entries. A label `A | B` fills two label columns."""
    choices = [
        [(value, {name: value}) for value in axis] if isinstance(axis, list) else list(axis.items())
        for name, axis in axes.items()
    ]
    return [
        Line(
            [part for label, _ in chosen for part in split_label(str(label))],
            {key: value for _, settings in chosen for key, value in settings.items()},
        )
        for chosen in product(*choices)
    ]


def split_label(label: str) -> list[str]:
    return [part.strip() for part in label.split("|")]


def cells(settings: Settings) -> Iterator[Cell]:
    """One cell for each combination of the settings that are lists."""
    options = [value if isinstance(value, list) else [value] for value in settings.values()]
    for values in product(*options):
        yield validated(Cell, dict(zip(settings, values, strict=True)), "In a cell")
