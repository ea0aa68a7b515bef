"""The calls that define methods, mix modules in or load files.

Each reader gives a value if it has read the call, and `None` if that is an ordinary one after all.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTSIDE, UNKNOWN, Attr, Call, Expr
from synapse.facts.file import EdgeKind
from synapse.languages.builder import OpenDefinition
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.dialect import BASES, COMPANION, STATIC
from synapse.languages.declarative.scopes import Owner
from synapse.languages.ruby.dialect import EXAMPLES, PREPENDED
from synapse.languages.ruby.walker import RubyWalker, read_method

Macro = Callable[[RubyWalker, Construct], Expr | None]

MIXING = {"include": BASES, "extend": COMPANION, "prepend": PREPENDED}


def names(walker: RubyWalker, call: Construct) -> Iterator[tuple[str, Node]]:
    """The symbols and plain strings among the arguments."""
    return ((name, node) for node in call.all("argument") if (name := walker.literal(node)))


def options(walker: RubyWalker, call: Construct) -> dict[str, Node]:
    """The values of the keyword arguments."""
    pairs = (node for node in call.all("argument") if node.type == "pair")
    return {
        walker.literal(pair.child_by_field_name("key")): value
        for pair in pairs
        if (value := pair.child_by_field_name("value"))
    }


def block_as_method(walker: RubyWalker, call: Construct, name: str, *flags: str) -> Expr:
    """Make a method of a call's block or lambda. With the flag `unnamed` it is a mere function."""
    lambdas = [node for node in call.all("argument") if node.type == "lambda"]
    settings = {"name": name, **dict.fromkeys(flags, "")}
    method = Construct("definition.function", call.node, {}, settings)
    method.parts["name"] = [call.one("argument") or call.node]
    for node in (*lambdas, *call.all("trailing"))[:1]:
        method.parts["body"] = method.parts["value"] = [node]
        for block in (node, *node.children_by_field_name("body")):
            if walker.construct(block, "value.lambda"):
                walker.constructs[block.id].kind = "value.body"
    return read_method(walker, method)


def define_named(walker: RubyWalker, call: Construct, name: str, node: Node) -> OpenDefinition:
    """A macro's only name has its whole call as its text, and one of several has just itself."""
    is_alone = len(list(names(walker, call))) <= 1 or walker.word(call) == "alias_method"
    is_exported = "exported" in walker.outline[walker.place].tags and not walker.at.is_private
    return walker.define(
        name,
        "method",
        (call.node if is_alone and not call.has("trailing") else node).byte_range,
        node.start_byte + (0 if node.type == "identifier" else 1),
        signature=walker.header(call.node),
        doc=walker.doc(call),
        tags=["exported"] if is_exported else [],
    )


def add_method(walker: RubyWalker, name: str, function: x.Function) -> None:
    """Give it to the instances of the open class, or inside `class << self` to the class."""
    if walker.owner:
        walker.add_member(walker.owner, STATIC + name if walker.at.is_static else name, function)


def read_alias(walker: RubyWalker, construct: Construct) -> None:
    """`alias new old`."""
    original = construct.all("original")[0]
    name = walker.word(construct).lstrip(":")
    if walker.owner and not name.startswith("$"):
        _forward(walker, construct, name, construct.all("name")[0], walker.take(original), original)


def read_members(walker: RubyWalker, call: Construct) -> None:
    """The fields and the block of `Struct.new`, inside the class that it makes."""
    walker.word(call)
    _attributes(walker, call)
    for block in call.all("trailing"):
        walker.constructs[block.id].kind = "value.body"


def _attributes(walker: RubyWalker, call: Construct) -> Expr | None:
    macro = walker.word(call)
    if not walker.owner:
        return None
    for name, node in names(walker, call):
        if macro != "attr_writer":
            reader = define_named(walker, call, name, node).close().id
            add_method(walker, name, x.Function(reader, returns=Attr(walker.this, f"@{name}")))
        if macro in ("attr_writer", "attr_accessor"):
            writer = define_named(walker, call, f"{name}=", node).close().id
            add_method(walker, f"{name}=", x.Function(writer, (UNKNOWN,)))
            walker.assigned_fields.append((walker.owner, f"@{name}", x.Given(writer, 0)))
    return OUTSIDE


def _forward(
    walker: RubyWalker,
    call: Construct,
    name: str,
    node: Node,
    original: str,
    at: Node,
    through: str = "",
) -> None:
    """A method that calls `original`, on `self` or on what it has as `through`."""
    with define_named(walker, call, name, node) as method:
        receiver = x.TypeOf(walker.this) if walker.at.is_static else walker.this
        if through:
            held = Attr(receiver, through)
            receiver = held if through.startswith("@") else walker.slot(Call(held))
        result = walker.call(Call(Attr(receiver, original.lstrip(":"))), at.start_byte)
    add_method(walker, name, x.Function(method.id, (UNKNOWN,), result, variadic=True))


def _alias(walker: RubyWalker, call: Construct) -> Expr | None:
    given = list(names(walker, call))
    if len(given) != 2 or not walker.owner:
        return None
    _forward(walker, call, *given[0], *given[1])
    return OUTSIDE


def _delegate(walker: RubyWalker, call: Construct) -> Expr | None:
    given, keywords = list(names(walker, call)), options(walker, call)
    through = walker.literal(keywords.get("to"))
    if walker.word(call) != "delegate" and given:  # Forwardable names the target first
        (through, _), *given = given
    if not (through and walker.owner):
        return None
    if walker.word(call) == "def_delegator" and given:
        _forward(walker, call, *given[-1], *given[0], through)
        return OUTSIDE
    prefix = f"{walker.literal(keywords['prefix']) or through}_" if "prefix" in keywords else ""
    for name, node in given:
        _forward(walker, call, prefix + name, node, name, node, through)
    return OUTSIDE


def _defined_by_block(walker: RubyWalker, call: Construct) -> Expr | None:
    name, macro = walker.literal(call.one("argument")), walker.word(call)
    if not name or not walker.owner:
        return None
    flags = ["static"] if macro == "define_singleton_method" else []
    return block_as_method(walker, call, name, *flags)


def _task(walker: RubyWalker, call: Construct) -> Expr | None:
    first = call.one("argument")
    name = walker.literal(first and (first.child_by_field_name("key") or first))
    if not (name and call.has("trailing")) or walker.owner or walker.is_test:
        return None
    return block_as_method(walker, call, f"task {name}", "unnamed", "entry")


def _mix_in(walker: RubyWalker, call: Construct) -> Expr | None:
    """Into the open class or a named one. What `config.include` names is for every example."""
    key, receiver = MIXING[walker.word(call)], call.one("receiver")
    owner = None if receiver or walker.at.method else walker.owner
    if receiver and receiver.type in ("constant", "scope_resolution"):
        owner = Owner(x.Of(walker.visit(receiver)), name=walker.split(walker.text(receiver))[-1])
    elif walker.is_test and walker.text(receiver) in ("config", "c"):
        owner = Owner(UNKNOWN, EXAMPLES)
    if not owner:
        return None
    for node in call.all("argument"):
        if node.type == "self":
            walker.add_member(owner, COMPANION, owner.instance)
        elif node.type in ("constant", "scope_resolution") and node.id not in walker.read:
            module = walker.type(node, refers=owner.scope == EXAMPLES)
            walker.add_member(owner, COMPANION if walker.at.is_static else key, module)
            walker.link(EdgeKind.EXTENDS, module, source=owner.instance)
    return OUTSIDE


def _visibility(walker: RubyWalker, call: Construct) -> Expr | None:
    macro = walker.word(call) or walker.text(call.node)
    is_private = macro in ("private", "protected")
    if macro == "module_function" and walker.owner:
        walker.add_member(walker.owner, COMPANION, walker.owner.instance)
    if not call.has("argument"):
        walker.at.is_private = is_private
    with walker.moved(replace(walker.at, is_private=is_private)):
        walker.children(call.node)
    return OUTSIDE


def _require(walker: RubyWalker, call: Construct) -> Expr | None:
    for path, node in list(names(walker, call))[-1:]:
        if node.type == "string":
            is_relative = walker.word(call) == "require_relative"
            module = x.Import(walker.path, f"./{path}" if is_relative else path)
            walker.link(EdgeKind.IMPORTS, module, node.start_byte)
    return OUTSIDE


MACROS: dict[str, Macro] = {
    **dict.fromkeys(("attr", "attr_reader", "attr_writer", "attr_accessor"), _attributes),
    **dict.fromkeys(("delegate", "def_delegator", "def_delegators"), _delegate),
    **dict.fromkeys(("define_method", "define_singleton_method"), _defined_by_block),
    **dict.fromkeys(MIXING, _mix_in),
    **dict.fromkeys(("private", "protected", "public", "module_function"), _visibility),
    **dict.fromkeys(("require", "require_relative", "autoload"), _require),
    "alias_method": _alias,
    "task": _task,
}
