"""Selectors by name."""

from collections.abc import Callable, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import Any

from shotpick.errors import ShotpickError
from shotpick.select.bm25 import BM25, Lucene
from shotpick.select.fms import FMS
from shotpick.select.fuzzy import Fuzzy
from shotpick.select.random import Random
from shotpick.select.rbm25 import RBM25
from shotpick.select.selector import Selector
from shotpick.select.syntactic import PathPolynomial, Polynomial

SELECTORS: dict[str, Callable[..., Selector]] = {
    "random": Random,
    "bm25": BM25,
    "lucene": Lucene,
    "r-bm25": RBM25,
    "polynomial": Polynomial,
    "polynomial-shortlist": partial(Polynomial, shortlist=True),
    "path-polynomial": PathPolynomial,
    "fms": FMS,
    "fuzzy": Fuzzy,
}


def make_selector(name: str, options: Mapping[str, Any] | None = None) -> Selector:
    """`name` is one of ours, or `package.module:Class`."""
    try:
        make = resolve_name(name) if ":" in name else SELECTORS[name]
    except KeyError:
        known = ", ".join(SELECTORS)
        raise ShotpickError(
            f"There is no selector '{name}'. Choose from {known}, or join some with +."
        ) from None
    except (ImportError, AttributeError, ValueError) as error:
        raise ShotpickError(f"Cannot import the selector '{name}' ({error}). Install its package.") from error
    try:
        return make(**options or {})
    except TypeError as error:
        raise ShotpickError(f"The selector '{name}' has other options ({error}). Correct them.") from error
