"""Telling the class of a value by the members that are used on it."""

import re
from collections.abc import Sequence
from functools import partial

from synapse.facts.expressions import (
    UNPACKED,
    Attr,
    Call,
    Expr,
    Function,
    Local,
    Name,
    Outside,
    Step,
    Unknown,
)
from synapse.facts.values import Closure, Value
from synapse.model.ids import file_of
from synapse.resolve.calls import takes
from synapse.resolve.untyped.families import Informed, Method

_MOST_CALLS = 8  # that are asked whether a dependency answers them
_ONE_WORD = re.compile(r"[a-z]+")


class Usage:
    """The members that the file at `path` uses on each of its values."""

    def __init__(self, slots: Sequence[Expr], path: str) -> None:
        self._slots, self._path = slots, path
        self._used: dict[Expr, set[str]] = {}
        self._calls: dict[Expr, Call] = {}  # by their callees
        for expr in slots:
            member = expr.callee if type(expr) is Call else expr
            if type(member) is Attr and type(member.base) is not Unknown:
                self._used.setdefault(self._identity(member.base), set()).add(member.name)
            if type(member) is Attr and type(expr) is Call:
                self._calls.setdefault(member, expr)

    def member(self, world: Informed, access: Attr) -> Value:
        """The method that `access` means, if the use of its base leaves only one."""
        name, families = access.name, world.families
        untyped = families.untyped
        if not families.has_method(name) or self.fits(access, untyped.builtin_types):
            return None
        test_file = self._path if untyped.test_files.search(self._path) else ""
        asked = name, self._used_with(access) - untyped.universal, test_file
        fitting = world.remember((untyped, asked), partial(_fitting, world, *asked))
        if len(fitting) == 1 and fitting[0].owner is None:
            return Closure(Function(fitting[0].symbol))
        call = self._calls.get(access)
        if untyped.counts_arguments and call and UNPACKED not in call.names:
            fitting = [each for each in fitting if _takes(world, each, name, call)]
        base = families.shared_base([each.owner for each in fitting], name)
        return world.member(base.instance, name) if base else None

    def fits(self, access: Attr, types: Sequence[frozenset[str]]) -> bool:
        """Whether one of these lists of members has all that is used on the base of `access`."""
        return any(map(self._used_with(access).issubset, types))

    def _used_with(self, access: Attr) -> frozenset[str]:
        return frozenset((access.name, *self._used.get(self._identity(access.base), ())))

    def _identity(self, value: Expr) -> Expr:
        """The same for a slot and for the name or the member that it holds."""
        held = self._slots[value.index] if type(value) is Local else value
        return held if type(held) in (Attr, Name, Outside, Step, Local) else value


def _fitting(world: Informed, name: str, used: frozenset[str], test_file: str) -> list[Method]:
    """The methods `name` whose class has all that is `used`; else whose heirs or bases may.

    A class in another test file does not count: most often it is a stand-in for something else.
    """
    if all(_is_foreign(world, each) for each in sorted(used)):
        return []
    is_test = world.families.untyped.test_files.search
    methods = [
        method
        for method in world.families.methods(name)
        if (file := file_of(method.symbol)) == test_file or not is_test(file)
    ]
    needed = sorted(each for each in used if each != name and not each.startswith("__"))
    lacking = list(zip(methods, _lacking(world, methods, needed), strict=True))
    if exact := [method for method, names in lacking if not names]:
        return exact
    if supplied := [method for method, names in lacking if _is_supplied(world, method, names)]:
        return supplied
    if _is_foreign(world, name):
        return []
    return [method for method in methods if method.owner and method.owner.is_open]


def _is_foreign(world: Informed, name: str) -> bool:
    """Whether types outside the project are known, or likely, to have this member."""

    def find() -> bool:
        plain = Informed(world.afresh(), untyped)
        calls = plain.declared(untyped.inherited(name), "")[:_MOST_CALLS]
        if any(type(plain.evaluate(call.value)) is Outside for call in calls):
            return True
        owners = (method.owner for method in families.methods(name))
        return bool(_ONE_WORD.fullmatch(name)) and any(each and each.is_open for each in owners)

    families, untyped = world.families, world.families.untyped
    return name in untyped.builtin_members or world.remember(("foreign", untyped, name), find)


def _lacking(world: Informed, methods: list[Method], names: list[str]) -> list[list[str]]:
    """For each method, those of `names` that its class does not have."""
    scopes = frozenset(scope for each in methods if each.owner for scope in each.owner.lineage)
    homes = {name: set(world.declaring(scopes, name)) for name in names}
    return [
        [name for name in names if homes[name].isdisjoint(owner.lineage)]
        if owner
        else [name for name in names if _is_elsewhere(world, symbol, name)]
        for symbol, owner in methods
    ]


def _is_elsewhere(world: Informed, method: str, name: str) -> bool:
    """Of an object without a class only the methods are known: is `name` one of others only?"""
    holder, namesakes = method.rpartition(".")[0], world.families.methods(name)
    return bool(namesakes) and not any(each.symbol.startswith(f"{holder}.") for each in namesakes)


def _is_supplied(world: Informed, method: Method, names: list[str]) -> bool:
    """Whether heirs have these members, or code assigns them to objects from outside."""
    families, owner = world.families, method.owner
    return all(
        world.declared(families.untyped.stored(name), "")
        or (owner and families.some_heir_has(owner.instance.type.symbol, name))
        for name in names
    )


def _takes(world: Informed, method: Method, name: str, call: Call) -> bool:
    declared = world.declared(method.owner.lineage[0], name) if method.owner else ()
    functions = [each.value for each in declared if type(each.value) is Function]
    return not functions or any(takes(Closure(each), call) for each in functions)
