"""The one exception that a user can do something about."""

from importlib.util import find_spec


class ShotpickError(Exception):
    """Bad input or a missing resource. The message names the file, line or key, and the cure."""


def require_extra(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise ShotpickError(f"This needs {' and '.join(missing)}. Install shotpick[{extra}].")
