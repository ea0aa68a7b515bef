"""The names of a package, as one file sees them."""

import posixpath
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from synapse.facts.expressions import OUTSIDE, Function, form_of
from synapse.facts.file import Declaration
from synapse.facts.language import World
from synapse.facts.values import Closure, Named, Value, several
from synapse.languages.go.builds import narrow, package_of
from synapse.languages.go.forms import ImportSpec, Package, StandardPackage
from synapse.languages.go.modules import find_package, likely_folder
from synapse.languages.go.vocabulary import (
    DOT,
    FILE,
    LIBRARY_SCOPE,
    OWN,
    PREDECLARED,
    UNNAMED,
    package_scope,
)

_DESCRIBED = frozenset(
    {"cmp", "errors", "fmt", "io", "iter", "maps", "net", "slices", "sort", "sync/atomic"}
)


def imported(world: World, origin: str, name: str) -> Value:
    """The package that the file `origin` knows as `name`."""
    own = package_of(world, origin)
    if own is None or name == OWN:
        return own
    for spec in imports_of(world, origin, name):
        package, its_name = _open(world, own, spec.path)
        if spec.alias or its_name in ("", name):
            return package
    return package_member(world, own, name)


def package_member(world: World, package: Package, name: str) -> Value:
    """What `name` means in a package of the project. From inside, imports count too."""
    declarations: Sequence[Declaration] = world.declared(package.scope, name)
    if len(declarations) == 1:
        return _value(world, declarations[0])
    if declarations:
        if name != "init":
            declarations = narrow(world, declarations, package)
        return several([_value(world, declaration) for declaration in declarations])
    if not package.inside:
        return None
    return OUTSIDE if name in PREDECLARED else _from_imports(world, package, name)


def standard_member(world: World, package: StandardPackage, name: str) -> Value:
    """What the stub says of `name` in a standard package."""
    return world.value_of(world.declared(LIBRARY_SCOPE, f"{package.name}_{name}")) or OUTSIDE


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


def imports_of(world: World, path: str, name: str) -> Iterator[ImportSpec]:
    """What a file imports under a name."""
    for declaration in world.declared(FILE + path, name):
        if spec := form_of(declaration.value, ImportSpec):
            yield spec


def _from_imports(world: World, own: Package, name: str) -> Value:
    """A name from a dot import, or a package whose import path does not tell its name."""
    outside = False
    for spec in imports_of(world, own.inside, DOT) if name[:1].isupper() else ():
        package, _ = _open(world, own, spec.path)
        found = world.member(package, name)
        if found is not None and found != OUTSIDE:
            return found
        outside |= found is not None
    for spec in imports_of(world, own.inside, UNNAMED):
        package, its_name = _open(world, own, spec.path)
        if its_name == name:
            return package
    return OUTSIDE if outside else None


def _open(world: World, own: Package, path: str) -> tuple[Value, str]:
    """An imported package, and its name if it is the project's."""
    if found := find_package(world, posixpath.dirname(own.inside), path):
        folder, name = found
        return Package(package_scope(folder, name), own.builds), name
    if (likely := likely_folder(world, posixpath.dirname(own.inside), path)) is not None:
        world.suspect(own.inside, likely)
    return StandardPackage(posixpath.basename(path)) if path in _DESCRIBED else OUTSIDE, ""
