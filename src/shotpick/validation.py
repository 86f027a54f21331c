"""Turning what users write in YAML into typed objects."""

from pathlib import Path
from typing import Any, TypeVar

import yaml

from shotpick.errors import ShotpickError

Value = TypeVar("Value")


def read_yaml(path: Path) -> Any:
    try:
        return yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise ShotpickError(f"Cannot read {path} as YAML: {error}") from error


def validated(kind: type[Value], value: Any, where: str) -> Value:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(value, extra="forbid")
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(step for step in map(str, problem["loc"]) if not step.startswith("["))  # No tags.
        if problem["type"] in ("unexpected_keyword_argument", "extra_forbidden"):
            raise ShotpickError(f"{where}: the key '{key}' is unknown. Correct or remove it.") from None
        message = problem["msg"].removeprefix("Value error, ")
        raise ShotpickError(f"{where}: {f'{key}: ' if key else ''}{message}.") from None
