"""The project's classes, with their ancestors, heirs and methods. Known once for all files."""

from collections.abc import Sequence
from typing import NamedTuple

from synapse.facts.expressions import Attr, Function, Of
from synapse.facts.file import PRELUDE
from synapse.facts.untyped import ITSELF, Untyped
from synapse.facts.values import Instance, Value
from synapse.model.ids import SymbolId, file_of, format_id, kind_of, last_name_of
from synapse.resolve.evaluator import Evaluator

_MOST_HEIRS = 400
_FEW_METHODS = 12
_MOST_METHODS = 300  # of one name


class Kin(NamedTuple):
    """A class. `lineage` has its scope and its ancestors'. An `open` one has a base outside."""

    instance: Instance
    lineage: tuple[str, ...]
    is_open: bool
    ancestors: Sequence[Value]


class Method(NamedTuple):
    """That of an object without a class has no `owner`."""

    symbol: str
    owner: Kin | None


class Informed(Evaluator):
    """An evaluator for the slots of `plain` that takes the order of ancestors from `families`.

    Inference needs many short-lived evaluators, and each would work that out again.
    """

    def __init__(self, plain: Evaluator, untyped: Untyped) -> None:
        super().__init__(plain.project, plain.language, plain.slots)
        self.lookups = plain.lookups
        self.families = Families(self, untyped)

    def ancestors(self, instance: Instance) -> Sequence[Value]:
        own = instance.type
        is_new = own.bases and own.scope not in self._ancestors and not instance.args
        if is_new and (kin := self.families.of(own.symbol)):
            self._ancestors[own.scope] = kin.ancestors
        return super().ancestors(instance)


class Families:
    """Each answer comes from a fresh evaluator, so nothing of the file that asks first is in it."""

    def __init__(self, world: Evaluator, untyped: Untyped) -> None:
        self._world, self.untyped = world, untyped

    def of(self, symbol: str) -> Kin | None:
        """The class, or the function that serves as one, with this id."""
        return self._world.remember(("kin", symbol), lambda: self._find(symbol))

    def owner(self, method: str) -> Kin | None:
        """The class that declares a method."""
        return self._world.remember(("owner", method), lambda: self._find_owner(method))

    def methods(self, name: str) -> Sequence[Method]:
        """All of this name in the language. Too many are as good as none."""

        def find() -> list[Method]:
            named = self._named(name)
            found = [] if len(named) > _MOST_METHODS else [Method(m, self.owner(m)) for m in named]
            return [each for each in found if each.owner or not self.untyped.only_instances]

        return self._world.remember(("methods", self.untyped, name), find)

    def is_common(self, name: str) -> bool:
        """Whether so many methods have this name that following their callers would cost much."""
        return len(self._named(name)) > _FEW_METHODS

    def has_method(self, name: str) -> bool:
        """`methods`, without the work of finding their classes."""
        return bool(self._named(name))

    def shared_base(self, owners: Sequence[Kin | None], name: str = "") -> Kin | None:
        """The nearest class that all are or descend from, and that declares `name` if given."""
        lineages = [owner.lineage if owner else () for owner in owners]
        for scope in lineages[0] if lineages else ():
            is_shared = all(scope in lineage for lineage in lineages)
            if is_shared and (not name or self._world.declared(scope, name)):
                return self.of(scope)
        return None

    def is_sole_meaning(self, method: str, name: str) -> bool:
        """Whether every method called `name` is `method`, or overrides the same as it does."""

        def find() -> set[str]:
            methods = self.methods(name)
            is_one = len(methods) == 1 or self.shared_base([m.owner for m in methods], name)
            return {each.symbol for each in methods} if is_one else set()

        return method in self._world.remember(("sole", self.untyped, name), find)

    def heirs(self, symbol: str) -> Sequence[Kin]:
        """The classes that descend from one, the nearest first."""
        return self._world.remember(("heirs", symbol), lambda: self._descend(symbol))

    def named_heirs(self, base: str) -> list[str]:
        """The names of the classes that extend one of this name."""
        heirs = self._world.declared_in(self.untyped.heirs(base))
        return [last_name_of(heir) for heir in heirs]

    def some_heir_has(self, symbol: str, name: str) -> bool:
        """Whether an heir declares `name`, or has it from another of its bases."""
        scopes = self._world.remember(
            ("relatives", symbol),
            lambda: frozenset(scope for heir in self.heirs(symbol) for scope in heir.lineage),
        )
        return bool(self._world.declaring(scopes, name))

    def _named(self, name: str) -> Sequence[str]:
        def find() -> list[str]:
            named = [each for each in self._world.symbols_named(name) if kind_of(each) == "method"]
            return [each for each in named if self.untyped.files.search(file_of(each))]

        return self._world.remember(("named", self.untyped, name), find)

    def _find(self, symbol: str) -> Kin | None:
        world = self._world.afresh()
        if declared := world.declared(symbol, ITSELF):
            instance = world.evaluate(Of(declared[0].value))
        elif self.untyped.prototype and symbol.endswith(":function"):
            instance = world.evaluate(Attr(Function(symbol), self.untyped.prototype))
        else:
            return None
        if type(instance) is not Instance:
            return None
        ancestors = world.ancestors(instance)
        scopes = [each.type.scope if type(each) is Instance else "" for each in ancestors]
        own = tuple(scope for scope in scopes if scope and not scope.startswith(PRELUDE))
        return Kin(instance, own, len(own) < len(scopes), ancestors) if own else None

    def _find_owner(self, method: str) -> Kin | None:
        parsed = SymbolId.parse(method)
        holder, _, name = parsed.qualified_name.rpartition(".")
        for kind in ("class", "function", "trait") if holder else ():
            kin = self.of(format_id(parsed.file, holder, kind))
            if kin and self._world.declared(kin.lineage[0], name):
                return kin
        return None

    def _descend(self, symbol: str) -> list[Kin]:
        found: dict[str, Kin] = {}
        pending, root = [symbol], self.of(symbol)
        for base in pending:
            name = last_name_of(base)
            for heir in self._world.declared_in(self.untyped.heirs(name)):
                kin = None if heir in found or heir == symbol else self.of(heir)
                if root and kin and root.lineage[0] in kin.lineage and len(found) < _MOST_HEIRS:
                    found[heir] = kin
                    pending.append(heir)
        return list(found.values())
