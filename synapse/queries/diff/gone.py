"""The uses of what a diff took away.

Today's files are resolved in a world where the declarations that are gone have come back. A site
that is bound there and not here has lost its target, be the site old or newly written.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import asdict, replace

from synapse.facts import lookups
from synapse.facts.expressions import Attr, Expr, Special
from synapse.facts.file import Body, EdgeKind, Facts, Link, Resolution
from synapse.facts.packed import Packed, pack, unpack_declarations, unpack_numbers
from synapse.facts.untyped import HANDED
from synapse.model.changes import Broken
from synapse.model.ids import file_of, last_name_of, module_id
from synapse.model.records import INFERRED, Symbol
from synapse.scan.resolution import Context
from synapse.scan.workers import Workers
from synapse.store.catalog import dependents, selection
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot


class Losses(NamedTuple):
    """`users` are the ids of the symbols that lost a target, even if they found another."""

    broken: list[Broken]
    users: set[str]


def losses(
    snapshot: Snapshot,
    workers: Workers,
    base: Mapping[str, Packed | None],
    became: Mapping[str, str],
) -> Losses:
    revival = _Revival(snapshot, workers, became)
    for old in filter(None, base.values()):
        revival.revive(old)
    if revival.overlay:
        asking = dependents.files_looking_up(snapshot.catalog, revival.revived)
        revival.check_sites(asking)
        revival.check_imports(asking)
    broken = revival.broken
    return Losses([broken[place] for place in sorted(broken)], revival.users)


def resolve_with(
    snapshot: Snapshot, workers: Workers, overlay: dict[str, Packed | None], paths: list[str]
) -> dict[str, Resolution]:
    """The edges of files, in a project where those of `overlay` stand in for today's."""
    try:
        context = Context(snapshot.catalog.stack, overlay, snapshot.state.limits)
        return dict(workers.resolve(context, paths))
    except OSError:
        snapshot.stack("catalog")  # raises the better error, if a writer took the file
        raise


class _Revival:
    def __init__(self, snapshot: Snapshot, workers: Workers, became: Mapping[str, str]) -> None:
        self.snapshot, self.catalog = snapshot, snapshot.catalog
        self.workers, self.became = workers, became
        self.overlay: dict[str, Packed | None] = {}
        self.revived: set[lookups.Lookup] = set()
        self.names: set[str] = set()  # of what was revived
        self.gone: set[str] = set()
        self.broken: dict[tuple[str, int, str], Broken] = {}
        self.users: set[str] = set()

    def revive(self, old: Packed) -> None:
        """Put a file in the overlay as it is, plus what only its old version declares."""
        path, outline = old.path, self.catalog.outline(old.path)
        live = {definition.id for definition in outline}
        lost = [definition for definition in old.outline if definition.id not in live]
        now, then = self.catalog.declarations(path), unpack_declarations(old.declarations)
        then = [d for d in then if not d.scope.startswith(HANDED)]
        declared = {(d.scope, d.name) for d in now}
        missing = [d for d in then if (d.scope, d.name) not in declared]
        self.gone.update(definition.id for definition in lost)
        self.names.update([d.name for d in missing], [d.name for d in lost])
        self.revived.update(each for d in missing for each in lookups.touched_by((d.scope, d.name)))
        self.revived.update((lookups.SYMBOLS, definition.name) for definition in lost)
        if not outline:
            self.revived.add((lookups.FILES, path))
            self.overlay[path] = old
        elif lost or missing:
            facts = Facts(outline + lost, now + missing, self.catalog.body(path)[1])
            self.overlay[path] = pack(path, old.language, "", b"", facts)

    def check_sites(self, asking: list[str]) -> None:
        for path, then in self.resolve(self.overlay, asking).items():
            # A target that lives can be lost too, with the import or re-export that led to it.
            if suspects := [
                link
                for link in then.links
                if link.target in self.gone or last_name_of(link.target) in self.names
            ]:
                self.compare(path, suspects)

    def compare(self, path: str, suspects: list[Link]) -> None:
        catalog = self.catalog
        edges = catalog.edges_of_file(path)
        bound = _sites(edge.sites for edge in edges if edge.confidence > INFERRED)
        guessed = _sites(edge.sites for edge in edges if edge.confidence == INFERRED)
        unbound = _sites(selection.unbound_sites(catalog, path)) | guessed
        lines = unpack_numbers(catalog.part(path, "lines"))
        symbols = {symbol.id: symbol for symbol in catalog.in_file(path).values()}
        for link in suspects:
            is_guess = link.confidence == INFERRED
            kept = bound | guessed if is_guess else bound
            loose = [site for site in link.sites if site not in kept]
            if link.source in symbols and (loose or link.target in self.gone):
                self.users.add(link.source)
                # A call that is neither bound nor unbound goes outside the project: to a builtin,
                # say, or a dependency's method. But so does every use of a file that is gone.
                sure = link.kind != EdgeKind.CALLS or not catalog.has_file(file_of(link.target))
                for site in filter(lines.__getitem__, loose):
                    certain = not is_guess and (sure or site in unbound)
                    self.note(symbols[link.source], lines[site], link, certain)

    def check_imports(self, asking: list[str]) -> None:
        """To import a name is no site. So each importer is given a body that only uses the names
        that it imports, and is resolved in both worlds."""
        catalog = self.catalog
        modules = catalog.numbers(ids := [module_id(path) for path in self.overlay])
        edges = catalog.edges_into((modules[i] for i in ids if i in modules), [EdgeKind.IMPORTS])
        importers = {module.file for module in catalog.numbered(e.source for e in edges).values()}
        languages = selection.languages_of(catalog)
        imports: dict[str, list[Expr]] = {}
        then, now = dict(self.overlay), dict[str, Packed | None]()
        for path in sorted(importers.union(asking)):
            declarations = catalog.declarations(path)
            values = [d.value for d in declarations if not (d.symbol or d.scope.startswith(HANDED))]
            if names := [v for v in values if _last_name(v) in self.names]:
                sites = [(int(EdgeKind.REFERENCES), 0, slot) for slot in range(len(names))]
                facts = Facts(
                    catalog.outline(path), declarations, Body([module_id(path)], names, sites)
                )
                now[path] = probe = pack(path, languages[path], "", b"", facts)
                then[path] = replace(then.get(path) or probe, body=probe.body)
                imports[path] = names
        before, after = self.resolve(then, list(imports)), self.resolve(now, list(imports))
        for path, names in imports.items():
            bound = {site for link in after[path].links for site in link.sites}
            for link in before[path].links:
                for site in set(link.sites) - bound:
                    module = catalog.outline(path)[0].symbol(path)
                    self.users.add(module.id)
                    line = _import_line(catalog, path, _last_name(names[site]))
                    self.note(module, line, replace(link, kind=EdgeKind.IMPORTS), True)

    def note(self, user: Symbol, line: int, link: Link, certain: bool) -> None:
        edge, became = EdgeKind(link.kind).name, self.became.get(link.target)
        self.broken[user.file, line, link.target] = Broken(
            **asdict(user), line=line, edge=edge, target=link.target, became=became, certain=certain
        )

    def resolve(self, overlay: dict[str, Packed | None], paths: list[str]) -> dict[str, Resolution]:
        return resolve_with(self.snapshot, self.workers, overlay, paths)


def _last_name(value: Expr) -> str:
    """The name by which a declaration takes something from elsewhere, if it does."""
    if type(value) is Special:
        return value.form.spelling()
    return value.name if type(value) is Attr else ""


def _sites(packed: Iterable[bytes]) -> set[int]:
    return {site for sites in packed for site in unpack_numbers(sites)}


def _import_line(catalog: Catalog, path: str, name: str) -> int:
    """Where a name first occurs from the file's first import on."""
    lines = unpack_numbers(catalog.part(path, "lines"))
    edges = [edge for edge in catalog.edges_of_file(path) if edge.kind == EdgeKind.IMPORTS]
    first = min(filter(None, (lines[site] for site in _sites(e.sites for e in edges))), default=1)
    word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    text = catalog.source(path).decode().split("\n")
    found = [number for number, line in enumerate(text, 1) if word.search(line)]
    return next((number for number in found if number >= first), found[0] if found else first)
