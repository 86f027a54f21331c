"""Real data from the folder `shared` beside the checkout. Tests that use it skip where it is absent."""

import lzma
from pathlib import Path

import pytest

DATA = Path(__file__).parents[3] / "shared" / "data"


def shared(name):
    if not (DATA / name).exists():
        pytest.skip(f"needs ../shared/data/{name}")
    return DATA / name


def shared_lines(name, limit=None):
    with lzma.open(shared(name), "rt", encoding="utf-8", newline="\n") as lines:
        return [line.rstrip("\r\n") for line in lines][:limit]


def shared_pairs(name, limit=None):
    return [tuple(line.split("\t")) for line in shared_lines(name, limit)]
