"""Declarations, conditions and cases. The grammar gives their patterns as flat runs of tokens."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Attr, Expr
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.declarative.definitions import read_variable
from synapse.languages.declarative.dialect import EACH
from synapse.languages.declarative.scopes import typed
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.swift.forms import PAYLOAD

_ENVIRONMENT = re.compile(rb"@Environment\(((?:\w+\.)*)(\w+)\.self\)")


def read_declaration(walker: QueryWalker, construct: Construct) -> None:
    """Locals, or in the body of a type stored properties."""
    for clause in _clauses(construct.node.children):
        pattern, value = _assigned(walker, clause)
        if walker.owner and not walker.in_code:
            value = _from_environment(walker, construct.node) if value is UNKNOWN else value
            for name in (each for each in pattern if each.type == "pattern"):
                walker.add_member(walker.owner, walker.take(name), value)
        else:
            _bind(walker, pattern, value, binds=True)


def read_variables(walker: QueryWalker, construct: Construct) -> None:
    """Those that are symbols. Of several in one declaration, each has its name as its text."""
    clauses = list(_clauses(construct.node.children))
    if len(clauses) == 1:
        read_variable(walker, construct)
        return
    for clause in clauses:
        name = next((each for each in clause if each.type == "pattern"), None)
        if name and walker.text(name).isidentifier():
            start, end = name.start_byte, clause[-1].end_byte
            own = {
                part: [node for node in construct.all(part) if start <= node.start_byte < end]
                for part in ("type", "value")
            }
            parts = {**construct.parts, **own, "name": [name]}
            given = {part: nodes for part, nodes in parts.items() if nodes}
            read_variable(walker, Construct(construct.kind, name, given))


def _from_environment(walker: QueryWalker, declaration: Node) -> Expr:
    """SwiftUI's `@Environment(Cart.self) var cart` has its type in the attribute."""
    found = _ENVIRONMENT.search(walker.source, *declaration.byte_range)
    if not found:
        return UNKNOWN
    return walker.instance((found[1] + found[2]).decode().split("."), at=found.start(2))


def read_conditions(walker: QueryWalker, construct: Construct) -> None:
    """What `if` and `while` bind lasts until their `else`. What `guard` binds outlasts it."""
    children = construct.node.children
    end = next((n for n, child in enumerate(children) if child.type in ("{", "else")), 0)
    if construct.node.type == "guard_statement":
        _bind_conditions(walker, children[1:end])
        return
    with walker.block():
        _bind_conditions(walker, children[1:end])
        _read_until_else(walker, children[end:])


def read_match(walker: QueryWalker, construct: Construct) -> None:
    """A loop, a case of a `switch`, or a `catch`."""
    node = construct.node
    is_loop = node.type == "for_statement"
    matched: Expr = UNKNOWN
    if is_loop:
        matched = walker.slot(x.Step(walker.visit(node.child_by_field_name("collection")), EACH))
    elif node.type == "switch_entry" and node.parent:
        matched = walker.visit(node.parent.child_by_field_name("expr"))
    with walker.block():
        if node.type == "catch_block":
            walker.bind("error", walker.instance(["Error"]))
        for child in node.named_children:
            if child.type in ("pattern", "switch_pattern"):
                _bind(walker, [child], matched, binds=is_loop)
        walker.children(node)


def read_cases(walker: QueryWalker, construct: Construct) -> None:
    """The cases of an enum that one `case` lists, and the types that each holds."""
    names = construct.node.children_by_field_name("name")
    for name in names:
        place = name if len(names) > 1 else construct.node
        held = tuple(_payload(walker, name.next_named_sibling))
        parts = {**construct.parts, "name": [name], "case": [name]}
        read_variable(walker, Construct("definition.constant", place, parts))
        if held and walker.owner:
            walker.add_member(walker.owner, walker.take(name) + PAYLOAD, x.Tuple(held))


def _payload(walker: QueryWalker, node: Node | None) -> Iterator[Expr]:
    if node and node.type == "enum_type_parameters":
        walker.take(node)
        yield from (walker.type(n) for n in node.named_children if n.type.endswith("_type"))


def _read_until_else(walker: QueryWalker, nodes: Sequence[Node]) -> None:
    for node in nodes:
        if node.type == "else":
            return
        walker.visit(node)


def _bind_conditions(walker: QueryWalker, nodes: Sequence[Node]) -> None:
    for clause in _clauses(nodes):
        if any(each.type == "=" for each in clause):
            _bind(walker, *_assigned(walker, clause), binds=False)
        elif len(clause) == 2 and clause[0].type == "value_binding_pattern":  # `if let name`
            walker.bind(walker.text(clause[1]), walker.visit(clause[1]))
        else:
            for each in clause:
                walker.visit(each)


def _assigned(walker: QueryWalker, clause: Sequence[Node]) -> tuple[list[Node], Expr]:
    """The pattern of `pattern: Type = value`, and what it gets."""
    equals = next((n for n, each in enumerate(clause) if each.type == "="), len(clause))
    annotations = [each for each in clause[:equals] if each.type == "type_annotation"]
    declared = x.either(*(walker.type(each.named_children[-1]) for each in annotations))
    value = x.either(*(walker.visit(each) for each in clause[equals + 1 :] if each.is_named))
    return [each for each in clause[:equals] if each not in annotations], typed(declared, value)


def _bind(walker: QueryWalker, nodes: Sequence[Node], value: Expr, *, binds: bool) -> None:
    """Match a pattern. A name in it is new if it `binds`, as it does after `let`."""
    kinds = [each.type for each in nodes]
    binds = binds or "value_binding_pattern" in kinds
    if "as" in kinds:
        cast = kinds.index("as")
        _bind(walker, nodes[:cast], walker.type(nodes[-1]), binds=binds)
        return
    inner = [each for each in nodes if each.type in ("pattern", "switch_pattern")]
    if "." in kinds:
        case = nodes[len(kinds) - kinds[::-1].index(".")]
        walker.reference(Attr(x.TypeOf(value), name := walker.take(case)), case.start_byte)
        value = Attr(value, name + PAYLOAD)
    is_split = "(" in kinds and ("." in kinds or len(inner) > 1)
    for index, each in enumerate(inner):
        _bind(walker, each.children, x.Item(value, index) if is_split else value, binds=binds)
    for each in nodes:
        if each.type == "simple_identifier" and (binds or "(" in kinds):
            name = walker.take(each)
            if "." not in kinds and "(" not in kinds and name != "self":
                walker.bind(name, value)


def _clauses(nodes: Sequence[Node]) -> Iterator[list[Node]]:
    """The runs between the commas that are in no bracket."""
    clause: list[Node] = []
    depth = 0
    for node in nodes:
        depth += {"(": 1, ")": -1}.get(node.type, 0)
        if node.type == "," and not depth:
            yield clause
            clause = []
        elif not node.is_extra:
            clause.append(node)
    yield clause


READERS: dict[str, Handler] = {
    "bind.declaration": read_declaration,
    "bind.conditions": read_conditions,
    "bind.match": read_match,
    "definition.constant": read_variables,
    "definition.variable": read_variables,
    "definition.cases": read_cases,
}
