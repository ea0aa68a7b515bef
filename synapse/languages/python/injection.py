"""pytest's fixtures: a parameter of a test or a fixture holds what the fixture of its name gives.

No stub can say this, since the tie is a parameter's name. A fixture is declared beside its
function, under a name that no source can spell, so that inheritance and `import *` pass it on.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, Function, Import, Scope, Special, form_of
from synapse.facts.language import World
from synapse.facts.values import Closure, Instance, Value, options, unnamed
from synapse.languages.paths import folders_above
from synapse.languages.python.fixtures import GIVEN_NAME
from synapse.languages.python.forms import Fixture, Plugins
from synapse.languages.python.vocabulary import BUILTINS, FIXTURE, PLUGINS
from synapse.languages.python.walker import PythonWalker
from synapse.model.ids import file_of

_STRING = re.compile(r"""["']([\w., ]+)["']""")
_GENERATOR = f"{BUILTINS}:Iter"  # how the scopes of `Iterator` and `Iterable` start


def declare_fixture(
    walker: PythonWalker, name: str, function: Function, decorators: Sequence[Node]
) -> None:
    """Offer a function with `@fixture` to the tests that can see it."""
    renamed = GIVEN_NAME.search(
        " ".join(map(walker.text, _arguments_of(walker, decorators, "fixture")))
    )
    scope = walker.frame.scope if walker.frame else walker.path
    if scope:
        walker.declare(scope, FIXTURE + (renamed[1] if renamed else name), function)


def declare_plugins(walker: PythonWalker, listed: Node | None) -> None:
    """`pytest_plugins = [...]` names modules whose fixtures this one offers too."""
    modules = tuple(_STRING.findall(walker.text(listed)))
    walker.declare(walker.path, PLUGINS, Special(Plugins(modules)))


def parametrized(walker: PythonWalker, decorators: Sequence[Node]) -> set[str]:
    """The parameters that `@parametrize` fills, which are no fixtures."""
    names: set[str] = set()
    for arguments in _arguments_of(walker, decorators, "parametrize"):
        if arguments.named_child_count and "indirect" not in walker.text(arguments):
            names.update(re.findall(r"\w+", walker.text(arguments.named_child(0))))
    return names


def use_named_fixtures(walker: PythonWalker, decorators: Sequence[Node]) -> None:
    """`@usefixtures("name")` refers to the fixture, as a parameter would."""
    for arguments in _arguments_of(walker, decorators, "usefixtures"):
        for string in arguments.named_children:
            request_fixture(walker, walker.text(string).strip("'\""), string.start_byte + 1)


def request_fixture(walker: PythonWalker, name: str, at: int) -> Fixture:
    """Refer from the open definition to the fixture `name`."""
    asker = walker.outline[walker.place].id
    fixture = Fixture(walker.path, walker.owner.instance, name, asker)
    walker.reference(Special(fixture), at)
    return fixture


def find_fixture(world: World, fixture: Fixture) -> Value:
    """The nearest function that provides it."""
    for place in _places(world, fixture):
        for found in _offered(world, place, fixture.name):
            if found.function.symbol != fixture.asker:  # an override may ask for what it overrides
                return found
    return None


def fixture_value(world: World, fixture: Fixture) -> Value:
    """What the fixture returns or yields."""
    value = world.result(find_fixture(world, fixture) or OUTSIDE)  # else it is a plugin's
    if type(value) is Instance and value.type.scope.startswith(_GENERATOR):
        return value.args[0] if value.args else None
    return value


def _arguments_of(walker: PythonWalker, decorators: Sequence[Node], mark: str) -> list[Node]:
    calls = (each for each in decorators if each.type == "call")
    return [call.named_children[-1] for call in calls if walker.last_name(call.child(0)) == mark]


def _places(world: World, fixture: Fixture) -> Iterator[Value]:
    """The test's class, its module, each `conftest.py` upward, and then their plugins."""
    yield world.evaluate(fixture.owner)
    conftests = (posixpath.join(each, "conftest.py") for each in folders_above(fixture.origin))
    files = [fixture.origin, *conftests]
    yield from map(Scope, files)
    for file in files:
        for declaration in world.declared(file, PLUGINS):
            if plugins := form_of(declaration.value, Plugins):
                yield from (world.evaluate(Import(file, module)) for module in plugins.modules)


def _offered(world: World, place: Value, name: str) -> list[Closure]:
    declared = _functions(world, place, FIXTURE + name)
    if declared or type(place) is not Scope:
        return declared
    return [
        imported
        for imported in _functions(world, place, name)
        if world.declared(file_of(imported.function.symbol), FIXTURE + name)
    ]


def _functions(world: World, place: Value, name: str) -> list[Closure]:
    return [each for each in options(unnamed(world.member(place, name))) if type(each) is Closure]
