"""The names of a package, as one file sees them."""

import posixpath
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from synapse.facts.expressions import OUTSIDE, Function, Positional
from synapse.facts.file import Declaration
from synapse.facts.language import World
from synapse.facts.values import Closure, Named, Value, several
from synapse.languages.go.builds import narrow
from synapse.languages.go.modules import find_package
from synapse.languages.go.vocabulary import (
    DOT,
    FILE,
    LIBRARY,
    LIBRARY_SCOPE,
    OWN,
    PACKAGE,
    PREDECLARED,
    UNNAMED,
    package_scope,
)

_DESCRIBED = frozenset(
    {"cmp", "errors", "fmt", "io", "iter", "maps", "net", "slices", "sort", "sync/atomic"}
)


def imported(world: World, origin: str, name: str) -> Value:
    """The package that the file `origin` knows as `name`."""
    own = next(_specials(world, origin, OWN), None)
    if own is None or name == OWN:
        return own
    for spec, alias in (each.words for each in _specials(world, origin, name)):
        package, its_name = _open(world, own, spec)
        if alias or its_name in ("", name):
            return package
    return package_member(world, own, name)


def package_member(world: World, package: Positional, name: str) -> Value:
    if package.op == LIBRARY:
        return (
            world.value_of(world.declared(LIBRARY_SCOPE, f"{package.words[0]}_{name}")) or OUTSIDE
        )
    declarations: Sequence[Declaration] = world.declared(package.words[0], name)
    if len(declarations) == 1:
        return _value(world, declarations[0])
    if declarations:
        if name != "init":
            declarations = narrow(world, declarations, package)
        return several([_value(world, declaration) for declaration in declarations])
    if not package.words[2]:
        return None
    return OUTSIDE if name in PREDECLARED else _from_imports(world, package, name)


def _value(world: World, declaration: Declaration) -> Value:
    if type(declaration.value) is Function and not declaration.symbol:
        return Closure(declaration.value)
    if declaration.value == OUTSIDE:
        return Named(declaration.symbol, OUTSIDE)
    # By the declaration's identity: a cycle through variables or aliases ends here.
    return world.once(id(declaration), lambda: _variable(world, declaration))


def _variable(world: World, declaration: Declaration) -> Value:
    held = world.evaluate(declaration.value)
    if type(held) is Closure:  # any code may put another function there
        held = Closure(replace(held.function, symbol=""), held.env)
    return Named(declaration.symbol, held)


def _from_imports(world: World, own: Positional, name: str) -> Value:
    """A name from a dot import, or a package whose import path does not tell its name."""
    outside = False
    for each in _specials(world, own.words[2], DOT) if name[:1].isupper() else ():
        found = world.member(_open(world, own, each.words[0])[0], name)
        if found is not None and found != OUTSIDE:
            return found
        outside |= found is not None
    for each in _specials(world, own.words[2], UNNAMED):
        package, its_name = _open(world, own, each.words[0])
        if its_name == name:
            return package
    return OUTSIDE if outside else None


def _open(world: World, own: Positional, spec: str) -> tuple[Value, str]:
    """An imported package, and its name if it is the project's."""
    _, builds, origin = own.words
    if found := find_package(world, posixpath.dirname(origin), spec):
        return Positional(PACKAGE, (package_scope(*found), builds, "")), found[1]

    return Positional(LIBRARY, (posixpath.basename(spec),)) if spec in _DESCRIBED else OUTSIDE, ""


def _specials(world: World, path: str, name: str) -> Iterator[Positional]:
    return (d.value for d in world.declared(FILE + path, name) if type(d.value) is Positional)
