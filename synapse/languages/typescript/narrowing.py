"""What is left of a value once a test has told something of it. `flow.py` finds the tests."""

from synapse.facts.language import World
from synapse.facts.values import Env, Instance, Value, options, several
from synapse.languages.typescript import names as n
from synapse.languages.typescript.forms import Discriminated, Literals, Narrowed
from synapse.languages.typescript.instances import descends
from synapse.languages.typescript.literals import are_comparable
from synapse.model.ids import kind_of


def narrowed(world: World, form: Narrowed, env: Env | None) -> Value:
    """After `instanceof` or a type guard."""
    value, tested = world.evaluate(form.value, env), world.evaluate(form.tested, env)
    holds = form.holds
    wanted = [option for option in options(tested) if type(option) is Instance]
    if not wanted:
        return value or (tested if holds else None)
    kept = several(
        option
        for option in options(value)
        if holds == (type(option) is Instance and any(descends(world, option, w) for w in wanted))
    )
    if kept or not holds:
        return kept or value
    # An interface may describe only a part of the value, which then keeps its other members.
    partial = any(not each.type.symbol or kind_of(each.type.symbol) != "class" for each in wanted)
    related = any(
        type(option) is Instance and descends(world, each, option)
        for option in options(value)
        for each in wanted
    )
    return (
        several([tested, value]) if partial and not related and type(value) is Instance else tested
    )


def discriminated(world: World, form: Discriminated, env: Env | None) -> Value:
    """The sides of a union that a comparison of their field does not rule out."""

    def may_be(side: Value) -> bool:
        tag = world.plain_member(side, n.TAG + form.key) if type(side) is Instance else None
        if type(tag) is not Literals or not are_comparable(tag.spellings, form.spellings):
            return True
        return any((each in form.spellings) == form.holds for each in tag.spellings)

    value = world.evaluate(form.value, env)
    sides = options(value)
    return (several(filter(may_be, sides)) or value) if len(sides) > 1 else value
