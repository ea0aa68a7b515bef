"""Dependency injection by token: `{ provide: TOKEN, useClass: Impl }` and `@Inject(TOKEN)`.

A provider is declared under the spelling of its token. Which decorators inject is for the stubs
of libraries to say: those whose result is a `$Injected`.
"""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Call, Expr, Special, Step, either
from synapse.languages.nodes import parts
from synapse.languages.typescript import names as n
from synapse.languages.typescript.forms import Injected, Provider
from synapse.languages.typescript.nodes import arguments, first_operand
from synapse.languages.typescript.scopes import Owner
from synapse.languages.typescript.walker import ScriptWalker

_TOKENS = frozenset({"string", "identifier", "member_expression"})


def note_provider(walker: ScriptWalker, literal: Node, owner: Owner) -> None:
    """Declare what an object literal with the key `provide` provides. A test's are mocks."""
    if n.TEST_FILE.search(walker.path):
        return
    given = {key: values[-1] for key, values in owner.members.items()}
    made = given.get("useClass") or given.get("useExisting")
    factory = given.get("useFactory")
    value = either(
        Attr(made, "prototype") if made else UNKNOWN,
        Step(Call(factory), n.AWAIT) if factory else UNKNOWN,
        given.get("useValue", UNKNOWN),
    )
    for pair in parts(literal):
        key, token = pair.child_by_field_name("key"), pair.child_by_field_name("value")
        if key and token and walker.key(key) == "provide" and token.type in _TOKENS:
            spelling = _spelling(walker, token)
            provider = Special(Provider(given["provide"], value))
            walker.declare(n.PROVIDED + spelling, spelling, provider)


def read_decorator(walker: ScriptWalker, decorator: Node, declared: Expr) -> Expr:
    """Gives what a parameter or a field of the type `declared` holds under this decorator."""
    call = first_operand(decorator)
    made = walker.call_in(walker.visit(call))
    tokens = arguments(call) if call and made else []
    if made is None or len(tokens) != 1 or tokens[0].type not in _TOKENS:
        return declared
    return Special(Injected(made.callee, _spelling(walker, tokens[0]), made.args[0], declared))


def _spelling(walker: ScriptWalker, token: Node) -> str:
    return walker.key(token) if token.type == "string" else walker.text(token).rpartition(".")[2]
