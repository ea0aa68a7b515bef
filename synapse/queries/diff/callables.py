"""What is now called differently: the signatures before and after a diff."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from synapse.facts.file import Definition
from synapse.facts.packed import unpack_source
from synapse.facts.signatures import Signature
from synapse.languages.conventions import conventions
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS, SymbolId, file_of
from synapse.model.records import Symbol
from synapse.queries.diff.difference import Difference
from synapse.queries.dispatch import dispatch
from synapse.queries.project import ProjectView
from synapse.scan.shapes import ReadShapes
from synapse.scan.workers import Workers
from synapse.store.snapshot import Snapshot

_CONSTRUCTED_KINDS = "class", "struct", "enum"


class Callable(NamedTuple):
    """All that one name calls: a function and its overloads, or a type and its constructors.

    `symbol` stands for them, and `members` are today's ids of all. `heirs` inherit a constructor.
    `old` and `new` are empty where they could not be read.
    """

    symbol: Symbol
    members: frozenset[str]
    heirs: frozenset[str]
    old: list[Signature]
    new: list[Signature]


class Signatures:
    """Reads the signatures of symbols as they are and as they were, a batch at a time."""

    def __init__(self, snapshot: Snapshot, workers: Workers, diff: Difference) -> None:
        self.snapshot, self.workers, self.diff = snapshot, workers, diff
        self.project = ProjectView(snapshot)
        types = (each for each in diff.renamed if each.kind in TYPE_KINDS)
        self._new_names = {diff.old[each.former_id].name: each.name for each in types}

    def now(self, ids: Iterable[str]) -> dict[str, list[Signature]]:
        """By today's ids."""
        return self._read(ids, old=False)

    def before(self, ids: Iterable[str]) -> dict[str, list[Signature]]:
        """By the ids from before the diff, but with today's names for the types that it renamed."""
        return {
            symbol_id: list(map(self._respelled, signatures))
            for symbol_id, signatures in self._read(ids, old=True).items()
        }

    def edited_callables(self) -> list[Callable]:
        """Those whose signatures differ."""
        diff, families = self.diff, {}
        formers = {new: old for old, new in diff.became.items()}
        for symbol in (*diff.edited, *diff.removed):
            if members := self._family(symbol):
                families[members[0].id] = members
        old_ids = {key: self._old_ids(members, formers) for key, members in families.items()}
        families = {key: members for key, members in families.items() if old_ids[key]}
        now = self.now(member.id for members in families.values() for member in members)
        before = self.before(each for key in families for each in old_ids[key])
        rewritten = {symbol.id for symbol in diff.changed if symbol.former_signature}
        edited = []
        for key, members in families.items():
            old = [signature for each in old_ids[key] for signature in before[each]]
            new = [signature for member in members for signature in now[member.id]]
            is_unread = not (old or new) and key in rewritten and members[0].kind in FUNCTION_KINDS
            if is_unread or (new and set(old) != set(new)):
                ids = frozenset(member.id for member in members)
                edited.append(Callable(members[0], ids, self._heirs(members), old, new))
        return edited

    def _family(self, symbol: Symbol) -> list[Symbol]:
        """Today's symbols that are called by the same name, a constructed type first."""
        if symbol.file not in self.project.languages:
            return []
        neighbours = self.project.numbered_in(symbol.file)
        wanted = symbol.qualified_name
        if symbol.kind in FUNCTION_KINDS:
            overloads = [
                each
                for each in neighbours.values()
                if each.qualified_name == wanted and each.kind in FUNCTION_KINDS
            ]
            if not self._is_constructor(symbol):
                return overloads
            owner = self.project.owner_of(overloads[0]) if overloads else None
        else:
            owner = symbol if symbol.kind in _CONSTRUCTED_KINDS else None
        if owner is None:
            return []
        living = self.snapshot.catalog.find(SymbolId.parse(owner.id))
        if not living:
            return []
        number, owner = living.popitem()
        runs = self.snapshot.catalog.numbered(dispatch(self.snapshot).runs.get(number, ())).values()
        own = (each for each in runs if self.project.owner_of(each) == owner)
        return [owner, *sorted(filter(self._is_constructor, own), key=lambda each: each.id)]

    def _is_constructor(self, symbol: Symbol) -> bool:
        habits = conventions(self.project.languages[symbol.file])
        if habits.constructors_take_type_name:
            return symbol.qualified_name.split(".")[-2:] == [symbol.name, symbol.name]
        return symbol.kind == "method" and symbol.name in habits.constructor_names[:1]

    def _old_ids(self, members: list[Symbol], formers: Mapping[str, str]) -> list[str]:
        """What the members were, and what else had their name: a lost overload, or a function
        that gave the name up."""
        diff = self.diff
        kept = [formers.get(m.id) if m.file in diff.base else m.id for m in members]
        names = {(member.file, member.qualified_name) for member in members}
        left = *diff.removed, *(diff.old[each.former_id] for each in diff.renamed)
        lost = [each.id for each in left if (each.file, each.qualified_name) in names]
        return [*filter(None, kept), *lost]

    def _heirs(self, members: list[Symbol]) -> frozenset[str]:
        table = dispatch(self.snapshot)
        constructors = table.constructors.intersection(self.project.numbers(members))
        types = {each for number in constructors for each in table.stand_ins[number]}
        return frozenset(self.snapshot.catalog.ids(types).values()) - {members[0].id}

    def _read(self, ids: Iterable[str], *, old: bool) -> dict[str, list[Signature]]:
        catalog, wanted = self.snapshot.catalog, set(ids)
        jobs, listed = [], []
        for path in sorted(set(map(file_of, wanted))):
            if file := self.diff.base.get(path) if old else None:
                language, source, outline = file.language, unpack_source(file.source), file.outline
            else:
                language = self.project.languages[path]
                source, outline = catalog.source(path), catalog.outline(path)
            definitions = [definition for definition in outline if definition.id in wanted]
            offsets = [definition.name_start for definition in definitions]
            jobs.append(ReadShapes(language, source, self.snapshot.state.limits, offsets))
            listed.append(definitions)
        found: dict[str, list[Signature]] = {each: [] for each in wanted}
        for definitions, shapes in zip(listed, self.workers.read_shapes(jobs), strict=True):
            for definition in definitions:
                signatures = shapes.signatures.get(definition.name_start, [])
                found[definition.id] = [self._completed(definition, each) for each in signatures]
        return found

    def _respelled(self, signature: Signature) -> Signature:
        def today(text: str) -> str:
            return re.sub(r"\w+", lambda word: self._new_names.get(word[0], word[0]), text)

        parameters = tuple(replace(each, type=today(each.type)) for each in signature.parameters)
        return replace(signature, parameters=parameters, result=today(signature.result))

    def _completed(self, definition: Definition, signature: Signature) -> Signature:
        """With the defaults that a prototype gives."""
        path = file_of(definition.id)
        if path not in self.project.languages:
            return signature
        habits = conventions(self.project.languages[path])
        defaults = habits.defaults_elsewhere(self.project, definition.symbol(path))
        first = len(signature.parameters) - defaults
        parameters = (
            replace(each, optional=True) if place >= first else each
            for place, each in enumerate(signature.parameters)
        )
        return replace(signature, parameters=tuple(parameters))
