"""Writing a table: its values, its details, and copies for reading and for typesetting."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from shotpick.files import read_json, read_json_lines, write_text
from shotpick.provenance import facts_of
from shotpick.report.grid import Grid, Value, average, measure
from shotpick.report.markup import Marked, Sheet, as_latex, as_markdown, write_csv
from shotpick.score.checks import CHECKS, count_faults

DETAILS = ("value", "low", "high", "p_value", "segments", "in_pool", *CHECKS, "signature")


def write_table(grid: Grid, average_column: bool, output: Path) -> dict[str, Any]:
    columns, values = measure_grid(grid, average_column)
    details = [
        [*row.labels, column, *_details(value)]
        for row, measured in zip(grid.rows, values, strict=True)
        for column, value in zip(columns, measured, strict=True)
    ]
    sheet = mark_up(grid, columns, values)
    write_csv(output.with_suffix(".details.csv"), [[*grid.header, "column", *DETAILS], *details])
    write_text(output.with_suffix(".md"), as_markdown(sheet))
    write_text(output.with_suffix(".tex"), as_latex(sheet))
    body = [[*row.labels, *map(str, measured)] for row, measured in zip(grid.rows, values, strict=True)]
    write_csv(output, [sheet.header, *body])
    return {"about": grid.about(), "sheet": sheet._asdict()}


def measure_grid(grid: Grid, average_column: bool) -> tuple[list[str], list[list[Value]]]:
    values = [[measure(entry) for entry in row.entries] for row in grid.rows]
    if average_column:
        return [*grid.columns, "Avg."], [[*row, average(row)] for row in values]
    return list(grid.columns), values


def mark_up(grid: Grid, columns: list[str], values: list[list[Value]]) -> Sheet:
    best = _best_places(grid, values)
    rows = [
        [*map(Marked, row.labels)]
        + [Marked(str(value), (i, j) in best, value.is_significant) for j, value in enumerate(values[i])]
        for i, row in enumerate(grid.rows)
    ]
    caption = [f"{key}: {', '.join(found)}." for key, found in grid.about().items()]
    if any(value.p_value is not None for row in values for value in row):
        caption.append("† differs from the baseline (paired bootstrap, p < 0.05).")
    return Sheet(grid.title, [*grid.header, *columns], rows, caption, len(grid.header))


def _best_places(grid: Grid, values: list[list[Value]]) -> set[tuple[int, int]]:
    """The best of each set of scores that share test set, direction and metric."""
    rivals: dict[Any, dict[tuple[int, int], float]] = {}
    for i, row in enumerate(values):
        for j, value in enumerate(row):
            if value.entry.show == "score" and value.number is not None:
                task = frozenset(
                    (part.generated.parent, part.metric, part.excluded) for part in value.entry.parts
                )
                rivals.setdefault((task, j == len(grid.columns)), {})[i, j] = value.number
    return {
        place
        for scores in rivals.values()
        for place, number in scores.items()
        if len(scores) > 1 and number == max(scores.values())
    }


def _details(value: Value) -> list[str]:
    details = dict.fromkeys(DETAILS, "") | {"value": str(value)}
    if value.interval:
        counts: Counter[str] = Counter()
        parts = {part.scored: part for part in value.entry.parts}.values()
        for part in parts:
            counts.update(_counts(part.generated, part.target, part.excluded))
            counts["in_pool"] += len(read_json(part.overlap)) if part.overlap else 0
        details |= {key: str(count) for key, count in counts.items()}
        details |= {"low": f"{value.interval[0]:.2f}", "high": f"{value.interval[1]:.2f}"}
        details["signature"] = " ".join(dict.fromkeys(facts_of(part.scored)["signature"] for part in parts))
    if value.p_value is not None:
        details["p_value"] = f"{value.p_value:.3f}"
    return list(details.values())


@cache
def _counts(generated: Path, target: str, excluded: Path | None) -> dict[str, int]:
    left_out = set(read_json(excluded) if excluded else ())
    records = [
        record for position, record in enumerate(read_json_lines(generated)) if position not in left_out
    ]
    return {"segments": len(records), **count_faults(records, target)}
