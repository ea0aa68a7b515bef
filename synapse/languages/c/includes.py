"""Which file an `#include` means, and what a file sees through all of them."""

import posixpath
from dataclasses import dataclass, field

from synapse.facts.expressions import F
from synapse.facts.language import World
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.standard import SYSTEM_HEADER


@dataclass
class View:
    """The `files` that one file includes, itself among them, and the namespaces in those."""

    files: set[str]
    namespaces: dict[str, str] = field(default_factory=lambda: {"::std": "::std"})  # by any name
    uses: dict[str, list[str]] = field(default_factory=dict)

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
                known = (self.namespaces.get(f"{each}::{part}") for each in inside)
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
    return world.remember(("c:view", path), lambda: _gather(world, path))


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


def _gather(world: World, path: str) -> View:
    view, order = View({path}), [path]
    for file in order:
        for header in _headers(world, file):
            if header not in view.files:
                view.files.add(header)
                order.append(header)
    for file in order:
        for opened in notes(world, file, c.OPENS, forms.Opens):
            view.namespaces[opened.namespace] = opened.namespace
    for file in reversed(order):
        for _ in range(2):  # either kind may build on the other
            for alias in notes(world, file, c.RENAMES, forms.Renames):
                if found := view.find(alias.around, alias.written):
                    view.namespaces[f"{alias.around}::{alias.name}"] = found
            for use in notes(world, file, c.USES, forms.Uses):
                found = view.find(use.around, use.written)
                if found and found not in view.reach(use.around):
                    view.uses.setdefault(use.around, []).append(found)
    return view


def _headers(world: World, path: str) -> list[str]:
    def compute() -> list[str]:
        includes = notes(world, path, c.INCLUDE, forms.Include)
        return [header for each in includes for header in included(world, path, each.spec)]

    return world.remember(("c:headers", path), compute)
