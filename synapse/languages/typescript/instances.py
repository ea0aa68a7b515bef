"""Questions about the types of values, which several of the rules ask."""

from synapse.facts.expressions import Type
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Instance, Value
from synapse.model.ids import qualified_name_of


def descends(world: World, instance: Instance, base: Instance) -> bool:
    """Whether `instance` is of the type of `base`, or of one that names it among its ancestors."""
    ancestors = world.ancestors(instance)
    return any(type(each) is Instance and each.type.scope == base.type.scope for each in ancestors)


def is_library(declared: Type) -> bool:
    """Whether a stub declares this type."""
    return declared.scope.startswith(PRELUDE)


def is_standard(value: Value, name: str) -> bool:
    """Whether `value` is an instance of the stubs' type `name`."""
    if type(value) is not Instance or not is_library(value.type) or not value.type.symbol:
        return False
    return qualified_name_of(value.type.symbol) == name


def type_argument(value: Value) -> Value:
    """The `T` of a `Promise<T>`."""
    return value.args[0] if type(value) is Instance and value.args else None
