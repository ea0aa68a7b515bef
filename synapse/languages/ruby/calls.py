"""Calls and assignments. In Ruby a bare name, a member and `super` are all calls."""

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Attr, Call, Expr
from synapse.languages.declarative import bindings, values
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.dialect import EACH, ITEM
from synapse.languages.declarative.scopes import Routine
from synapse.languages.ruby import examples, factories, macros, rails, routes
from synapse.languages.ruby.dialect import YIELDS, collection
from synapse.languages.ruby.walker import RubyWalker

_MACROS = macros.MACROS | rails.MACROS | examples.MACROS | factories.MACROS
_SAME = frozenset({"dup", "clone", "freeze", "tap", "itself", "presence"})  # give their receiver
_TESTS = frozenset({"nil?", "is_a?", "kind_of?", "instance_of?", "respond_to?", "equal?"})
_BY_NAME = frozenset({"send", "__send__", "public_send", "try", "try!"})
_MAPPING = frozenset({"map", "collect", "filter_map"})
_ITERATING = _MAPPING | {
    *("each", "each_with_index", "each_with_object", "each_value", "reverse_each", "find_each"),
    *("flat_map", "select", "filter", "reject", "find", "detect", "any?", "all?", "none?"),
    *("count", "sum", "sort_by", "min_by", "max_by", "group_by", "index_by", "partition"),
}


def read_name(walker: RubyWalker, construct: Construct) -> Expr:
    """A local, or else a call without arguments."""
    name = walker.text(construct.node)
    if variable := walker.local(name):
        return variable.value
    if name in ("private", "protected", "public", "module_function"):
        return macros.MACROS[name](walker, construct) or UNKNOWN
    if name == "described_class":
        return walker.at.described
    return walker.called(construct, walker.bare(name, is_called=True), construct.node.start_byte)


def read_call(walker: RubyWalker, construct: Construct) -> Expr:
    """A call that defines something, or one that runs a method."""
    named, node = construct.one("name") or construct.node, construct.one("receiver")
    name = walker.word(construct) or ("call" if node else "super")
    if name == "super" and not node:
        return _read_super(walker, construct, named)
    if routes.are_drawn_by(walker, construct):
        routes.draw(walker, construct.one("trailing"))
    is_bare = not node or name in macros.MIXING or walker.text(node) in ("RSpec", "FactoryBot")
    macro = _MACROS.get(name) if is_bare else None
    if macro and (made := macro(walker, construct)):
        return made
    receiver = walker.slot(walker.visit(node)) if node else walker.myself()
    first = construct.one("argument")
    if name in (*_BY_NAME, "method") and first and walker.literal(first):
        if name == "method":
            return walker.reference(Attr(receiver, walker.literal(first)), first.start_byte + 1)
        construct.parts["argument"] = list(construct.all("argument")[1:])
        at = first.start_byte + 1
        return values.call(walker, construct, Attr(receiver, walker.literal(first)), at)
    if name in _TESTS or (name == "class" and node):
        return x.TypeOf(receiver) if name == "class" else x.OUTSIDE
    if name == "call" and first and walker.text(node) == walker.at.block:
        walker.at.yielded.append(walker.visit(first))
    mapped = _read_block_of(walker, construct, name, receiver)
    callee = Attr(receiver, name) if node else walker.bare(name, is_called=True)
    result = walker.called(construct, callee, named.start_byte)
    if name in _SAME:
        return receiver
    if mapped is not UNKNOWN:
        return collection("Array", mapped)
    record = factories.fixture(walker, construct)
    return result if record is UNKNOWN else x.Cast(result, record)


def read_yielded(walker: RubyWalker, construct: Construct) -> None:
    """`yield item`."""
    walker.at.yielded.append(walker.visit(construct.one("value")))


def read_block_parameter(walker: RubyWalker, construct: Construct) -> None:
    """`&block`."""
    walker.at.block = walker.word(construct)
    walker.bind(walker.at.block, UNKNOWN)


def read_lambda(walker: RubyWalker, construct: Construct, given: Expr = UNKNOWN) -> Expr:
    """A block, whose first parameter may be `given`. Gives a function with the block's value."""
    node = construct.node
    returned = [] if node.type == "lambda" else walker.routine.returned
    with walker.running(Routine(place=walker.places.get(node.id), returned=returned)):
        parameters = node.child_by_field_name("parameters")
        walker.visit(parameters)
        for name in ("_1",) if parameters else ("_1", "it"):
            walker.bind(name, given)
        if parameters and given is not UNKNOWN and parameters.named_child_count:
            walker.bind(walker.text(parameters.named_children[0]), given)
        return x.Function(returns=walker.visit(node.child_by_field_name("body")))


def read_assignment(walker: RubyWalker, construct: Construct) -> Expr:
    """`=`, or an operator such as `||=`, after which the target may have either value."""
    target, node = construct.all("target")[0], construct.one("value")
    if target.type == "identifier" and not walker.local(walker.text(target)):
        bindings.assign(walker, walker.text(target), UNKNOWN)
    value = walker.visit(node)
    if construct.has("updated"):
        is_default = walker.text(construct.node.child_by_field_name("operator")) == "||="
        before = walker.visit(target)
        _assign(walker, target, x.either(before, value) if target.type == "identifier" else value)
        return x.either(value, before) if is_default else before
    if node and node.type == "right_assignment_list":
        value = x.Tuple(tuple(map(walker.visit, node.named_children)))
    _assign(walker, target, value)
    return value


def read_appended(walker: RubyWalker, construct: Construct) -> Expr:
    """`items << item` says what a list holds."""
    receiver, value = walker.visit(construct.one("receiver")), walker.visit(construct.one("value"))
    _store(walker, construct.one("receiver"), collection("Array", value))
    walker.reference(Attr(receiver, "<<"), construct.all("receiver")[0].end_byte)
    return receiver


def read_item(walker: RubyWalker, construct: Construct) -> Expr:
    """An index, which refers to the method `[]` if that is the project's."""
    node = construct.all("receiver")[0]
    receiver = walker.slot(walker.visit(node))
    walker.reference(Attr(receiver, "[]"), node.end_byte)
    key = walker.literal(construct.node.named_children[-1])  # each may hold another class
    return x.Step(receiver, f"{ITEM} {key}")


def read_field(walker: RubyWalker, construct: Construct) -> Expr:
    """`@name` or `@@name`."""
    name = walker.text(construct.node)
    variable = walker.local(name)
    return variable.value if variable else Attr(walker.this, name)


def _read_super(walker: RubyWalker, construct: Construct, named: Node) -> Expr:
    """Without brackets it passes on the method's own arguments."""
    if not (walker.owner and walker.at.method):
        return UNKNOWN
    callee = Attr(x.Super(walker.own_instance()), walker.at.method)
    result = values.call(walker, construct, callee, named.start_byte)
    if construct.node.type == "super":
        given = (walker.local(each.label) for each in walker.routine.parameters)
        passed = tuple(each.value if each else UNKNOWN for each in given)
        walker.fill(result, Call(callee, passed, names=(x.UNPACKED,)))
    return result


def _read_block_of(walker: RubyWalker, call: Construct, name: str, receiver: Expr) -> Expr:
    """Give a call's block its first argument. If the call is `map`, gives the new element."""
    passed = [node for node in call.all("argument") if node.type == "block_argument"]
    if not (passed or call.has("trailing")):
        return UNKNOWN
    given = receiver if name in ("tap", "then") else walker.slot(_yielded(receiver, name))
    result: Expr = UNKNOWN
    if block := walker.construct(call.one("trailing"), "value.lambda"):
        function = walker.read[block.node.id] = read_lambda(walker, block, given)
        result = function.returns if type(function) is x.Function else UNKNOWN
    for node in passed:
        if method := walker.literal(next(iter(node.named_children), None)):
            result = walker.call(Call(Attr(given, method)), node.start_byte + 2)
        elif walker.text(node) == f"&{walker.at.block}":
            walker.at.yielded.append(given)
    return result if name in _MAPPING else UNKNOWN


def _yielded(receiver: Expr, method: str) -> Expr:
    if method in _ITERATING:
        return x.Step(receiver, EACH)
    return x.Step(receiver, f"{YIELDS} {method}")


def _assign(walker: RubyWalker, target: Node, value: Expr) -> None:
    if target.type == "identifier" or (target.type == "instance_variable" and not walker.owner):
        bindings.assign(walker, walker.take(target), value)
    elif target.type in ("instance_variable", "class_variable") and walker.owner:
        walker.assigned_fields.append((walker.owner, walker.take(target), value))
    elif member := walker.construct(target, "value.call"):
        walker.take(target)
        setter = Attr(walker.slot(walker.visit(member.one("receiver"))), f"{walker.word(member)}=")
        walker.call(Call(setter, (value,)), (member.one("name") or target).start_byte)
    elif target.type == "element_reference":
        _store(walker, target.child_by_field_name("object"), collection("Hash", value))
    elif target.type.endswith(("left_assignment_list", "left_assignment", "rest_assignment")):
        for index, part in enumerate(target.named_children):
            is_rest = "rest_assignment" in (target.type, part.type)
            _assign(walker, part, UNKNOWN if is_rest else x.Item(walker.slot(value), index))


def _store(walker: RubyWalker, holder: Node | None, filled: Expr) -> None:
    """What is put into a variable's collection is part of the variable's value."""
    held = walker.held(walker.visit(holder))
    if holder and holder.type == "identifier" and type(held) is x.Of and not held.args:
        if type(filled) is x.Of and held.type == filled.type:
            bindings.assign(walker, walker.text(holder), filled)
    elif type(held) is Attr:
        walker.stores.append((held, filled))
