"""From a path to the declarations that it names, through modules, imports and globs.

Nothing here evaluates an expression, so every answer is remembered for the whole project.
"""

from collections.abc import Hashable, Iterable, Iterator

from synapse.facts.expressions import OUTER, OUTSIDE, Alias, Expr, Of, Scope, Special, Type, form_of
from synapse.facts.file import Declaration
from synapse.facts.language import World
from synapse.languages.rust import crates
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.foreign import GLOBALS, foreign_type
from synapse.languages.rust.forms import Crate, Foreign, ModuleFile, Path, Private, Use
from synapse.languages.rust.globs import Barrel
from synapse.model.ids import kind_of, module_id

Found = list[Declaration]
Segments = tuple[str, ...]
Importing = Use | Crate | ModuleFile

_MOST_DEPTH = 40  # imports and globs that lead to one another
_MOST_ALIASES = 8
_LEAST_IN_BARREL = 16  # globs in one module


def resolve(world: World, path: Path) -> tuple[Found, Segments]:
    """What a path names, and its last segments if they are members of a type."""
    return world.remember(path, lambda: _Search(world).path(path.scope, path.segments, path.space))


def imported(world: World, item: Importing) -> Found:
    """What an item brings in, in all namespaces."""
    spaces = v.TYPES, v.VALUES, v.MACROS
    return world.remember(
        item, lambda: [d for space in spaces for d in _Search(world).follow(Special(item), space)]
    )


def last_module(world: World, use: Use) -> list[Scope]:
    """The last module on the path of an import."""
    for length in range(len(use.segments), 0, -1):
        found = imported(world, Use(use.scope, use.segments[:length]))
        if modules := [d.value for d in found if type(d.value) is Scope]:
            return modules
    return []


def public_items(world: World, module: str) -> Found:
    """What a glob from another crate's point of view takes from a module."""
    found: Found = []
    pending = [module]
    for scope in pending:
        for name, declarations in world.declared_in(scope).items():
            if name.startswith(("#", OUTER)):  # no items, but notes on the module
                continue
            for declaration in declarations:
                use = form_of(declaration.value, Use)
                if use and name == v.GLOB:
                    inner = (d.value for d in imported(world, use))
                    pending += (m.key for m in inner if type(m) is Scope and m.key not in pending)
                elif use:
                    found += imported(world, use)
                elif not form_of(declaration.value, Private):
                    found.append(declaration)
    return found


def types_named(world: World, expr: Expr, aliases: int = _MOST_ALIASES) -> list[Type]:
    """The types or traits that a type expression starts with, past any aliases."""
    if type(expr) is Type:
        return [expr]
    if type(expr) is Of:
        return types_named(world, expr.type, aliases)
    if type(expr) is Alias:
        return types_named(world, expr.value, aliases - 1) if aliases else []
    form = expr.form if type(expr) is Special else None
    if type(form) is Foreign:
        return [foreign_type(world, form.segments)]
    if type(form) is not Path:
        return []
    found, rest = resolve(world, form)
    return [] if rest else [t for d in found for t in types_named(world, d.value, aliases)]


def is_in_scope(world: World, scope: str, trait: Type) -> bool:
    """Whether code in `scope` can call the methods of `trait`."""

    def compute() -> bool:
        search = _Search(world)
        names = v.name_of(trait), *synonyms(world, v.name_of(trait))
        found = [d for name in names for d in search.lexical(scope, name, v.TYPES)]
        for place in search.blocks(scope):
            found += search.unnamed(place, set())
        return any(t.scope == trait.scope for d in found for t in types_named(world, d.value))

    return world.remember(("rust:in scope", scope, trait.scope), compute)


def synonyms(world: World, name: str) -> list[str]:
    """The other names that something called `name` may go by."""
    names = [name]
    for each in names:
        names += [other for other in world.declared_in(v.SYNONYMS + each) if other not in names]
    return names[1:]


class _Search:
    """The search for one path. Imports may form cycles, and what is found on the way depends on
    where a cycle was cut, so only the final answer may be kept.

    Each import that it meets is resolved by a `nested` search, whose answer is remembered. A nested
    search follows further imports itself. One that is made `for_barrel` can use no barrel.
    """

    def __init__(self, world: World, nested: bool = False, for_barrel: bool = False) -> None:
        self.world, self.nested, self.for_barrel = world, nested, for_barrel
        self.known: dict[Hashable, Found] = {}
        self.depth = 0

    def path(
        self, scope: str, segments: Segments, space: str, importing: bool = False
    ) -> tuple[Found, Segments]:
        first = segments[0]
        if not first or (importing and first not in _KEYWORDS):
            rest = segments if first else segments[1:]
            if crates.is_2015(self.world, scope):
                found, left = self.path(scope, ("crate", *rest), space)
                if found:
                    return found, left
            if not first:
                return self.descend(self.crate(scope, rest[0]) if rest else [], rest[1:], space)
        if first in _KEYWORDS:
            modules = crates.lineage(self.world, scope)
            found = [_module(key) for key in modules[_KEYWORDS[first] :][:1]]
        else:
            own = space if len(segments) == 1 else v.TYPES
            found = self.lexical(scope, first, own)
            if not found or found == _PERHAPS:
                found = self.outermost(scope, first, own, importing or len(segments) > 1) or found
        return self.descend(found, segments[1:], space)

    def descend(self, found: Found, segments: Segments, space: str) -> tuple[Found, Segments]:
        for index, segment in enumerate(segments):
            own = space if index == len(segments) - 1 else v.TYPES
            inner = [d for holder in found for d in self.inside(holder.value, segment, own)]
            if not inner and any(type(holder.value) is not Scope for holder in found):
                return found, segments[index:]
            found = inner
        return found, ()

    def blocks(self, scope: str) -> Iterator[str]:
        """`scope` and the blocks around it, up to their module."""
        yield scope
        for declaration in self.world.declared(scope, OUTER):
            if type(declaration.value) is Scope:
                yield from self.blocks(declaration.value.key)

    def lexical(self, scope: str, name: str, space: str) -> Found:
        return _first(self.named(place, name, space) for place in self.blocks(scope))

    def outermost(self, scope: str, name: str, space: str, may_be_crate: bool) -> Found:
        """What a name means that no module or block declares."""
        if space == v.MACROS:
            return self.textual_macro(scope, name) or _PERHAPS
        if name in GLOBALS:
            return [_foreign("std", name)]
        if space != v.TYPES or not may_be_crate or name[0].isupper():
            return []
        root = crates.lineage(self.world, scope)[-1]
        for declaration in self.world.declared(root, v.IMPORTED + name):
            if form_of(item := _public(declaration.value), Crate):
                return self.follow(item, space)
        return self.crate(scope, name)

    def crate(self, scope: str, name: str) -> Found:
        if name == "self":
            return [_module(crates.lineage(self.world, scope)[-1])]
        root = crates.library(self.world, scope, name)
        return [_module(root) if root else _foreign(name)]

    def inside(self, holder: Expr, name: str, space: str, viewer: str = "") -> Found:
        if type(holder) is Scope:
            if name == "super":
                return [_module(key) for key in crates.lineage(self.world, holder.key)[1:2]]
            found = self.named(holder.key, name, space, viewer)
            return found or (self.exported_macro(holder.key, name) if space == v.MACROS else [])
        if outside := form_of(holder, Foreign):
            return _PERHAPS if viewer else [_foreign(*outside.segments, name)]
        if type(holder) is Type and name[:1].isupper() and kind_of(holder.symbol) == "enum":
            return list(self.world.declared(holder.scope, name))
        return []

    def named(self, scope: str, name: str, space: str, viewer: str = "") -> Found:
        """`name` in a module or block. A `viewer` is the scope of the glob that asks."""
        if viewer and scope in crates.lineage(self.world, viewer):
            viewer = ""
        key = scope, name, space, viewer
        if key not in self.known:
            self.known[key] = []
            if self.depth < _MOST_DEPTH:
                self.depth += 1
                self.known[key] = _first(self.tiers(scope, name, space, viewer))
                self.depth -= 1
        return self.known[key]

    def tiers(self, scope: str, name: str, space: str, viewer: str) -> Iterator[Found]:
        """What a scope has of `name`, strongest first: items, imports, globs, included files."""
        for spelling in space + name, v.IMPORTED + name:
            found: Found = []
            for declaration in self.world.declared(scope, spelling):
                value = _public(declaration.value)
                if viewer and value is not declaration.value:
                    continue
                if type(value) is Special and isinstance(value.form, Importing):
                    found += self.follow(value, space)
                else:
                    found.append(Declaration(scope, name, value, declaration.symbol))
            yield found
        for holder in self.likely_globs(scope, name, space, bool(viewer)):
            yield self.inside(holder, name, space, viewer or scope)
        for declaration in self.world.declared(scope, v.INCLUDE):
            found, _ = self.descend(self.follow(declaration.value, v.TYPES), (name,), space)
            yield found

    def likely_globs(self, scope: str, name: str, space: str, public_only: bool) -> Iterable[Expr]:
        """`globs`, without most of those that lack `name` if there are many."""
        world = self.world
        is_barrel = len(world.declared(scope, v.GLOB)) >= _LEAST_IN_BARREL
        if not is_barrel or self.for_barrel:
            return self.globs(scope, public_only)
        barrel = world.remember(
            ("rust:barrel", scope, public_only), lambda: _barrel(world, scope, public_only)
        )
        return barrel.holders_of(world, name, space)

    def globs(self, scope: str, public_only: bool) -> Iterator[Expr]:
        for declaration in self.world.declared(scope, v.GLOB):
            value = _public(declaration.value)
            if value is declaration.value or not public_only:
                yield from (holder.value for holder in self.follow(value, v.TYPES))

    def unnamed(self, scope: str, seen: set[str]) -> Found:
        """The traits that are imported `as _`."""
        seen.add(scope)
        found = list(self.named(scope, "_", v.TYPES))
        for holder in self.globs(scope, public_only=False):
            if type(holder) is Scope and holder.key not in seen:
                found += self.unnamed(holder.key, seen)
        return found

    def follow(self, item: Expr, space: str) -> Found:
        """What an import, an `extern crate` or a `mod` item leads to."""
        form = item.form if type(item) is Special else None
        if type(form) is Use:
            return self.use(form, space)
        if type(form) is Crate:
            return self.crate(form.scope, form.name) if space == v.TYPES else []
        if type(form) is ModuleFile:
            file = crates.module_file(self.world, form) if space == v.TYPES else ""
            return [_module(file)] if file else []
        return [Declaration("", "", item)]

    def use(self, use: Use, space: str) -> Found:
        key, world = (use, space), self.world
        if not self.nested:
            return world.remember(key, lambda: _Search(world, nested=True).use(use, space))
        if key not in self.known:  # globs are followed for each name, and most lead back here
            self.known[key] = []
            found, rest = self.path(use.scope, use.segments, space, importing=True)
            self.known[key] = [] if rest else found
        return self.known[key]

    def textual_macro(self, scope: str, name: str) -> Found:
        """A macro of a module further out, or one that `#[macro_use]` brings into such a module."""
        modules = crates.lineage(self.world, scope)
        seen: set[str] = set()
        for module in modules:
            pending = [module]
            for place in pending:
                if place in seen:
                    continue
                seen.add(place)
                if self.world.declared(place, v.MACROS + name):
                    return self.named(place, name, v.MACROS)
                for declaration in self.world.declared(place, v.MACRO_USE):
                    item = declaration.value
                    held = (d.value for d in self.follow(item, v.TYPES))
                    keys = [inner.key for inner in held if type(inner) is Scope]
                    if not form_of(item, Crate):
                        pending += keys
                    elif keys and (found := self.inside(Scope(keys[0]), name, v.MACROS)):
                        return found
        return self.exported_macro(modules[-1], name)

    def exported_macro(self, root: str, name: str) -> Found:
        homes = self.world.declared_in(v.EXPORTED_MACROS + name)
        ours = (home for home in homes if crates.lineage(self.world, home)[-1] == root)
        return [declaration for home in ours for declaration in homes[home]]


_KEYWORDS = {"self": 0, "super": 1, "crate": -1}  # and their places in a lineage
_PERHAPS: Found = [Declaration("", "", OUTSIDE)]  # what a glob from outside may or may not have


def _barrel(world: World, scope: str, public_only: bool) -> Barrel:
    holders = []
    for glob in world.declared(scope, v.GLOB):
        if v.is_public(glob.value) or not public_only:
            search = _Search(world, nested=True, for_barrel=True)
            holders += [found.value for found in search.follow(_public(glob.value), v.TYPES)]
    return Barrel(world, holders)


def _first(tiers: Iterable[Found]) -> Found:
    """The first tier that has something for certain."""
    fallback: Found = []
    for found in tiers:
        if found == _PERHAPS:
            fallback = found
        elif found:
            return found
    return fallback


def _public(value: Expr) -> Expr:
    """An item, whether it is private or not."""
    return value.form.item if type(value) is Special and type(value.form) is Private else value


def _module(scope: str) -> Declaration:
    return Declaration("", "", Scope(scope, module_id(v.file_of_scope(scope))))


def _foreign(*segments: str) -> Declaration:
    return Declaration("", "", Special(Foreign(segments)))
