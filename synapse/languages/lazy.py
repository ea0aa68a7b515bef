"""Keeping a language's package light to import.

A query imports its `conventions.py` or `runners.py`, and with them the package. If that loaded the
grammar and the walker, an answer would take a tenth of a second longer for each language.
"""

from collections.abc import Callable
from importlib import import_module


def languages_from(module: str) -> Callable[[str], object]:
    """A package's `__getattr__`, which takes `LANGUAGES` from `module` when it is asked for."""

    def attribute(name: str) -> object:
        if name != "LANGUAGES":
            raise AttributeError(name)
        return import_module(module).LANGUAGES

    return attribute
