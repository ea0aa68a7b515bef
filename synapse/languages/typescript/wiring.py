"""What the forms mean by which an application's parts are handed to one another."""

from synapse.facts.expressions import Call, form_of
from synapse.facts.language import World
from synapse.facts.values import Env, Instance, Value, options, several, symbol_of
from synapse.languages.typescript import forms
from synapse.languages.typescript import names as n
from synapse.languages.typescript.instances import descends, is_standard


def handed_out(world: World, form: forms.HandedOut) -> Value:
    """The callback, unless its holder is a store, whose users name the actions that they call."""
    callback = world.locate(form.callback)
    hook = world.choose(world.evaluate(form.holder), Call(form.holder))
    given = world.member(world.result(hook), form.name)
    return None if symbol_of(callback) in map(symbol_of, options(given)) else callback


def injected(world: World, form: forms.Injected, env: Env | None) -> Value:
    """The declared type, and whatever is provided that an edge to that type would not lead to."""
    declared = world.evaluate(form.declared, env)
    if not is_standard(world.result(world.evaluate(form.decorator)), "$Injected"):
        return declared
    token, spelling = world.locate(form.token), form.spelling_of_token
    provided: list[Value] = []
    for declaration in world.declared(n.PROVIDED + spelling, spelling):
        provider = form_of(declaration.value, forms.Provider)
        if provider and symbol_of(world.locate(provider.token)) == symbol_of(token):
            provided += options(world.evaluate(provider.value))
    if declared is None and not provided:
        return world.instance(token)  # a class is its own provider
    types = [option for option in options(declared) if type(option) is Instance]
    unrelated = (
        each
        for each in provided
        if type(each) is not Instance or not any(descends(world, each, base) for base in types)
    )
    return several([declared, *unrelated])


def implemented_member(world: World, state: Instance, name: str) -> Value:
    """Of a `$Implemented<Declared, Made>`: the function that was made, else as declared."""
    declared, made = (world.member(each, name) for each in state.args)
    return made if declared is None or any(map(symbol_of, options(made))) else declared
