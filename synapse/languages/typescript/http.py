"""The shapes of TypeScript and JavaScript, for routes and requests. See `libraries/*.toml`."""

from collections.abc import Callable, Iterable, Iterator

from tree_sitter import Node

from synapse.facts.expressions import Attr, Expr, Import, Special, form_of
from synapse.languages.http import shapes as s
from synapse.languages.http.places import ancestors
from synapse.languages.nodes import has_token, parts
from synapse.languages.typescript import names as n
from synapse.languages.typescript.forms import Required
from synapse.languages.typescript.nodes import (
    CASTS,
    FUNCTIONS,
    arguments,
    bound_names,
    first_operand,
    is_constant_text,
)
from synapse.languages.typescript.walker import ScriptWalker
from synapse.languages.walker import summary

_FUNCTIONS = FUNCTIONS | {
    "function_declaration",
    "generator_function_declaration",
    "method_definition",
}
_BLOCKS = frozenset({"statement_block", "program", "for_statement"})
_WRAPPERS = CASTS | {"await_expression", "non_null_expression", "type_annotation", "generic_type"}


class ScriptHttp(s.HttpSyntax):
    """A default import goes by the name of its module, as `require` does."""

    language = "typescript"
    walker: ScriptWalker

    def imports(self) -> Iterable[s.Import]:
        yield from (s.Import("", each.spec) for each in self.walker.slots if type(each) is Import)
        for name, binding in self.walker.top.names.items():
            if not name.startswith(n.TYPE) and (origin := _origin(binding.expr)):
                yield s.Import(name, origin)

    def shape(self, node: Node) -> s.Shape | None:
        read = _SHAPES.get(node.type)
        return read(self.walker, node) if read and node.is_named and not node.has_error else None

    def expr_of(self, node: Node) -> Expr | None:
        binding = self.walker.top.names.get(self.walker.text(node))
        return binding.expr if binding and node.parent and _is_exported(node.parent) else None

    def exports(self) -> Iterator[tuple[str, Node]]:
        for statement in self.root.named_children:
            if statement.type == "export_statement":
                yield from _exports(self.walker, statement)

    def route_doc(self, start: int) -> str:
        doc = self.walker.comment_above(start)
        return "" if doc.startswith("@") else summary(doc)


def _origin(imported: Expr) -> str:
    if required := form_of(imported, Required):
        imported = required.module
    if type(imported) is Attr and type(imported.base) is Import:
        member = "" if imported.name == "default" else f".{imported.name}"
        return imported.base.spec + member
    return imported.spec if type(imported) is Import else ""


def _is_exported(parent: Node) -> bool:
    return parent.type in ("export_specifier", "export_statement", "variable_declarator")


def _exports(walker: ScriptWalker, statement: Node) -> Iterator[tuple[str, Node]]:
    declared = statement.child_by_field_name("declaration")
    if has_token(statement, "default"):
        if value := declared or statement.child_by_field_name("value"):
            yield "default", value
    elif declared and declared.type == "function_declaration":
        yield walker.text(declared.child_by_field_name("name")), declared
    else:
        for each in parts(declared or first_operand(statement)):
            name, alias = each.child_by_field_name("name"), each.child_by_field_name("alias")
            for word in bound_names(name):
                yield walker.text(alias or word), each.child_by_field_name("value") or word


def _string(walker: ScriptWalker, node: Node) -> s.Shape:
    pieces = (first_operand(p) if p.type == "template_substitution" else None for p in parts(node))
    return s.Text([inner or walker.text(p) for inner, p in zip(pieces, parts(node), strict=True)])


def _operation(walker: ScriptWalker, node: Node) -> s.Shape | None:
    left, right = parts(node)
    operator = walker.text(node.child_by_field_name("operator"))
    if operator in ("??", "||"):
        return s.Otherwise(left, right)
    return s.Text([left, right]) if operator == "+" else None


def _word(walker: ScriptWalker, node: Node) -> s.Shape:
    return s.Word(walker.text(node))


def _member(walker: ScriptWalker, node: Node) -> s.Shape:
    owner, *_, name = parts(node)
    return s.Member(owner, name)


def _same(walker: ScriptWalker, node: Node) -> s.Shape | None:
    inner = first_operand(node)
    return s.Same(inner) if inner else None


def _call(walker: ScriptWalker, node: Node) -> s.Shape | None:
    callee, given = first_operand(node), arguments(node)
    if callee is None:
        return None
    is_short = callee.end_byte - callee.start_byte <= len("require")
    loader = walker.text(callee) if is_short else ""
    if loader in ("require", "import") and given and is_constant_text(given[0]):
        module = Import(walker.path, walker.text(given[0])[1:-1])
        return s.Imported(module.spec, Special(Required(module)) if loader == "require" else module)
    return s.Invocation(callee, given, decorated=_decorated_name(node.parent))


def _decorated_name(decorator: Node | None) -> Node | None:
    """A decorator is a child of what it stands on, or of its `export`, or else stands before it."""
    owner = decorator.parent if decorator and decorator.type == "decorator" else None
    if owner and owner.type == "class_body":
        owner = decorator
        while owner and owner.type in ("decorator", "comment"):
            owner = owner.next_named_sibling
    elif owner and owner.type == "export_statement":
        owner = owner.child_by_field_name("declaration")
    return owner and owner.child_by_field_name("name")


def _object(walker: ScriptWalker, node: Node) -> s.Shape:
    fields: dict[str, Node] = {}
    rest, overruled = None, frozenset[str]()
    for each in parts(node):
        if each.type == "spread_element":
            rest, overruled = first_operand(each), frozenset(fields)
        elif each.type == "pair":
            key, value = parts(each)
            fields[walker.key(key)] = value
        else:
            fields[walker.key(each.child_by_field_name("name") or each)] = each
    return s.Fields(fields, rest, overruled)


def _function(walker: ScriptWalker, node: Node) -> s.Shape:
    body = node.child_by_field_name("body")
    value = body if body and body.type != "statement_block" else None
    return s.Function(node.child_by_field_name("return_type"), value, _lone_parameter(walker, node))


def _lone_parameter(walker: ScriptWalker, function: Node) -> s.Binding | None:
    name = function.child_by_field_name("parameter")
    return _looped_over(walker, s.Binding(name, "parameter", function)) if name else None


def _return(walker: ScriptWalker, node: Node) -> s.Shape | None:
    is_export = node.type == "export_statement"
    value = node.child_by_field_name("value") if is_export else first_operand(node)
    return s.Returned(value) if value else None


def _declarator(walker: ScriptWalker, node: Node) -> s.Shape:
    scope = next((above for above in ancestors(node) if above.type in _BLOCKS), None)
    value, declared = node.child_by_field_name("value"), node.child_by_field_name("type")
    whole = s.Binding(parts(node)[0], "variable", scope, value, declared)
    return s.Bindings(_unpacked(walker, whole))


def _loop(walker: ScriptWalker, node: Node) -> s.Shape | None:
    name, listed = node.child_by_field_name("left"), node.child_by_field_name("right")
    if name is None:
        return None
    return s.Bindings(_unpacked(walker, s.Binding(name, "variable", node, listed, each=True)))


def _looped_over(walker: ScriptWalker, parameter: s.Binding) -> s.Binding:
    """The first parameter of what is handed to `forEach` is the variable of a loop."""
    listed = parameter.scope and parameter.scope.parent
    callee = listed and listed.prev_named_sibling
    if parameter.position or not callee or callee.type != "member_expression":
        return parameter
    owner, *_, name = parts(callee)
    if walker.text(name) != "forEach":
        return parameter
    return parameter._replace(role="variable", value=owner, each=True)


def _unpacked(walker: ScriptWalker, whole: s.Binding) -> list[s.Binding]:
    """The names of a pattern. Those that it takes from an object directly are its members."""
    if whole.name.type == "identifier":
        return [whole]
    bindings = []
    for part in parts(whole.name):
        key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
        for name in bound_names(part):
            if whole.name.type != "object_pattern" or part not in (name, name.parent):
                bindings.append(s.Binding(name, "variable", whole.scope))
            elif part.type == "rest_pattern":
                bindings.append(whole._replace(name=name, type=None))
            else:
                bindings.append(whole._replace(name=name, type=None, member=walker.key(key)))
    return bindings


def _assignment(walker: ScriptWalker, node: Node) -> s.Shape | None:
    target, value = parts(node)
    if node.type == "augmented_assignment_expression":
        is_query = walker.source.startswith((b"?", b"&"), value.start_byte + 1)
        is_name = target.type == "identifier"
        return s.Bindings([s.Binding(target, "assignment")]) if is_name and not is_query else None
    if target.type == "identifier":
        return s.Bindings([s.Binding(target, "assignment", value=value)])
    if target.type != "member_expression":
        return None
    if walker.text(target) == "module.exports":
        return s.Returned(value)
    owner, *_, name = parts(target)
    if walker.text(owner) in n.COMMONJS_EXPORTS:
        return s.Bindings([s.Binding(name, "export", value=value)])
    return s.Bindings([s.Binding(name, "field", value=value)]) if owner.type == "this" else None


def _parameters(walker: ScriptWalker, node: Node) -> s.Shape:
    bindings = []
    for position, each in enumerate(parts(node)):
        name = each.child_by_field_name("pattern") or each.child_by_field_name("left") or each
        default = each.child_by_field_name("value") or each.child_by_field_name("right")
        declared = each.child_by_field_name("type")
        if has_token(each, "accessibility_modifier") or has_token(each, "readonly"):
            bindings.append(s.Binding(name, "field", type=declared))
        else:
            whole = s.Binding(name, "parameter", node.parent, default, declared, position)
            bindings += _unpacked(walker, _looped_over(walker, whole))
    return s.Bindings(bindings)


def _field(walker: ScriptWalker, node: Node) -> s.Shape | None:
    name = node.child_by_field_name("name") or node.child_by_field_name("property")
    value, declared = node.child_by_field_name("value"), node.child_by_field_name("type")
    return s.Bindings([s.Binding(name, "field", value=value, type=declared)]) if name else None


_SHAPES: dict[str, Callable[[ScriptWalker, Node], s.Shape | None]] = {
    **dict.fromkeys(("string", "template_string"), _string),
    "number": lambda walker, node: s.Text([walker.text(node)]),
    "binary_expression": _operation,
    **dict.fromkeys(("identifier", "type_identifier", "shorthand_property_identifier"), _word),
    "this": lambda walker, node: s.Own(),
    **dict.fromkeys(("member_expression", "nested_type_identifier"), _member),
    **dict.fromkeys(_WRAPPERS, _same),
    **dict.fromkeys(("call_expression", "new_expression"), _call),
    "array": lambda walker, node: s.Items(parts(node)),
    "object": _object,
    **dict.fromkeys(_FUNCTIONS, _function),
    **dict.fromkeys(("return_statement", "export_statement"), _return),
    "variable_declarator": _declarator,
    "for_in_statement": _loop,
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), _assignment),
    "formal_parameters": _parameters,
    **dict.fromkeys(("public_field_definition", "field_definition", "enum_assignment"), _field),
}
