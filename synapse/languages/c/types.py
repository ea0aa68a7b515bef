"""Types, declarators and signatures."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Function, Of, Special, TypeOf, Var
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.names import look_up, path_of, qualified, spelled
from synapse.languages.c.walker import CWalker, Variable

RECORDS = frozenset({"class_specifier", "struct_specifier", "union_specifier", "enum_specifier"})

_POINTERS = frozenset({"pointer_declarator", "abstract_pointer_declarator"})
_ARRAYS = frozenset({"array_declarator", "abstract_array_declarator"})
_FUNCTIONS = frozenset({"function_declarator", "abstract_function_declarator"})
_TEMPLATES = frozenset({"template_type", "template_function", "template_method"})
_PARAMETERS = frozenset(
    {"parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration"}
)
_CONST_BEFORE = re.compile(rb"\bconst(?:expr)?\s+\Z")
_CONST = re.compile(rb"\bconst\b")
_CONST_POINTER = re.compile(rb"\*\s*const\b[\w\s]*\Z")  # no part of a function's type
_CONST_AFTER = re.compile(rb"\s*const\b")
_METHOD_QUALIFIERS = re.compile(rb"\s*(const\b)?\s*(?:volatile\b\s*)?(&{0,2})")
_LITERALS = frozenset({"number_literal", "true", "false"})
_DECORATION = re.compile(r"\w*::|\b(?:struct|class|enum|union|typename)\b|\s+")


@dataclass(slots=True)
class Declarator:
    """What a declarator makes of a type. For a `function`, `type` is its result."""

    type: Expr
    name: Node | None = None
    function: Node | None = None
    value: Node | None = None
    shape: str = ""  # its `*` and `&`


def type_of(walker: CWalker, node: Node | None) -> Expr:
    """An instance of the type in `node`, whose names become references."""
    if node is None:
        return UNKNOWN
    found = _written_type(walker, node)
    is_whole = node.type == "type_descriptor" or found is UNKNOWN
    return Special(forms.Const(found)) if not is_whole and has_const(walker, node) else found


def has_const(walker: CWalker, written: Node) -> bool:
    """Whether `const` stands beside a type, in a language where that chooses among overloads."""
    if not walker.is_cpp:
        return False
    before = walker.plain[max(0, written.start_byte - 24) : written.start_byte]
    return bool(_CONST_BEFORE.search(before) or _CONST_AFTER.match(walker.plain, written.end_byte))


def _written_type(walker: CWalker, node: Node) -> Expr:
    kind = node.type
    if kind == "primitive_type" or kind == "sized_type_specifier":
        return c.primitive(" ".join(walker.text(node).split()))
    if kind == "type_descriptor":
        base = type_of(walker, node.child_by_field_name("type"))
        found = read_declarator(walker, node.child_by_field_name("declarator"), base)
        return UNKNOWN if found.function else found.type
    if kind == "type_identifier" and walker.text(node) == "wchar_t":
        return c.primitive("wchar_t")
    if kind in ("type_identifier", "qualified_identifier", "template_type"):
        return instance(*named(walker, node, c.TYPE))
    if kind in ("dependent_type", "decltype") and node.named_child_count:
        return type_of(walker, node.named_children[0])
    return walker.visit(node)


def named(
    walker: CWalker, node: Node, mode: str, *, refer: bool = True
) -> tuple[Expr, tuple[Expr, ...]]:
    """What a possibly qualified name means, and the template arguments of its last part."""
    return named_by_path(walker, path_of(node), mode, refer=refer)


def named_by_path(
    walker: CWalker, parts: list[Node | None], mode: str, *, refer: bool = True
) -> tuple[Expr, tuple[Expr, ...]]:
    """`named`, for the parts of the name. Without `refer`, the last is no reference."""
    found: Expr | None = None
    arguments: tuple[Expr, ...] = ()
    for index, part in enumerate(parts):
        is_last = index == len(parts) - 1
        if part is None:
            found = c.GLOBAL
            continue
        name, wanted = spelled(walker, part), mode if is_last else c.TYPE
        if found is None:
            found = look_up(walker, wanted, name)
        else:
            owner = TypeOf(Of(found, arguments)) if arguments else found
            found = qualified(walker, owner, name, wanted)
        if (refer or not is_last) and type(found) is not TypeOf and name != "std":
            walker.reference(found, part.start_byte)
        arguments = template_arguments(walker, part)
    return found or UNKNOWN, arguments


def template_arguments(walker: CWalker, node: Node) -> tuple[Expr, ...]:
    """What stands between the `<` and `>` of a name."""
    if node.type == "dependent_name" and node.named_child_count:
        node = node.named_children[0]
    listed = node.child_by_field_name("arguments") if node.type in _TEMPLATES else None
    return tuple([_argument(walker, each) for each in listed.named_children]) if listed else ()


def _argument(walker: CWalker, node: Node) -> Expr:
    """A literal stands for a type of its own, so that specialisations can be told by it."""
    if node.type in _LITERALS:
        return c.primitive(walker.text(node))
    return (
        c.primitive("char") if walker.plain[node.start_byte] == ord("'") else type_of(walker, node)
    )


def place_of(walker: CWalker, scopes: list[Node | None], *, refer: bool = True) -> Expr:
    """The class or namespace that the qualifiers of a definition name."""
    found, arguments = named_by_path(walker, scopes, c.TYPE, refer=refer)
    return Special(forms.Specialised(Of(found, arguments))) if arguments else found


def read_declarator(walker: CWalker, node: Node | None, base: Expr) -> Declarator:
    """Apply a declarator to the type `base`."""
    found = Declarator(base)
    while node is not None:
        kind = node.type
        if not kind.endswith("_declarator") or kind == "structured_binding_declarator":
            found.name = node
            break
        inner = node.child_by_field_name("declarator")
        if kind in _POINTERS or kind in _ARRAYS:
            if found.function:
                read_parameters(walker, found.function, bind=False)
                found.function, found.type = None, UNKNOWN
            else:
                found.type = c.pointer(found.type)
            found.shape += "*"
            if kind in _ARRAYS:
                walker.visit(node.child_by_field_name("size"))
        elif kind in _FUNCTIONS:
            found.function = node
        elif kind == "init_declarator":
            found.value = node.child_by_field_name("value")
        else:
            if "reference" in kind:
                found.shape += "&&" if walker.plain.startswith(b"&&", node.start_byte) else "&"
            inside = node.named_children
            inner = inside[0 if kind == "attributed_declarator" else -1] if inside else None
        node = inner
    return found


def read_parameters(walker: CWalker, declarator: Node, *, bind: bool) -> tuple[Function, str]:
    """What a function takes, and the text that tells it from its overloads."""
    listed = declarator.child_by_field_name("parameters")
    types: list[Expr] = []
    spellings: list[str] = []
    optional, variadic = 0, False
    for node in listed.children if listed else ():
        kind = node.type
        if kind == "identifier" and bind:  # an old-style definition
            walker.variables[walker.text(node)] = Variable(UNKNOWN, UNKNOWN)
        elif kind in ("...", "variadic_parameter"):
            variadic = True
            types.append(UNKNOWN)
            spellings.append("...")
        elif kind in _PARAMETERS:
            written = node.child_by_field_name("type")
            own = read_declarator(
                walker, node.child_by_field_name("declarator"), type_of(walker, written)
            )
            spelling = _spelling(walker, node, written, own)
            if spelling == "void":
                continue
            if kind == "optional_parameter_declaration":
                optional += 1
                walker.visit(node.child_by_field_name("default_value"))
            variadic |= kind == "variadic_parameter_declaration"
            held = UNKNOWN if own.function else own.type
            types.append(by_reference(held, own.shape, constant=" const" in spelling))
            spellings.append(spelling)
            if bind and own.name:
                walker.variables[walker.text(own.name)] = Variable(held, held)
    after = walker.plain[listed.end_byte : declarator.end_byte] if listed else b""
    qualifiers = _METHOD_QUALIFIERS.match(after)
    assert qualifiers
    function = Function("", tuple(types), optional=optional, variadic=variadic)
    return function, f"{';'.join(spellings)}){b''.join(qualifiers.groups(b'')).decode()}"


def by_reference(held: Expr, shape: str, *, constant: bool = False) -> Expr:
    """The type of a parameter or a result, whose declarator has `shape`."""
    if not shape.endswith("&"):
        return held
    return Special(forms.Reference(held, shape.endswith("&&"), constant))


def result_of(walker: CWalker, declarator: Node, written: Expr) -> Expr:
    """The type after a function's `->`, else the one that is `written` before it."""
    for child in declarator.named_children[1:]:
        if child.type == "trailing_return_type" and child.named_child_count:
            return type_of(walker, child.named_children[0])
    return written


def bind_type_parameters(walker: CWalker, listed: Node | None) -> tuple[str, ...]:
    """Bind the parameters of a template, and give their names."""
    names = []
    for node in listed.named_children if listed else ():
        if node.type == "template_template_parameter_declaration":
            node = node.named_children[-1]
        if node.type in _PARAMETERS:
            type_of(walker, node.child_by_field_name("type"))
            name = read_declarator(walker, node.child_by_field_name("declarator"), UNKNOWN).name
        elif node.type == "optional_type_parameter_declaration":
            type_of(walker, node.child_by_field_name("default_type"))
            name = node.child_by_field_name("name")
        else:
            name = node.named_children[0] if node.named_child_count else None
        ending = c.DEFAULTED if node.type.startswith("optional") else ""
        names.append(walker.text(name) + (c.PACK if node.type.startswith("variadic") else ending))
        walker.bind_type(walker.text(name), TypeOf(Var(names[-1])))
    return tuple(names)


def _spelling(walker: CWalker, parameter: Node, written: Node | None, own: Declarator) -> str:
    name = walker.text(written)
    if not name.isidentifier():
        name = _DECORATION.sub("", name)
    declared = walker.plain[parameter.start_byte : parameter.end_byte].partition(b"=")[0]
    if own.shape and _CONST.search(_CONST_POINTER.sub(b"", declared)):
        name += " const"
    return name + own.shape


def instance(of: Expr, arguments: tuple[Expr, ...] = ()) -> Expr:
    """An instance of the type `of`."""
    return of.instance if type(of) is TypeOf else Of(of, arguments)


def innermost(node: Node | None) -> tuple[Node | None, bool]:
    """The name in a declarator, and whether it is a function's."""
    is_function = False
    while node and (kind := node.type).endswith("_declarator"):
        if kind == "structured_binding_declarator":
            break
        if kind in ("function_declarator", "pointer_declarator", "array_declarator"):
            is_function = kind == "function_declarator"
        inner = node.child_by_field_name("declarator")
        if inner is None and node.named_child_count:
            inner = node.named_children[0 if kind == "attributed_declarator" else -1]
        node = inner
    return node, is_function
