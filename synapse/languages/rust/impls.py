"""Finding the `impl` blocks of a type, wherever they are, and telling whether one applies."""

from typing import Final, NamedTuple

from synapse.facts.expressions import UNKNOWN, Expr, Of, Outside, Tuple, Type, Var, form_of
from synapse.facts.file import Declaration
from synapse.facts.language import World
from synapse.facts.values import Closure, Instance, Items, Value, options
from synapse.languages.rust import paths
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.forms import ImplBlock
from synapse.model.ids import kind_of

# How surely a value is of a type, or has a trait.
NEVER: Final = 0
PERHAPS: Final = 1
EXACTLY: Final = 2


class Impl(NamedTuple):
    """An `impl` block. `trait` is `None` for an inherent one, and for a trait that is unknown."""

    scope: str
    reference: str  # `&` or `&mut`, if it is for one
    generics: tuple[str, ...]
    self_type: Expr
    trait_type: Expr
    trait: Type | None
    holds: str  # the scope of the first type argument, if it is one concrete type: a quick test

    @property
    def is_inherent(self) -> bool:
        """Whether it names no trait."""
        return self.trait_type == UNKNOWN


class Offer(NamedTuple):
    """A member that an `impl` has, or inherits from its trait."""

    impl: Impl
    declarations: tuple[Declaration, ...]
    inherited: bool


def offers(world: World, owner: Type, name: str) -> list[Offer]:
    """The members called `name` that `impl` blocks give to a type."""
    return world.remember(
        ("rust:offers", owner.scope, name), lambda: _offers(world, _impls(world, owner), name)
    )


def blanket_offers(world: World, name: str) -> list[Offer]:
    """Those of blocks such as `impl<T: Read> Parse for T`."""

    def compute() -> list[Offer]:
        traits = world.declared_in(v.TRAITS + name)
        return _offers(world, [i for t in traits for i in _read(world, v.BLANKETS + t)], name)

    return world.remember(("rust:blankets", name), compute)


def satisfies(world: World, value: Value, bounds: Value, depth: int = 3) -> int:
    """Whether `value` implements the traits in `bounds`."""
    verdicts = (
        _implements(world, value, b.type, depth) for b in options(bounds) if type(b) is Instance
    )
    return min(verdicts, default=EXACTLY)


def fits(world: World, pattern: Expr, value: Value) -> int:
    """Whether `value` is of the type `pattern`, whose parameters stand for anything."""
    if type(pattern) is Tuple:
        if type(value) is Items and len(value.items) == len(pattern.items):
            return _all_fit(world, pattern.items, value.items)
        return NEVER if isinstance(value, Items | Instance) else PERHAPS
    wanted = paths.types_named(world, pattern)
    if not wanted or value is None or type(pattern) is not Of:
        return PERHAPS
    if type(value) is Outside:
        return PERHAPS if v.is_foreign(wanted[0]) else NEVER
    if type(value) is not Instance:
        return NEVER if isinstance(value, Items | Closure) else PERHAPS
    if not any(each.scope == value.type.scope for each in wanted):
        return PERHAPS if is_trait(wanted[0]) else NEVER
    if v.head(pattern) != v.name_of(value.type):  # an alias has parameters of its own
        return EXACTLY
    return _all_fit(world, pattern.args, value.args)


def is_trait(definition: Type) -> bool:
    """Whether it is one of the project's traits."""
    return not v.is_foreign(definition) and kind_of(definition.symbol) == "trait"


def _all_fit(world: World, patterns: tuple[Expr, ...], values: tuple[Value, ...]) -> int:
    padded = values + (None,) * len(patterns)
    pairs = zip(patterns, padded, strict=False)
    return min((fits(world, p, held) for p, held in pairs if type(p) is not Var), default=EXACTLY)


def _implements(world: World, value: Value, trait: Type, depth: int) -> int:
    if v.name_of(trait) in ("Sized", "Send", "Sync"):
        return EXACTLY
    for option in options(value):
        if type(option) is Instance:
            for ancestor in world.ancestors(option):
                if type(ancestor) is Instance and ancestor.type.scope == trait.scope:
                    return EXACTLY
            if any(_is_for(impl, trait) for impl in _impls(world, option.type)):
                return EXACTLY
    if v.is_foreign(trait):
        return PERHAPS
    blankets = _read(world, v.BLANKETS + v.name_of(trait)) if depth else []
    bounds = (world.evaluate(impl.self_type) for impl in blankets if _is_for(impl, trait))
    return max((satisfies(world, value, each, depth - 1) for each in bounds), default=NEVER)


def _is_for(impl: Impl, trait: Type) -> bool:
    return impl.trait is not None and impl.trait.scope == trait.scope


def _impls(world: World, owner: Type) -> list[Impl]:
    def compute() -> list[Impl]:
        name = v.name_of(owner)
        return [
            impl
            for spelling in (name, *paths.synonyms(world, name))
            for impl in _read(world, v.IMPLS + spelling)
            if any(t.scope == owner.scope for t in paths.types_named(world, impl.self_type))
        ]

    return world.remember(("rust:impls", owner.scope), compute)


def _read(world: World, scope: str) -> list[Impl]:
    def compute() -> list[Impl]:
        blocks = (form_of(d.value, ImplBlock) for d in world.declared(scope, v.ENTRY))
        return [_impl(world, block) for block in blocks if block]

    return world.remember(scope, compute)


def _impl(world: World, block: ImplBlock) -> Impl:
    return Impl(
        scope=block.members,
        reference=block.reference,
        generics=block.generics,
        self_type=block.self_type,
        trait_type=block.trait,
        trait=next(iter(paths.types_named(world, block.trait)), None),
        holds=_first_argument(world, block.self_type),
    )


def _first_argument(world: World, self_type: Expr) -> str:
    """The scope of `Row` in `Table<Row>`, if that is one concrete type and `Table` is no alias."""
    named = [v.name_of(each) for each in paths.types_named(world, self_type)]
    if type(self_type) is not Of or not self_type.args or named != [v.head(self_type)]:
        return ""
    held = paths.types_named(world, self_type.args[0])
    return held[0].scope if len(held) == 1 and not is_trait(held[0]) else ""


def _offers(world: World, impls: list[Impl], name: str) -> list[Offer]:
    found = []
    for impl in impls:
        if own := world.declared(impl.scope, name):
            found.append(Offer(impl, tuple(own), inherited=False))
        elif impl.trait and (default := world.declared(impl.trait.scope, name)):
            found.append(Offer(impl, tuple(default), inherited=True))
    return found
