"""Build constraints, which tell apart the twins that a package defines for different platforms.

The builds that include a file are a set of bits: one for each port with the default tags, the most
used port first, and then one for each port with every other tag reversed.
"""

import posixpath
import re
from collections.abc import Sequence
from typing import Final

from synapse.facts.expressions import Function, form_of
from synapse.facts.file import Declaration
from synapse.facts.language import World
from synapse.facts.values import Value
from synapse.languages.go.forms import Method, Package
from synapse.languages.go.vocabulary import FILE, OWN
from synapse.model.ids import file_of

EVERY_BUILD: Final = ""
_MOST_TWINS = 4

_ARCHITECTURES = {
    "linux": "amd64 arm64 386 arm loong64 mips mipsle mips64 mips64le ppc ppc64 ppc64le riscv64 "
    "s390x sparc64",
    "darwin": "arm64 amd64",
    "windows": "amd64 arm64 386 arm",
    "freebsd": "amd64 arm64 386 arm riscv64",
    "netbsd": "amd64 arm64 386 arm",
    "openbsd": "amd64 arm64 386 arm mips64 ppc64 riscv64",
    "android": "arm64 amd64 386 arm",
    "ios": "arm64 amd64",
    "plan9": "amd64 386 arm",
    "dragonfly": "amd64",
    "solaris": "amd64",
    "illumos": "amd64",
    "aix": "ppc64 ppc",
    "zos": "s390x",
    "hurd": "386",
    "js": "wasm",
    "wasip1": "wasm",
}
_PORTS = sorted(
    ((system, cpu) for system, cpus in _ARCHITECTURES.items() for cpu in cpus.split()),
    key=lambda port: _ARCHITECTURES[port[0]].split().index(port[1]),
)
_IMPLIED = {"android": "linux", "ios": "darwin", "illumos": "solaris"}
_NOT_UNIX = frozenset({"windows", "plan9", "js", "wasip1", "zos"})
_DEFAULT = (1 << len(_PORTS)) - 1
_ALL = (1 << 2 * len(_PORTS)) - 1
_CONSTRAINT = re.compile(r"^//(?:go:build|\s*(\+build))[ \t]+(.{1,500})$", re.MULTILINE)


def builds_of(path: str, preamble: str) -> str:
    """The builds of a file, from its name and the text above its package clause."""
    named = _ALL
    words = posixpath.basename(path).partition(".")[0].removesuffix("_test").split("_")[1:]
    if words and words[-1] in _PLATFORMS and words[-1] not in (*_ARCHITECTURES, "unix"):
        named &= _PLATFORMS[words.pop()]
    if words and words[-1] in _ARCHITECTURES:
        named = named & _PLATFORMS[words[-1]] or _PLATFORMS[words[-1]]
    builds = named
    for legacy, condition in _CONSTRAINT.findall(preamble):
        if legacy:
            condition = "||".join(condition.replace(",", "&&").split())
        builds &= _any_of(re.findall(r"[\w.]+|&&|\|\||[!()]", condition)[::-1])
    builds = builds or named & ~_DEFAULT  # it takes a mix of tags
    return EVERY_BUILD if builds == _ALL else f"{builds:x}"


def tags_to_build(path: str, preamble: str, system: str, cpu: str) -> tuple[str, ...] | None:
    """The tags with which a file is built on one port; `None` if it is not built there at all."""
    builds = _bits(builds_of(path, preamble))
    port = _PLATFORMS.get(system, _ALL) & _PLATFORMS.get(cpu, _ALL)
    if builds & port & _DEFAULT:
        return ()
    conditions = " ".join(condition for _, condition in _CONSTRAINT.findall(preamble))
    asked = _asked_for(conditions) - _PLATFORMS.keys()
    tags = sorted(tag for tag in asked if not _term([tag]) & _DEFAULT)
    return tuple(tags) if builds & port and tags and "ignore" not in tags else None


def narrow(world: World, twins: Sequence[Declaration], viewer: Value) -> Sequence[Declaration]:
    """Of all the declarations of a name, those that are built with the file that views them."""
    builds, path = (viewer.builds, viewer.inside) if type(viewer) is Package else (EVERY_BUILD, "")
    scope, name = twins[0].scope, twins[0].name
    files, theirs = world.remember(("go:twins", scope, name), lambda: _homes(world, scope, name))
    if path in files:
        return [twin for twin, file in zip(twins, files, strict=True) if file == path]
    ours = _bits(builds)
    shared = [ours & each for each in theirs]
    if not any(shared):
        shared = theirs
    # The lowest bit that is set stands for the most used port.
    ranked = sorted((bits & -bits, place) for place, bits in enumerate(shared) if bits)
    return [twins[place] for _, place in ranked[:_MOST_TWINS]]


def package_of(world: World, path: str) -> Package | None:
    """The package of a file, as that file sees it."""
    declarations = world.declared(FILE + path, OWN)
    return form_of(declarations[0].value, Package) if declarations else None


def _homes(world: World, scope: str, name: str) -> tuple[list[str], list[int]]:
    """The file of each declaration of a name, and the builds of each of those files."""
    files = [file_of(twin.symbol or _function_id(twin)) for twin in world.declared(scope, name)]
    return files, [_builds_at(world, file) for file in files]


def _function_id(declaration: Declaration) -> str:
    method = form_of(declaration.value, Method)
    function = method.function if method else declaration.value
    return function.symbol if type(function) is Function else ""


def _builds_at(world: World, path: str) -> int:
    package = package_of(world, path)
    return _bits(package.builds) if package else _ALL


def _bits(builds: str) -> int:
    return int(builds, 16) if builds else _ALL


def _asked_for(conditions: str) -> set[str]:
    """The tags that stand under no `!`, or under an even number."""
    asked, groups, is_negated = set(), [False], False
    for token in re.findall(r"[\w.]+|[!()]", conditions):
        if token == "!":
            is_negated = not is_negated
            continue
        if token == "(":
            groups.append(is_negated)
        elif token == ")":
            groups = groups[:-1] or [False]
        elif not is_negated:
            asked.add(token)
        is_negated = groups[-1]
    return asked


def _any_of(tokens: list[str]) -> int:
    """The builds that satisfy a condition, whose tokens are taken from the end of the list."""
    alternatives, builds = 0, _term(tokens)
    while tokens and (operator := tokens.pop()) != ")":
        if operator == "||":
            alternatives, builds = alternatives | builds, _ALL
        builds &= _term(tokens)
    return alternatives | builds


def _term(tokens: list[str]) -> int:
    token = tokens.pop() if tokens else ""
    if token == "!":
        return _ALL & ~_term(tokens)
    if token == "(":
        return _any_of(tokens)
    if token in _PLATFORMS:
        return _PLATFORMS[token]
    return _DEFAULT if token in ("cgo", "gc") or token.startswith("go1.") else _ALL & ~_DEFAULT


def _platforms() -> dict[str, int]:
    tags: dict[str, int] = {}
    for bit, (system, cpu) in enumerate(_PORTS * 2):
        satisfied = [system, cpu, _IMPLIED.get(system, system)]
        if system not in _NOT_UNIX:
            satisfied.append("unix")
        for tag in satisfied:
            tags[tag] = tags.get(tag, 0) | 1 << bit
    return tags


_PLATFORMS = _platforms()
