"""The reader of Ruby: its grammar, and the function for each of its own constructs."""

import re
from collections.abc import Sequence

import tree_sitter_ruby

from synapse.facts.file import Declaration
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.grammar import Grammar, blank
from synapse.languages.ruby import calls, macros, routes, walker
from synapse.languages.ruby.dialect import RUBY
from synapse.languages.ruby.rules import COLLECTIONS, RubyMembers, RubyRules

_ENDLESS_COMMAND = re.compile(rb"(?m)(\bdef [^\n]*? =) ([\w.]+[?!]? [^\n#]*(?:#\{[^\n#]*)*)\n(\s?)")


class Ruby(QueryLanguage):
    """A stub in Ruby could not say what a collection holds."""

    def prelude(self) -> Sequence[Declaration]:
        types = {**COLLECTIONS, "Object": RUBY.foreign("Object")}
        return [Declaration(RUBY.prelude, name, each) for name, each in types.items()]


def _read_file(reader: walker.RubyWalker, construct: Construct) -> None:
    if routes.is_drawn(reader.path) and b"routes.draw" not in reader.source:
        routes.draw(reader, construct.node)


def _bracket_commands(source: bytes) -> bytes:
    """`def say = puts "a"` gets brackets, in place of a space and the line's end."""
    return _ENDLESS_COMMAND.sub(lambda m: b"%s(%s)%s" % (m[1], m[2], m[3] and b"\n"), source)


_REPAIRS = (
    _bracket_commands,
    blank(rb":(\$[^\w\s-])", filler=b"a"),  # a symbol such as `:$,`
    blank(rb"->\([^()\n]*(;[^()\n]*)\)"),  # a lambda's own locals
)
_READERS: dict[str, Handler] = {
    "scope.file": _read_file,
    "scope.singleton": walker.read_singleton,
    "scope.narrowed": walker.read_narrowed,
    "definition.class": walker.read_class,
    "definition.trait": walker.read_class,
    "definition.function": walker.read_method,
    "definition.alias": macros.read_alias,
    "definition.members": macros.read_members,
    "bind.assignment": calls.read_assignment,
    "bind.rescued": walker.read_rescued,
    "bind.block": calls.read_block_parameter,
    "value.yielded": calls.read_yielded,
    "value.name": calls.read_name,
    "value.call": calls.read_call,
    "value.lambda": calls.read_lambda,
    "value.item": calls.read_item,
    "value.appended": calls.read_appended,
    "value.field": calls.read_field,
    "value.constant": walker.read_constant,
    "value.body": walker.read_body,
    "value.self": lambda reader, construct: reader.myself(),
}

LANGUAGES = {
    "ruby": Ruby(
        RUBY,
        Grammar(tree_sitter_ruby.language, _REPAIRS),
        readers=_READERS,
        walker=walker.RubyWalker,
        rules=RubyRules(RUBY, RubyMembers(RUBY)),
    )
}
