"""The workflow on a real SLURM that has no network. `make test-slurm` starts it and runs this file."""

import re
import subprocess

from support.samples import write_tsv
from support.tiny_models import tiny_xglm
from support.tiny_parser import tiny_parser
from support.workflows import ROOT, build, snakemake

from shotpick.experiment.plan import Plan

PROFILE = ["--profile", ROOT / "workflow" / "profiles" / "slurm", "--cores", "16", "--retries", "0"]
# This cluster keeps no accounts, and its jobs take seconds.
PROMPTLY = ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "1"]
PROMPTLY += ["--seconds-between-status-checks", "1"]


def submitted_jobs():
    listed = subprocess.run(
        ["scontrol", "--oneliner", "show", "jobs"], capture_output=True, text=True, check=True
    )
    return [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in listed.stdout.splitlines()]


def test_a_sharded_cluster_run_equals_a_local_one(tmp_path):
    corpus = {
        "path": str(write_tsv(tmp_path / "mine.tsv")),
        "first": "de",
        "holdout": 6,
        "clean": {"min_tokens": 8},
    }
    config = {
        "corpora": {"mine": corpus},
        "parsers": {"de": {"path": str(tiny_parser(tmp_path / "parser"))}},
        "models": {"m": {"name": str(tiny_xglm(tmp_path / "model"))}},
        "defaults": {"pool": "mine", "direction": "de-en", "model": "m", "k": 2, "max_new_tokens": 20},
        "tables": {"t": {"settings": {"selector": "polynomial"}, "rows": {"method": ["prompt", "copy"]}}},
    }
    build(Plan(config | {"results": str(tmp_path / "local")}))
    snakemake(tmp_path, config | {"shards": 2}, "results/tables/t.csv", *PROFILE, *PROMPTLY)

    for name in ("t.csv", "t.details.csv"):
        assert (tmp_path / "results" / "tables" / name).read_bytes() == (
            tmp_path / "local" / "tables" / name
        ).read_bytes()
    jobs = submitted_jobs()
    assert {job["JobState"] for job in jobs} == {"COMPLETED"}
    (on_gpu,) = (job for job in jobs if job["Partition"] == "gpu" or "gres" in job.get("TresPerJob", ""))
    assert (on_gpu["Partition"], on_gpu["TresPerJob"]) == ("gpu", "gres:gpu:1")
    assert on_gpu["Comment"].startswith("rule_generate_wildcards")
    assert sum("scoring" in job["Comment"] for job in jobs) == 1
    assert not any("fetch" in job["Comment"] for job in jobs)
