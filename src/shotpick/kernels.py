"""The decorator for compiled loops."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba

from shotpick.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, keep the machine code on disk, and run without the interpreter lock."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """A kernel that is pasted into its callers, so it may take another kernel as an argument."""
    return _compile(function, inline="always")


def _compile(function: Function, **options: str) -> Function:
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_machine_code_folder(Path(function.__code__.co_filename).parent))
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    finally:
        numba.config.CACHE_DIR = users_folder


@cache
def _machine_code_folder(package: Path) -> Path:
    """Numba notices an edit to a kernel's own file, but not to a file whose kernels it calls."""
    callable_from_here = sorted({*package.glob("*.py"), *package.with_name("syntax").glob("*.py")})
    sources = (path.read_bytes() for path in callable_from_here)
    compiled = b"".join(source for source in sources if b"shotpick.kernels" in source)
    return cache_folder() / "kernels" / hashlib.sha256(compiled).hexdigest()[:16]
