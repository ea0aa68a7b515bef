"""Assignments, which in JavaScript also define functions, members and exports."""

import re
from functools import partial

from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Attr, Cast, Expr, Function, Name, either
from synapse.languages.nodes import has_token
from synapse.languages.typescript import jsdoc
from synapse.languages.typescript import names as n
from synapse.languages.typescript.classes import read_class
from synapse.languages.typescript.functions import define_function, read_function
from synapse.languages.typescript.nodes import FUNCTIONS, assignment_chain
from synapse.languages.typescript.objects import read_object, unwrapped
from synapse.languages.typescript.patterns import destructure
from synapse.languages.typescript.prototypes import owner_at
from synapse.languages.typescript.walker import ScriptWalker

_PATH = re.compile(r"[\w$#]+(?:\.[\w$#]+)*")
_NO_QUALIFIERS = frozenset({"module", "exports", "this", "prototype", "window", "globalThis"})


def on_assignment_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`a = b = value`."""
    targets, right = assignment_chain(node)
    if right is None or not targets:
        walker.children(node)
        return UNKNOWN
    value = _assigned_value(walker, targets, right, node.byte_range)
    if walker.source.startswith(b"using", node.start_byte) and has_token(node, "using"):
        walker.bind(targets[0], value)  # TypeScript's grammar has no node for it
        return value
    for target in targets:
        assign(walker, target, value)
    return value


def on_augmented_assignment_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`a ??= value` is an assignment, and `a += value` is arithmetic."""
    if walker.text(node.child_by_field_name("operator")) in ("??=", "||="):
        return on_assignment_expression(walker, node)
    walker.children(node)
    return OUTSIDE


def assign(walker: ScriptWalker, target: Node, value: Expr) -> None:
    """Record that a name, a pattern or a member is given `value`."""
    if target.type == "subscript_expression":
        table = walker.visit(target.child_by_field_name("object"))
        walker.visit(target.child_by_field_name("index"))
        walker.stores.append((table, n.library("Record", UNKNOWN, value)))
        return
    if target.type != "member_expression":
        destructure(walker, target, value, partial(_reassign, walker))
        return
    path = walker.text(target)
    if walker.narrows_members and (narrowed := walker.find(path)):
        narrowed.expr = value
    if path == "module.exports" and not walker.find("module"):
        if value is not walker.commonjs.this:
            walker.commonjs.add(n.WHOLE, value)
        return
    holder = walker.visit(target.child_by_field_name("object"))
    if holder is not walker.this and ".prototype." not in path:
        walker.stores.append((Attr(holder, path.rpartition(".")[2]), value))
    _assign_member(walker, path, value)


def _assign_member(walker: ScriptWalker, path: str, value: Expr) -> None:
    holder, _, name = path.rpartition(".")
    if holder == "this" and walker.owner:
        walker.owner.assigned.setdefault(name, []).append(value)
    elif holder in n.GLOBAL_OBJECTS and not walker.find(holder):
        is_global_already = walker.is_script and type(value) is Name
        if not is_global_already:
            walker.declare(n.SCRIPTS + name, name, value)
    elif name == "prototype" and (owner := owner_at(walker, path)):
        if value is not owner.this:
            owner.base = value
    elif _is_worth_adding(walker, holder, value) and (owner := owner_at(walker, holder)):
        owner.add(name, value)


def _assigned_value(
    walker: ScriptWalker, targets: list[Node], right: Node, span: tuple[int, int]
) -> Expr:
    inner, types = unwrapped(walker, right)
    expected = either(*map(walker.visit, types)) if types else UNKNOWN
    # Of `exports.a = Cart.a = function () {}`, the last target that can name it does.
    for target in reversed(targets):
        if named := _named_by(walker, target, inner, span, expected):
            return named
    if inner.type == "function_expression" and inner.named_child_count == 2:
        # As in `app[verb] = function () {}`: no name, but a receiver.
        receiver = walker.text(targets[-1]).partition("[")[0]
        return read_function(walker, inner, owner=owner_at(walker, receiver))
    value = walker.value(inner, expected)
    declared = jsdoc.documented(walker, span[0]).get("@type")
    return Cast(declared, value) if declared else value


def _named_by(
    walker: ScriptWalker, target: Node, node: Node, span: tuple[int, int], expected: Expr
) -> Expr | None:
    """A function, a class or an object that takes its name from what it is assigned to."""
    kind = node.type
    if kind not in FUNCTIONS and kind != "class" and kind != "object":
        return None
    path = walker.text(target)
    if not _PATH.fullmatch(path):
        return None
    if kind == "object":
        is_holder = path == "module.exports" or path.endswith(".prototype")
        owner = owner_at(walker, path) if is_holder else None
        name = _qualifier(path) if "." in path else ""
        return read_object(walker, node, expected, name, into=owner)
    holder, _, name = path.rpartition(".")
    at = (target.child_by_field_name("property") or target).start_byte
    if path in n.COMMONJS_EXPORTS:
        holder, name = "", walker.text(node.child_by_field_name("name")) or "default"
    elif expected is UNKNOWN and walker.is_typed:
        expected = Attr(walker.this, name) if holder == "this" else walker.dotted(path.split("."))
    if kind == "class":
        return read_class(walker, node, name, span, at)
    return _assigned_function(walker, node, holder, name, span, at, expected)


def _assigned_function(
    walker: ScriptWalker,
    node: Node,
    holder: str,
    name: str,
    span: tuple[int, int],
    at: int,
    expected: Expr,
) -> Function | None:
    owner = walker.owner if holder == "this" else owner_at(walker, holder)
    qualifier = _qualifier(holder)
    kind = "method" if qualifier or holder == "this" else "function"
    if owner and owner in walker.aliases.values():
        qualifier = owner.qualifier
    if owner is walker.commonjs and name[:1].isupper():
        owner = None  # an exported constructor has its own `this`
    function = define_function(
        walker, node, name, kind, span, at, owner=owner, context=expected, qualifier=qualifier
    )
    if function and not holder.endswith(".prototype") and walker.is_in_function():
        walker.reference(Function(function.symbol), -1)  # handed out, as by `image.onload = …`
    return function


def _is_worth_adding(walker: ScriptWalker, holder: str, value: Expr) -> bool:
    """Plain data that a function writes into some object says little, and costs much."""
    is_top = walker.function_frame() is walker.top
    return is_top or type(value) is Function or holder in n.COMMONJS_EXPORTS


def _reassign(walker: ScriptWalker, name: Node, value: Expr) -> None:
    binding = walker.find(walker.text(name))
    if binding is None:
        return
    if binding.narrows:  # what a test showed holds no more
        binding.expr = binding.narrows.expr
        binding = binding.narrows
    if binding.is_open:
        walker.add(binding, value)
    if binding.variable:
        walker.reference(binding.expr, name.start_byte)


def _qualifier(path: str) -> str:
    """`Cart` for `Cart.prototype` and for `module.exports.Cart`."""
    return ".".join(part for part in path.split(".") if part not in _NO_QUALIFIERS)
