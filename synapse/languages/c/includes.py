"""Which file an `#include` means, and what a file sees through all of them."""

import posixpath
from dataclasses import dataclass, field

from synapse.facts.expressions import F
from synapse.facts.language import World
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.standard import SYSTEM_HEADER

# What a header with so many includes leads to is gathered once, for all the files that reach it.
_UMBRELLA = 8


@dataclass
class _Part:
    """Some files, with what they say of namespaces. The last to be reached has the first say."""

    files: set[str] = field(default_factory=set)
    opened: set[str] = field(default_factory=set)
    directives: dict[forms.Renames | forms.Uses, None] = field(default_factory=dict)
    umbrellas: list[str] = field(default_factory=list)  # which these files include


@dataclass
class View:
    """The files that one file includes, itself among them, and the namespaces in those."""

    parts: list[_Part]
    aliases: dict[str, str] = field(default_factory=lambda: {"::std": "::std"})
    uses: dict[str, list[str]] = field(default_factory=dict)

    def __contains__(self, path: str) -> bool:
        return any(path in part.files for part in self.parts)

    def namespace(self, name: str) -> str | None:
        """The namespace that has this full name, or this alias."""
        if name in self.aliases:
            return self.aliases[name]
        return name if any(name in part.opened for part in self.parts) else None

    def reach(self, namespace: str) -> list[str]:
        """`namespace`, and those that it uses directly or not."""
        reached = [namespace]
        for each in reached:
            reached += (used for used in self.uses.get(each, ()) if used not in reached)
        return reached

    def find(self, around: str, written: str) -> str | None:
        """The namespace that `written` names inside the namespace `around`."""
        if written.startswith("::"):
            around, written = "", written[2:]
        for outer in outward(around):
            found: str | None = outer
            for part in written.split("::"):
                inside = self.reach(found) if found is not None else ()
                known = (self.namespace(f"{each}::{part}") for each in inside)
                found = next(filter(None, known), None)
            if found:
                return found
        return None


def outward(namespace: str) -> list[str]:
    """`namespace` and those around it, the global one last."""
    around = [namespace]
    while around[-1]:
        around.append(around[-1].rpartition("::")[0])
    return around


def included(world: World, origin: str, spec: str) -> list[str]:
    """The files that `spec` may mean: one beside `origin`, else the nearest that end in it."""
    folder, name = posixpath.dirname(origin), posixpath.normpath(spec[1:].replace("\\", "/"))
    paths = world.declared_in(c.BASENAME + posixpath.basename(name))
    beside = posixpath.normpath(posixpath.join(folder, name))
    if spec[0] == '"' and beside in paths:
        return [beside]
    suffix = "/" + name.replace("../", "")
    if SYSTEM_HEADER.fullmatch(name) and spec[0] == "<":
        suffix = f"/include{suffix}"
    found = [path for path in paths if path != origin and f"/{path}".endswith(suffix)]
    nearest = max((closeness(origin, path) for path in found), default=0)
    return [path for path in found if closeness(origin, path) == nearest]


def view_of(world: World, path: str) -> View:
    """What the file at `path` sees."""
    return world.remember(
        ("c:view", path), lambda: view_through(world, path, _headers(world, path))
    )


def view_through(world: World, path: str, headers: list[str]) -> View:
    """What the file at `path` sees, if it includes `headers`."""
    own = _gather(world, path, headers, stop_at_umbrellas=True)
    view = View([own])
    for umbrella in own.umbrellas:
        if umbrella not in view:
            view.parts.append(_under(world, umbrella))
    directives = dict.fromkeys(each for part in reversed(view.parts) for each in part.directives)
    for _ in range(2):  # either kind may build on the other
        for directive in directives:
            found = view.find(directive.around, directive.written)
            if found and type(directive) is forms.Renames:
                view.aliases[f"{directive.around}::{directive.name}"] = found
            elif found and found not in view.reach(directive.around):
                view.uses.setdefault(directive.around, []).append(found)
    return view


def closeness(one: str, other: str) -> int:
    """How many leading folders two paths share."""
    shared = 0
    for ours, theirs in zip(one.split("/")[:-1], other.split("/")[:-1], strict=False):
        if ours != theirs:
            break
        shared += 1
    return shared


def notes(world: World, path: str, name: str, kind: type[F]) -> list[F]:
    """What a file has noted about itself under `name`."""
    return c.forms_in(world.declared(c.FILE + path, name), kind)


def _under(world: World, umbrella: str) -> _Part:
    def compute() -> _Part:
        return _gather(world, umbrella, _headers(world, umbrella), stop_at_umbrellas=False)

    return world.remember(("c:umbrella", umbrella), compute)


def _gather(world: World, path: str, headers: list[str], *, stop_at_umbrellas: bool) -> _Part:
    part, order, met = _Part(), [path], {path}
    for file in order:
        inside = headers if file == path else _headers(world, file)
        if stop_at_umbrellas and file != path and len(inside) >= _UMBRELLA:
            part.umbrellas.append(file)
            continue
        part.files.add(file)
        order += (header for header in inside if header not in met)
        met.update(inside)
    for file in reversed(order):
        if file in part.files:
            opened, directives = _namespaces(world, file)
            part.opened.update(opened)
            part.directives.update(directives)
    return part


def _namespaces(
    world: World, path: str
) -> tuple[list[str], dict[forms.Renames | forms.Uses, None]]:
    def compute() -> tuple[list[str], dict[forms.Renames | forms.Uses, None]]:
        opened = [each.namespace for each in notes(world, path, c.OPENS, forms.Opens)]
        aliases = notes(world, path, c.RENAMES, forms.Renames)
        return opened, dict.fromkeys([*aliases, *notes(world, path, c.USES, forms.Uses)])

    return world.remember(("c:namespaces", path), compute)


def _headers(world: World, path: str) -> list[str]:
    def compute() -> list[str]:
        includes = notes(world, path, c.INCLUDE, forms.Include)
        found = [header for each in includes for header in included(world, path, each.spec)]
        if c.is_sketch(path):
            found += world.declared_in(c.SKETCH + posixpath.dirname(path))
        return list(dict.fromkeys(found))

    return world.remember(("c:headers", path), compute)
