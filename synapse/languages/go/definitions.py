"""Go's imports, functions, types, variables and constants."""

import re

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Alias,
    Attr,
    Expr,
    Import,
    Name,
    Of,
    Special,
    Type,
    Var,
)
from synapse.facts.file import PRELUDE, Definition, EdgeKind
from synapse.languages.go import types
from synapse.languages.go import vocabulary as go
from synapse.languages.go.forms import Candidate, IfConcrete, Implemented, ImportSpec, Overridden
from synapse.languages.go.modules import usual_name
from synapse.languages.go.statements import unpack
from synapse.languages.go.tables import NUMBERED_CONSTANT
from synapse.languages.go.values import passed, read_body
from synapse.languages.go.walker import GoWalker, Variable
from synapse.languages.nodes import parts

_TEST = re.compile(r"(?!TestMain$)(?:Test|Benchmark|Fuzz|Example)(?![a-z])")
# The value in `var _ I = (*T)(nil)`, `new(T)` or `T{}`, which asserts that `T` implements `I`.
_ASSERTED_TYPE = re.compile(r"\(\*(\w+)(?:\[.*\])?\)\(nil\)|new\((\w+)\)|&?(\w+)(?:\[.*\])?\{\}")
_KINDS = {"struct_type": "struct", "interface_type": "interface"}
_LOCAL_TYPE = "="  # a local type has this name, in a scope that is its own id


def on_import_spec(walker: GoWalker, node: Node) -> None:
    spec = walker.text(node.child_by_field_name("path"))[1:-1]
    alias = walker.text(node.child_by_field_name("name"))
    name = f"_{spec}" if alias == "_" else alias or usual_name(spec)
    if name == go.OWN:
        return
    imported = Special(ImportSpec(spec, alias))
    walker.declare(go.FILE + walker.path, name, imported)
    if not alias:
        walker.declare(go.FILE + walker.path, go.UNNAMED, imported)
    if alias == "_":
        walker.link(EdgeKind.IMPORTS, Attr(Import(walker.path, name), "init"))
    elif alias != go.DOT:
        walker.imports[name] = Import(walker.path, name)
    walker.import_paths.append(("*" if alias == go.DOT else name, spec))


def on_function_declaration(walker: GoWalker, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None:
        return
    header = walker.header(node, body)
    with walker.define_documented(name, "function", node, header) as definition, walker.block():
        if walker.path.endswith("_test.go") and _TEST.match(definition.name):
            definition.tags += ("test",)
        elif definition.name == "main" and walker.package.endswith(":main"):
            definition.tags += ("entry",)
        generics: tuple[str, ...] = ()
        if listed := node.child_by_field_name("type_parameters"):
            generics = _names_of(types.bind_type_parameters(walker, listed, by_position=False))
        params, results = types.signature(walker, node)
        # Parameters matter to others only for type arguments, or as an iterator's `yield`.
        told = params if generics or not results else []
        function = types.function(told, results, definition.id, generics)
        walker.declare(walker.package, definition.name, function)
        read_body(walker, body, params + results)


def on_method_declaration(walker: GoWalker, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    receivers = parts(node.child_by_field_name("receiver"))
    declared = receivers[0].child_by_field_name("type") if receivers else None
    if name is None or declared is None:
        on_function_declaration(walker, node)
        return
    owner = types.type_name(declared)
    owner_name, header = walker.text(owner), walker.header(node, body)
    with walker.define_documented(name, "method", node, header, owner_name) as own, walker.block():
        owner_type = walker.global_name(owner_name)
        walker.link(EdgeKind.MEMBER_OF, owner_type, owner.start_byte)
        walker.link(EdgeKind.OVERRIDES, Special(Overridden(walker.slot(Of(owner_type)), own.name)))
        type_args = _bind_receiver_parameters(walker, declared, owner_name)
        params, results = types.signature(walker, node)
        method = types.method(walker, own.name, own.id, params, results)
        walker.declare(f"{walker.package}.{owner_name}", own.name, Special(method))
        receiver = walker.text(receivers[0].child_by_field_name("name"))
        walker.bind(receiver, Of(owner_type, type_args))
        read_body(walker, body, params + results)


def on_type_declaration(walker: GoWalker, node: Node) -> None:
    for spec, whole in _specs(node):
        name, declared = spec.child_by_field_name("name"), spec.child_by_field_name("type")
        if name is None or declared is None:
            continue
        kind = "type" if spec.type == "type_alias" else _KINDS.get(declared.type, "type")
        header = walker.header(whole)
        if kind != "type":
            header = f"{walker.between(whole.start_byte, declared.start_byte)}{kind}"
        with walker.define_documented(name, kind, whole, header) as definition:
            _declare_type(walker, definition, spec, declared)


def on_var_declaration(walker: GoWalker, node: Node) -> None:
    for spec, whole in _specs(node):
        _read_value_spec(walker, spec, whole, "variable", [])


def on_const_declaration(walker: GoWalker, node: Node) -> None:
    if not node.named_child_count and not walker.depth:
        _read_numbered_constants(walker, node)
    above: list[Expr] = []
    for spec, whole in _specs(node):
        above = _read_value_spec(walker, spec, whole, "constant", above)


def _specs(node: Node) -> list[tuple[Node, Node]]:
    """Each part of a declaration, with the node that its symbol spans."""
    specs = parts(node)
    if len(specs) == 1 and specs[0].type == "var_spec_list":
        specs = parts(specs[0])
    elif len(specs) == 1 and specs[0].end_byte == node.end_byte:
        return [(specs[0], node)]
    return [(spec, spec) for spec in specs]


def _bind_receiver_parameters(walker: GoWalker, declared: Node, owner: str) -> tuple[Expr, ...]:
    """Bind the names that a method gives to the type parameters of its receiver."""
    names = walker.text(declared).partition("[")[2].partition("]")[0].split(",")
    variables: list[Expr] = []
    for place, name in enumerate(filter(None, map(str.strip, names))):
        variables.append(Var(str(place), Attr(Of(Attr(walker.own, owner)), str(place))))
        walker.bind_type(name, Alias(variables[-1]))
    return tuple(variables)


def _declare_type(walker: GoWalker, definition: Definition, spec: Node, declared: Node) -> None:
    home = Name(walker.package, definition.name)
    if walker.depth:
        home = Name(definition.id, _LOCAL_TYPE)
        walker.bind_type(definition.name, home)
    with walker.type_parameter_scope():
        listed = spec.child_by_field_name("type_parameters")
        variables = types.bind_type_parameters(walker, listed, by_position=True)
        if spec.type == "type_alias":
            value: Expr = Alias(walker.visit(declared), definition.id, _names_of(variables))
        else:
            value = _defined_type(walker, definition, declared, variables)
    walker.declare(home.scope, home.name, value, definition.id)


def _defined_type(
    walker: GoWalker, definition: Definition, declared: Node, variables: list[Var]
) -> Type:
    symbol = definition.id
    for variable in variables:  # like a field, so that methods in other files find the bound
        walker.declare(symbol, variable.name, variable.bound)
    keys: tuple[str, ...] = ()
    if definition.kind == "struct":
        bases = types.declare_fields(walker, declared, symbol)
    elif definition.kind == "interface":
        bases, keys = types.declare_requirements(walker, declared, symbol, as_symbols=True)
    else:
        bases = (walker.visit(declared),)
    home = symbol if walker.depth else walker.package
    defined = Type(f"{home}.{definition.name}", symbol, bases, _names_of(variables))
    if not walker.path.startswith(PRELUDE):
        _relate_type(walker, definition, defined, keys)
    return defined


def _relate_type(
    walker: GoWalker, definition: Definition, defined: Type, keys: tuple[str, ...]
) -> None:
    """Link a type to what it embeds and implements, and file it where others will seek it."""
    kind = definition.kind
    if kind != "type":
        for base in defined.bases:
            walker.link(EdgeKind.EXTENDS, Special(IfConcrete(base)) if kind == "struct" else base)
    if keys:
        rarest = max(keys, key=len)  # the longest is the likeliest to be rare
        candidate = Special(Candidate(keys, Of(defined)))
        walker.declare(go.INTERFACES + rarest, definition.name, candidate)
    elif kind != "type":
        embedded = (base.type for base in defined.bases if type(base) is Of)
        for name in dict.fromkeys(each.name for each in embedded if type(each) is Attr):
            walker.declare(go.EMBEDDERS + name, kind, Of(defined))
    if kind != "interface":
        walker.link(EdgeKind.IMPLEMENTS, Special(Implemented(Of(defined))))


def _read_numbered_constants(walker: GoWalker, block: Node) -> None:
    """The constants of a block that `GoGrammar` kept from the parser."""
    for match in NUMBERED_CONSTANT.finditer(walker.source, block.start_byte, block.end_byte):
        name, signature = match[1].decode(), match[0].decode()
        tags = ("exported",) if name[0].isupper() else ()
        with walker.define(
            name, "constant", match.span(), match.start(), signature=signature, tags=tags
        ) as constant:
            walker.declare(walker.package, name, OUTSIDE, constant.id)


def _read_value_spec(
    walker: GoWalker, spec: Node, whole: Node, kind: str, above: list[Expr]
) -> list[Expr]:
    """Read `a, b T = x, y` and give the types. A bare constant repeats those `above` it."""
    names = [name for name in spec.children_by_field_name("name") if name.is_named]
    declared = spec.child_by_field_name("type")
    given = parts(spec.child_by_field_name("value"))
    values = [] if declared or given else above
    declared_type: Expr = UNKNOWN

    def read(place: int, *, is_symbol: bool) -> Variable:
        """What belongs to one name. Each symbol refers to the declared type by itself."""
        nonlocal declared_type, values
        if declared and (is_symbol or not place):
            declared_type = walker.visit(declared)
        if len(given) == len(names):
            values.append(passed(walker, given[place]))
        elif given and not place:
            values = unpack(walker, given, len(names))
        value = values[place] if place < len(values) else UNKNOWN
        own_type = declared_type if declared else value
        return Variable(own_type, value if given else own_type, walker.depth)

    found: list[Expr] = []
    local_variables = {}  # their scope starts after the whole spec
    for place, name in enumerate(names):
        text = walker.text(name)
        if walker.depth or text == "_":
            variable = read(place, is_symbol=False)
            if text != "_":
                local_variables[text] = variable
            elif declared and len(given) == 1:
                _note_assertion(walker, declared_type, given[0])
        else:
            with walker.define_documented(name, kind, whole, walker.header(whole)) as definition:
                variable = read(place, is_symbol=True)
                walker.declare(walker.package, text, variable.type, definition.id)
        found.append(variable.type)
    walker.names.update(local_variables)
    return found


def _note_assertion(walker: GoWalker, interface: Expr, value: Node) -> None:
    if match := _ASSERTED_TYPE.fullmatch(walker.text(value)):
        type_name = match[match.lastindex or 0]
        walker.declare(f"{walker.package}.{type_name}", go.ASSERTED, interface)


def _names_of(variables: list[Var]) -> tuple[str, ...]:
    return tuple([variable.name for variable in variables])
