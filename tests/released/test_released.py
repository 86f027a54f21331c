"""What a release stored must open in every later one.

An archive holds a model-written memory with its indexes, some inputs, and that release's selections.
"""

import shutil
from pathlib import Path

import shotpick
from shotpick.files import read_json


def test_a_memory_of_format_1_gives_the_same_examples_from_the_same_files(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("memory-format-1.tar.xz"), tmp_path)
    files = set(tmp_path.rglob("*"))
    for selector, expected in read_json(tmp_path / "selections.json").items():
        found = shotpick.select(tmp_path / "memory", tmp_path / "inputs.conllu", selector, 3)
        assert [selection.as_json() for selection in found] == expected
    assert set(tmp_path.rglob("*")) == files
