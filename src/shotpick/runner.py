"""How a workflow script calls its library function."""

import inspect
import json
import os
import sys
import traceback
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import validate_call

from shotpick.errors import ShotpickError
from shotpick.provenance import write_record


def run(function: Callable[..., Any]) -> None:
    """Arguments: threads, code digest and log. The job's order comes as JSON on standard input."""
    threads, code, log = sys.argv[1:]
    order = json.load(sys.stdin.buffer)
    with os.fdopen(os.dup(2), "w") as terminal, Path(log).open("w") as log_file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log_file.fileno(), stream.fileno())
        try:
            facts = carry_out(function, order | {"code": code}, int(threads))
        except Exception as error:
            traceback.print_exc()
            message = error if isinstance(error, ShotpickError | OSError) else f"{error!r}. See {log}."
            print(f"Error: {message}", file=terminal, flush=True)
            sys.exit(1)
        print(json.dumps(facts, indent=2))
        if "warning" in facts:
            print(f"Warning: {facts['warning']}", file=terminal)


def carry_out(function: Callable[..., Any], order: dict[str, Any], threads: int) -> dict[str, Any]:
    arguments = order["arguments"] | {"output": order["output"]}
    if "threads" in inspect.signature(function).parameters:
        arguments["threads"] = threads
    facts = validate_call(function)(**arguments) or {}
    write_record(Path(order["output"]), order | {"shotpick": version("shotpick"), "facts": facts})
    return facts
