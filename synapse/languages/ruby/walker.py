"""What Ruby's query cannot say: what `self` is, and in which classes a constant stands."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import Attr, Expr, Special
from synapse.facts.untyped import ITSELF
from synapse.languages.builder import summary_line
from synapse.languages.declarative import bindings, definitions, values
from synapse.languages.declarative.captures import Construct, QuerySyntax
from synapse.languages.declarative.dialect import COMPANION, STATIC
from synapse.languages.declarative.forms import First
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.ruby.dialect import YIELDS, collection, controller_scope
from synapse.languages.ruby.forms import Constant

_TOP_LEVEL_METHOD = re.compile(rb"^def (\w+[?!]?)", re.MULTILINE)
_SCRIPT = re.compile(rb"\A#!|^if (?:__FILE__ == \$\w+|\$\w+ == __FILE__)", re.MULTILINE)
_PRAGMA = re.compile(r"(?:frozen_string_literal|typed|encoding|rubocop):|:nodoc:")


@dataclass
class Place:
    """Where the walker is, beyond what every language has."""

    nesting: tuple[str, ...] = ()  # the full names of the open classes, innermost first
    method: str = ""  # the name under which the open method is declared
    is_static: bool = False  # a `def` here is the class's own, as in `class << self`
    is_private: bool = False
    in_group: bool = False  # of examples
    described: Expr = x.UNKNOWN  # the class that the group is about
    factory: str = ""  # the name of the open one
    block: str = ""  # the open method's name for its block
    yielded: list[Expr] = field(default_factory=list)  # by the open method, first to its block


class RubyWalker(QueryWalker):
    """A `def` belongs to the class around it, even where it stands in a block."""

    def __init__(self, path: str, source: bytes, syntax: QuerySyntax) -> None:
        super().__init__(path, source, syntax)
        self.at = Place()
        self.results: dict[Expr, Expr] = {}  # of the methods that were called without arguments
        self._own_functions = {name.decode() for name in _TOP_LEVEL_METHOD.findall(source)}
        if _SCRIPT.search(source) or path.endswith("config.ru"):
            self.outline[0].tags = ("entry",)

    @contextmanager
    def moved(self, place: Place) -> Iterator[None]:
        """Read what is inside at `place`."""
        around, self.at = self.at, place
        yield
        self.at = around

    def myself(self) -> Expr:
        """`self`. A block in the body of a class may be run on the class, or on an instance."""
        if self.at.method or self.at.in_group or not self.owner:
            return self.this
        of_class = x.TypeOf(self.this)
        return self.slot(x.either(self.this, of_class) if self.in_code else of_class)

    def called(self, construct: Construct, callee: Expr, at: int) -> Expr:
        """A call site. Without arguments it is taken to give the same each time, as a field does,
        so that all the uses of that value tell its class."""
        result = values.call(self, construct, callee, at)
        is_plain = not (construct.has("argument") or construct.has("trailing"))
        return self.results.setdefault(callee, result) if is_plain else result

    def meaning(self, parts: Sequence[str]) -> Expr:
        return Special(Constant(self.at.nesting if parts[0] else (), tuple(filter(None, parts))))

    def bare(self, name: str, *, is_called: bool) -> Expr:
        """A method of `self`, or one that was defined outside any class."""
        function, method = x.Name(self.context, name), Attr(self.myself(), name)
        if not self.owner:
            return function
        if self.at.in_group or name in self._own_functions:
            return Special(First((method, function), name))
        return method

    def introduce(self, construct: Construct, name: str, value: Expr, symbol: str = "") -> None:
        is_function = construct.kind == "definition.function"
        is_open = construct.kind in ("definition.class", "definition.trait")
        nesting = self.at.nesting[1:] if is_open else self.at.nesting
        if construct.has("unnamed"):
            return
        if is_function and self.owner:
            self.add_member(self.owner, name, value)
        elif nesting:
            self.declare(self.dialect.reopened(nesting[0]), name, value, symbol)
        else:
            self.declare(self.dialect.named(name), "", value, symbol)
            if is_function:  # many scripts have a `main`
                self.declare(self.module, name, value)

    def declared_type(self, construct: Construct, part: str = "type") -> Expr:
        """Only a model's `scope` has one."""
        if part == "result" and construct.has("scope"):
            return collection("Relation", self.own_instance())
        return x.UNKNOWN

    def tags(self, construct: Construct, name: str, kind: str) -> list[str]:
        tags = super().tags(construct, name, kind)
        if kind == "method" and self.is_test and name.startswith("test_"):
            tags.append("test")
        is_hidden = kind == "method" and self.at.is_private
        return [tag for tag in tags if not (is_hidden and tag == "exported")]

    def doc(self, construct: Construct) -> str:
        doc = super().doc(construct)
        return "" if _PRAGMA.match(doc) else doc

    def literal(self, node: Node | None) -> str:
        """The text of a symbol, or of a string that has no interpolation. Else it is empty."""
        if node and node.type in ("simple_symbol", "hash_key_symbol"):
            return self.text(node).lstrip(":")
        parts = node.named_children if node and node.type.endswith(("string", "symbol")) else []
        return self.text(parts[0]) if [p.type for p in parts] == ["string_content"] else ""


def read_class(walker: RubyWalker, construct: Construct) -> Expr:
    """A class or a module, or a constant that `Struct.new` or `Class.new` makes a class."""
    node, name = construct.node, ".".join(filter(None, walker.split(walker.word(construct))))
    body = walker.construct(node.child_by_field_name("body"), "value.body")
    for included in body.all("included") if body else ():
        construct.parts.setdefault("mixin", []).extend(included.named_children)
    if made := walker.construct(construct.one("made"), "value.call"):
        made.kind = "definition.members"
        is_class = walker.text(made.one("receiver")) == "Class"
        construct.parts["base"] = list(made.all("argument" if is_class else "receiver"))
    if name == "ClassMethods" and walker.owner:  # by custom, they extend whoever includes it
        walker.add_member(walker.owner, COMPANION, walker.instance([name]))
    with walker.moved(Place((walker.prefix + name, *walker.at.nesting))):
        own = definitions.read_type(walker, construct)
    if name.endswith("Controller"):
        walker.declare(controller_scope(walker.prefix + name), ITSELF, own)
    return own


def read_method(walker: RubyWalker, construct: Construct) -> Expr:
    """A `def`, or a block that a macro makes a method of."""
    node, name, receiver = construct.node, walker.word(construct), construct.one("object")
    if walker.at.is_static and walker.owner:
        construct.settings["static"] = ""
    if receiver:
        construct.settings["static"] = ""
        if walker.take(receiver) not in ("self", walker.owner.name if walker.owner else ""):
            part = "owner" if receiver.type in ("constant", "scope_resolution") else "unnamed"
            construct.parts[part] = [receiver]
    key = STATIC + name if construct.has("static") else name
    in_code, place = walker.in_code, len(walker.outline)
    walker.in_code = False
    inside = replace(walker.at, method=key or "_", yielded=[])
    with walker.moved(inside):
        definitions.read_function(walker, construct)
    if inside.yielded and walker.owner and not (construct.has("owner") or construct.has("unnamed")):
        walker.add_member(walker.owner, key + YIELDS, x.Function(returns=x.either(*inside.yielded)))
    walker.in_code = in_code
    if head := node.child_by_field_name("parameters") or node.child_by_field_name("name"):
        signature = walker.between(node.start_byte, head.end_byte)
        walker.outline[place].signature = summary_line(signature)
    return x.OUTSIDE


def read_singleton(walker: RubyWalker, construct: Construct) -> None:
    """`class << self`."""
    with walker.moved(replace(walker.at, is_static=True, is_private=False)):
        walker.children(construct.node)


def read_constant(walker: RubyWalker, construct: Construct) -> Expr:
    """A use of `Cart` or `Shop::Cart`."""
    node, parts = construct.node, walker.split(walker.text(construct.node))
    for child in node.named_children:
        walker.take(child)
    nesting = walker.at.nesting if parts[0] else ()
    constant = Constant(nesting, tuple(filter(None, parts)), inherits=True)
    return walker.reference(Special(constant), node.end_byte - len(parts[-1].encode()))


def read_body(walker: RubyWalker, construct: Construct) -> Expr:
    """The value of the last statement, which `rescue` and `ensure` are not."""
    value: Expr = x.UNKNOWN
    for child in construct.node.named_children:
        visited = walker.visit(child)
        if not child.is_extra and child.type not in ("rescue", "ensure"):
            value = visited
    return value


def read_rescued(walker: RubyWalker, construct: Construct) -> None:
    """`rescue Error => error`."""
    caught = x.either(*(x.Of(walker.visit(node)) for node in construct.all("type")))
    walker.bind(walker.word(construct), x.OUTSIDE if caught is x.UNKNOWN else caught)


def read_narrowed(walker: RubyWalker, construct: Construct) -> Expr:
    """A branch that runs only if a local is of some class."""
    name = walker.text(construct.one("tested"))
    tested = x.either(*(x.Of(walker.visit(node)) for node in construct.all("type")))
    with walker.block():
        if variable := walker.local(name):
            narrowed = walker.slot(x.Cast(tested, variable.value))
            walker.blocks[-1][name] = variable._replace(value=narrowed, is_narrowed=True)
        return bindings.read_branch(walker, construct)
