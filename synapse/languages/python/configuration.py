"""Import roots from packaging files."""

import posixpath
from collections.abc import Iterator
from typing import Any

from synapse.facts.expressions import Special
from synapse.facts.file import Declaration
from synapse.languages.python.finder import join
from synapse.languages.python.forms import ImportRoots
from synapse.languages.python.vocabulary import ON_PATH, ROOTS


def read_configuration(path: str, text: str) -> list[Declaration]:
    """The folders that a `pyproject.toml` or `setup.cfg` puts on the import path."""
    named = _toml_roots(text) if path.endswith(".toml") else _cfg_roots(text)
    folder = posixpath.dirname(path)
    roots = (join(folder, root) for root in ("src", ".", *named) if isinstance(root, str))
    return [Declaration(ROOTS, ON_PATH, Special(ImportRoots(tuple(dict.fromkeys(roots)))))]


def _toml_roots(text: str) -> Iterator[object]:
    import tomllib

    project = tomllib.loads(text)

    def at(*keys: str) -> list[Any]:
        found: Any = project.get("tool")
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found if isinstance(found, list) else [found]

    yield from at("setuptools", "packages", "find", "where")
    yield from at("setuptools", "package-dir", "")
    yield from at("pytest", "ini_options", "pythonpath")
    yield from at("maturin", "python-source")
    yield from (p.get("from") for p in at("poetry", "packages") if isinstance(p, dict))


def _cfg_roots(text: str) -> Iterator[object]:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(str(error)) from error
    yield from parser.get("options.packages.find", "where", fallback="").split()
