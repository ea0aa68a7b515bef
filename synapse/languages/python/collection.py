"""What pytest is configured to collect, and where."""

import configparser
import posixpath
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import tomli

from synapse.languages.conventions import IndexedProject

# In the order in which pytest tries them: the keys that lead to its options in each file.
_SECTIONS = (
    ("pytest.toml", ("pytest",)),
    ("pytest.ini", ("pytest",)),
    (".pytest.ini", ("pytest",)),
    ("pyproject.toml", ("tool", "pytest", "ini_options")),
    ("pyproject.toml", ("tool", "pytest")),
    ("tox.ini", ("pytest",)),
    ("setup.cfg", ("tool:pytest",)),
)


class Collection(NamedTuple):
    """The patterns of names, and the `folder` whose configuration gave them, if one did.

    The default `files` are also those that unittest and Django find.
    """

    folder: str | None = None
    files: tuple[str, ...] = ("test*.py", "*_test.py")
    classes: tuple[str, ...] = ("Test",)
    functions: tuple[str, ...] = ("test",)

    def takes_file(self, path: str) -> bool:
        name = posixpath.basename(path)
        return any(
            fnmatchcase(f"/{path}", f"*/{glob}") if "/" in glob else fnmatchcase(name, glob)
            for glob in self.files
        )

    def takes_class(self, name: str) -> bool:
        return _matches(name, self.classes)

    def takes_function(self, name: str) -> bool:
        return _matches(name, self.functions)


def collection_in(project: IndexedProject, folder: str) -> Collection | None:
    """What a configuration file in this very folder says, if there is one."""
    for name, keys in _SECTIONS:
        path = posixpath.join(folder, name)
        options = _options(name, project.text(path), keys) if project.exists(path) else None
        if options is not None:
            given = {
                field: tuple(value.split() if isinstance(value, str) else map(str, value))
                for field in ("files", "classes", "functions")
                if isinstance(value := options.get(f"python_{field}"), str | list)
            }
            return Collection(folder, **given)
    return None


def _options(name: str, text: str, keys: tuple[str, ...]) -> dict[str, Any] | None:
    """A file that is named for pytest counts even if it is empty, or malformed."""
    found: Any = None
    with suppress(tomli.TOMLDecodeError, configparser.Error):
        if name.endswith(".toml"):
            found = tomli.loads(text)
        else:
            parser = configparser.ConfigParser(interpolation=None, strict=False)
            parser.read_string(text)
            found = {section: dict(parser[section]) for section in parser}
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    if isinstance(found, dict):
        return found
    return {} if "pytest" in name else None


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)
