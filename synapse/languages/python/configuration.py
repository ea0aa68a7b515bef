"""Import roots and the names of dependencies, from the files of packaging and of pytest."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from synapse.facts.expressions import OUTSIDE, Special
from synapse.facts.file import Declaration
from synapse.languages.paths import join
from synapse.languages.python.forms import ImportRoots
from synapse.languages.python.vocabulary import DEPENDENCIES, ON_PATH, ROOTS

_PACKAGING = ("pyproject.toml", "setup.cfg")
_REQUIREMENT = re.compile(r"\s*(\w[\w.-]*)")
_AFFIXES = re.compile(r"^(?:python_|py_?)|_(?:python|py|binary)$")


class _Configured(Struct):
    roots: list[object] = []
    requirements: list[object] = []


def read_configuration(path: str, text: str) -> list[Declaration]:
    """The folders that a file puts on the import path, and the modules that it requires."""
    folder, file = posixpath.split(path)
    if file.endswith(".txt"):
        found = _Configured(requirements=[*text.splitlines()])
    else:
        found = _read_toml(text) if file.endswith(".toml") else _read_ini(text)
    named = ["src", ".", *found.roots] if file in _PACKAGING else found.roots
    roots = dict.fromkeys(join(folder, root) for root in named if isinstance(root, str))
    modules = sorted({name for each in found.requirements for name in _module_names(each)})
    declarations = [Declaration(DEPENDENCIES, name, OUTSIDE) for name in modules]
    if roots:
        declarations.append(Declaration(ROOTS, ON_PATH, Special(ImportRoots(folder, tuple(roots)))))
    return declarations


def _read_toml(text: str) -> _Configured:
    import tomli

    document = tomli.loads(text)

    def at(path: str) -> list[Any]:
        """The items at a dotted path, in which `*` is every key."""
        found: list[Any] = [document]
        for key in path.split("."):
            tables = [each for each in _items(found) if isinstance(each, dict)]
            found = [v for table in tables for k, v in table.items() if key in (k, "*")]
        return list(_items(found))

    roots = [
        *at("tool.setuptools.packages.find.where"),
        *at("tool.setuptools.package-dir."),
        *at("tool.maturin.python-source"),
        *at("tool.poetry.packages.from"),
    ]
    for table in ("tool.pytest.ini_options", "tool.pytest", "pytest"):
        for paths in at(f"{table}.pythonpath"):
            is_ini_text = table.endswith("ini_options") and isinstance(paths, str)
            roots += [paths, *paths.split()] if is_ini_text else [paths]
    poetry = at("tool.poetry.dependencies") + at("tool.poetry.group.*.dependencies")
    requirements = [
        *at("project.dependencies"),
        *at("project.optional-dependencies.*"),
        *at("dependency-groups.*"),
        *(name for table in poetry if isinstance(table, dict) for name in table),
    ]
    return _Configured(roots, requirements)


def _items(values: list[Any]) -> Iterator[Any]:
    for value in values:
        yield from value if isinstance(value, list) else [value]


def _read_ini(text: str) -> _Configured:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(str(error)) from error

    def at(section: str, option: str) -> str:
        return parser.get(section, option, fallback="") or ""

    on_path = shlex.split(f"{at('pytest', 'pythonpath')} {at('tool:pytest', 'pythonpath')}")
    roots = at("options.packages.find", "where").split() + on_path
    return _Configured([*roots], [*at("options", "install_requires").splitlines()])


def _module_names(requirement: object) -> set[str]:
    """How a distribution is likely imported: `PyJWT>=2` as `pyjwt` or `jwt`."""
    match = _REQUIREMENT.match(requirement) if isinstance(requirement, str) else None
    if match is None:
        return set()
    name = match[1].lower().replace("-", "_")
    return {name, _AFFIXES.sub("", name)}
