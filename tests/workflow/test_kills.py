import os
import random
import signal
import subprocess
import time

from support.mock_openai import MockOpenAI
from support.samples import write_tsv
from support.tiny_parser import tiny_parser
from support.workflows import build, echo_last_example, snakemake, snakemake_command

from shotpick.experiment.plan import Plan

KILLS_PER_STAGE = 3
CONCURRENCY = 2
INPUTS = 24


def slow_model(prompt):
    time.sleep(0.05)
    return echo_last_example(prompt)


def kill_during(job, log, folder, config, delay):
    """Start a job through Snakemake, and kill the whole run so long after the job begins its work."""
    log.unlink(missing_ok=True)
    command = snakemake_command(folder, config, "--nolock", "--force", job.output)
    with subprocess.Popen(command, cwd=folder, start_new_session=True, stderr=subprocess.DEVNULL) as run:
        while not log.exists():
            assert run.poll() is None, f"The run ended before {job.output} was started."
            time.sleep(0.002)
        time.sleep(delay)
        os.killpg(run.pid, signal.SIGKILL)


def test_kills_at_random_moments_of_every_stage_change_nothing(tmp_path):
    generator = random.Random(0)
    with MockOpenAI(slow_model) as server:
        config = {
            "corpora": {
                "mine": {"path": str(write_tsv(tmp_path / "mine.tsv")), "first": "de", "holdout": INPUTS}
            },
            "parsers": {"de": {"path": str(tiny_parser(tmp_path / "parser"))}},
            "models": {"m": {"name": "m", "base_url": server.url, "chat": False, "concurrency": CONCURRENCY}},
            "defaults": {"pool": "mine", "direction": "de-en", "model": "m", "k": 2},
            "tables": {"t": {"rows": {"selector": ["polynomial"]}}},
        }
        build(Plan(config | {"results": str(tmp_path / "undisturbed")}))
        server.requests.clear()

        config["results"] = str(tmp_path / "killed")
        plan = Plan(config)
        first_of_each_stage = {}
        for job in plan.jobs.by_output.values():
            first_of_each_stage.setdefault(job.stage, job)
        del first_of_each_stage["report"]
        assert len(first_of_each_stage) * KILLS_PER_STAGE >= 30
        for stage, job in first_of_each_stage.items():
            log = tmp_path / plan.jobs.log(stage, job.output)
            longest = 1.5 if stage.startswith(("parse", "generate", "index", "select", "table")) else 0.2
            for _ in range(KILLS_PER_STAGE):
                kill_during(job, log, tmp_path, config, longest * generator.random() ** 2)
        snakemake(tmp_path, config, job.output)

    for name in ("t.csv", "t.details.csv", "t.md"):
        killed, undisturbed = (tmp_path / run / "tables" / name for run in ("killed", "undisturbed"))
        assert killed.read_bytes() == undisturbed.read_bytes()
    assert INPUTS <= len(server.requests) <= INPUTS + KILLS_PER_STAGE * CONCURRENCY
