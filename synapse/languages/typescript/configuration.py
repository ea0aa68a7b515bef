"""What `package.json`, `tsconfig.json` and their like say about where modules are.

Each setting is declared in the scope of its file's path, as a `Setting` or a `PathMapping`.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from synapse.facts.expressions import Special
from synapse.facts.file import Declaration
from synapse.languages.typescript.forms import PathMapping, ScriptForm, Setting
from synapse.languages.typescript.names import PACKAGES

_STRING = r'("(?:[^"\\\n]|\\.)*+")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")
_DEPENDENCIES = "dependencies", "devDependencies", "peerDependencies", "optionalDependencies"
# The conditions of `exports` that hold only if they are asked for.
_ENVIRONMENTS = frozenset(
    {"browser", "worker", "workerd", "edge-light", "deno", "bun", "electron"}
    | {"react-native", "react-server"}
)

_Entries = Iterator[tuple[str, ScriptForm]]


def read_configuration(path: str, text: str) -> list[Declaration]:
    """Raises `ValueError` for what is no JSON object. A setting of the wrong type is ignored."""
    text = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    text = _TRAILING_COMMA.sub(lambda match: match[1] or "", text)
    is_package = posixpath.basename(path) == "package.json"
    try:
        data = json.loads(text if text.strip() else "{}")
        if not isinstance(data, dict):
            raise ValueError("expected a JSON object")
        settings = list(_package(data) if is_package else _compiler(data))
    except RecursionError:
        raise ValueError("the JSON nests too deeply") from None
    found = [Declaration(path, key, Special(form)) for key, form in settings]
    if is_package and isinstance(name := data.get("name"), str):
        found.append(Declaration(PACKAGES + name, "home", Special(Setting((path,)))))
    return found


def _package(data: dict[str, Any]) -> _Entries:
    entries = [data.get(key) for key in ("source", "main", "module", "types", "typings")]
    yield "main", _setting(entries)
    yield "version", _setting(data.get("version"))
    if workspaces := data.get("workspaces"):
        yield "workspaces", _setting(_table(workspaces).get("packages", workspaces))
    exports = data.get("exports")
    if exports and not any(key.startswith(".") for key in _table(exports)):
        exports = {".": exports}
    for key, table in ("exports", exports), ("imports", data.get("imports")):
        for pattern, targets in _table(table).items():
            yield key, _conditional(pattern, targets)
    for key in _DEPENDENCIES:
        for name, version in _table(data.get(key)).items():
            yield f"needs {name}", _setting(version)


def _compiler(data: dict[str, Any]) -> _Entries:
    options = _table(data.get("compilerOptions"))
    yield "extends", _setting(data.get("extends"))
    references = data.get("references")
    if isinstance(references, list):
        yield "references", _setting([_table(reference).get("path") for reference in references])
    for key in "files", "include", "exclude":
        if isinstance(data.get(key), list):
            yield key, _setting(data[key])
    for key in "rootDirs", "moduleSuffixes", "customConditions":
        if isinstance(options.get(key), list):
            yield key, _setting(options[key])
    for key in "baseUrl", "rootDir", "outDir":
        if isinstance(options.get(key), str):
            yield key, _setting(options[key])
    if isinstance(paths := options.get("paths"), dict):
        # Even an empty table replaces that of the configuration which is extended.
        for pattern, targets in (paths or {"": []}).items():
            yield "paths", PathMapping(pattern, tuple(_strings(targets)))


def _conditional(pattern: str, value: object) -> PathMapping:
    """The files under all conditions. Code comes before its type declarations."""
    found = sorted(dict.fromkeys(_targets(value, "")), key=lambda pair: ".d." in pair[0])
    return PathMapping(pattern, tuple(file for file, _ in found), tuple(each for _, each in found))


def _targets(value: object, environment: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield value, environment
    for item in value if isinstance(value, list) else ():
        yield from _targets(item, environment)
    for condition, item in _table(value).items():
        yield from _targets(item, condition if condition in _ENVIRONMENTS else environment)


def _setting(value: object) -> Setting:
    return Setting(tuple(_strings(value)))


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if type(item) is str]
