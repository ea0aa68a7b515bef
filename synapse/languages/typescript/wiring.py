"""What the forms mean by which an application's parts are handed to one another."""

import posixpath

from synapse.facts.expressions import OUTSIDE, Call, Scope, form_of
from synapse.facts.forms import AnyForm
from synapse.facts.language import World
from synapse.facts.values import Env, Instance, Value, options, several, symbol_of
from synapse.languages.typescript import forms
from synapse.languages.typescript import names as n
from synapse.languages.typescript.instances import descends, is_standard
from synapse.languages.typescript.resolution.settings import depends_on, first, manifests
from synapse.languages.typescript.resolution.specifiers import LIBRARIES

# The packages that make names global by where a file lies.
_FINDS_COMPONENTS = "nuxt", "@nuxt/components", "unplugin-vue-components"
_IMPORTS_AUTOMATICALLY = "nuxt", "unplugin-auto-import"


def evaluate(world: World, form: AnyForm, env: Env | None) -> Value:
    """`Rules.special` for this module's forms. Any other is data."""
    if type(form) is forms.HandedOut:
        return _handed_out(world, form)
    if type(form) is forms.Injected:
        return _injected(world, form, env)
    if type(form) is forms.GlobalComponent:
        return _global_component(world, form)
    return form


def auto_imported(world: World, form: forms.Global) -> Value:
    """A name that nothing declares, but that a compiler or a build tool supplies."""
    origin, name = form.origin, form.name
    if name.startswith("$") and ".svelte" in posixpath.basename(origin):
        return _from_stubs(world, name, "svelte")
    if depends_on(world, posixpath.dirname(origin), _IMPORTS_AUTOMATICALLY):
        offers = _offers(world, n.AUTO_IMPORTS, name)
        return _only(world, _in_same_package(world, origin, offers)) or _from_stubs(
            world, name, "vue", "pinia"
        )
    return _from_stubs(world, name, "vue") if origin.endswith(".vue") else None


def implemented_member(world: World, state: Instance, name: str) -> Value:
    """Of a `$Implemented<Declared, Made>`: the function that was made, else as declared."""
    declared, made = (world.member(each, name) for each in state.args)
    return made if declared is None or any(map(symbol_of, options(made))) else declared


def _handed_out(world: World, form: forms.HandedOut) -> Value:
    """The callback, unless its holder is a store, whose users name the actions that they call."""
    callback = world.locate(form.callback)
    hook = world.choose(world.evaluate(form.holder), Call(form.holder))
    given = world.member(world.result(hook), form.name)
    return None if symbol_of(callback) in map(symbol_of, options(given)) else callback


def _injected(world: World, form: forms.Injected, env: Env | None) -> Value:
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


def _global_component(world: World, tag: forms.GlobalComponent) -> Value:
    """One that is registered, else one that lies in `components`, else a dependency's."""
    offers = _offers(world, n.COMPONENTS, tag.name)
    if registered := [offer for offer in offers if not offer.by_convention]:
        return _only(world, _in_same_package(world, tag.origin, registered) or registered)
    offers = offers or _offers(world, n.COMPONENTS, tag.name.removeprefix("Lazy"))
    if offers and depends_on(world, posixpath.dirname(tag.origin), _FINDS_COMPONENTS):
        return _only(world, _in_same_package(world, tag.origin, offers)) or OUTSIDE
    return OUTSIDE


def _offers(world: World, prefix: str, name: str) -> list[forms.Registered]:
    offers = (form_of(each.value, forms.Registered) for each in world.declared(prefix + name, name))
    return [offer for offer in offers if offer]


def _in_same_package(
    world: World, origin: str, offers: list[forms.Registered]
) -> list[forms.Registered]:
    def package_of(path: str) -> str:
        return first(manifests(world, posixpath.dirname(path)))

    return [each for each in offers if package_of(each.origin) == package_of(origin)]


def _only(world: World, offers: list[forms.Registered]) -> Value:
    """What is offered, if the offers agree."""
    values = [world.locate(offer.value) for offer in offers]
    return values[0] if len(set(map(symbol_of, values))) == 1 else None


def _from_stubs(world: World, name: str, *libraries: str) -> Value:
    scopes = (Scope(LIBRARIES.stubs[library].path) for library in libraries)
    return several(world.plain_member(scope, name) for scope in scopes)
