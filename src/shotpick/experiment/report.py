"""Planning the report."""

from collections.abc import Mapping
from typing import Any

from shotpick.experiment.corpora import entry
from shotpick.experiment.jobs import Job, Jobs


def plan_report(jobs: Jobs, targets: list[Job], browse: list[str] | None) -> Job:
    """`browse` names the tables whose sentences can be looked at; by default, the first."""
    tables = {job.output.stem: job for job in targets if job.stage == "table"}
    browsed = list(tables)[:1] if browse is None else browse
    return jobs.add(
        "report",
        {},
        tables=list(tables.values()),
        figures=[job for job in targets if job.stage == "figure"],
        views=[
            view for name in browsed for view in _views(name, entry(tables, name, "table").arguments["grid"])
        ],
    )


def _views(table: str, grid: Mapping[str, Any]) -> list[dict[str, Any]]:
    """One for each test set and direction, with the systems that translated it."""
    views: dict[Any, dict[str, Any]] = {}
    for row in grid["rows"]:
        for column, shown in zip(grid["columns"], row["entries"], strict=True):
            if shown["show"] == "score":
                part = shown["parts"][0]
                generated = part["generated"]
                view = views.setdefault(generated.output.parent, {"table": table, "systems": []})
                view["systems"].append({"labels": [*row["labels"], column], "generated": generated})
    return list(views.values())
