"""The examples of docs/experiments.md, as they stand there."""

import re

import yaml
from support.mock_openai import MockOpenAI
from support.samples import write_tsv
from support.workflows import ROOT, build, read_csv

from shotpick.experiment.plan import Plan
from shotpick.files import read_json_lines


def test_a_config_and_a_selector_of_ones_own(tmp_path, monkeypatch):
    blocks = dict(
        re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / "experiments.md").read_text(), re.DOTALL)
    )
    (tmp_path / "my_selectors.py").write_text(blocks["python"])
    write_tsv(tmp_path / "pool.tsv", "es", stop=300)
    write_tsv(tmp_path / "test.tsv", "es", start=300)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with MockOpenAI(lambda prompt: re.search(r"\nEnglish: (.*)", prompt)[1]) as server:
        config = yaml.safe_load(blocks["yaml"].replace("http://localhost:8000/v1", server.url))
        build(plan := Plan(config))

    chrf = {row["selector"]: float(row["chrf"]) for row in read_csv("results/mine/tables/comparison.csv")}
    assert chrf["fuzzy+similar-length"] > chrf["random"] + 10
    details = {
        (row["selector"], row["column"]): row
        for row in read_csv("results/mine/tables/comparison.details.csv")
    }
    assert float(details["bm25", "chrf"]["p_value"]) < 0.01
    (generated,) = tmp_path.glob("results/mine/generated/test/es-en/*.pool.similar-length.k4-*.jsonl")
    assert all(
        abs(len(line["examples"][0]["source"]) - len(line["source"])) < 3
        for line in read_json_lines(generated)
    )

    (tmp_path / "my_selectors.py").write_text(blocks["python"].replace("-gaps", "1 - gaps"))
    edited = Plan(config).jobs.by_output
    changed = [path.name for path, job in plan.jobs.by_output.items() if job.order() != edited[path].order()]
    assert changed == ["similar-length.jsonl"]
