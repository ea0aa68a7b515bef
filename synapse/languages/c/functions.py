"""Functions, and the declarations that may be prototypes."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import (
    CALL,
    UNKNOWN,
    Call,
    Expr,
    Function,
    Of,
    Special,
)
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.asides import open_symbol, read_mentions
from synapse.languages.c.linkage import is_for_const
from synapse.languages.c.names import (
    Qualifier,
    last_of,
    look_up,
    path_of,
    publish,
    specialise,
    spelled,
)
from synapse.languages.c.statements import bind_local
from synapse.languages.c.types import (
    Declarator,
    by_reference,
    innermost,
    named_by_path,
    place_of,
    read_declarator,
    read_parameters,
    result_of,
    type_of,
)
from synapse.languages.c.values import construct
from synapse.languages.c.variables import (
    declare_field,
    define_global,
    export,
    initialise,
    misread_arguments,
)
from synapse.languages.c.walker import CWalker, Variable

_ENTRIES = frozenset({"main", "wmain", "WinMain", "wWinMain", "LLVMFuzzerTestOneInput"})
_SKETCH_ENTRIES = frozenset({"setup", "loop", "setup1", "loop1", "serialEvent"})
_GOOGLE = re.compile(rb"g(?:test|mock)")
_WORD = re.compile(rb"\w+")
_TITLE = re.compile(r'"((?:[^"\\]|\\.)+)"')


def on_function_definition(walker: CWalker, node: Node) -> None:
    written = node.child_by_field_name("type")
    if written and written.start_byte in walker.heads:
        _headed_by_macro(walker, node, written.start_byte)
        return
    declarator = node.child_by_field_name("declarator")
    name = _name_in(declarator)
    if name is None or walker.is_local:
        _loop_macro(walker, node, name if written is None else None)
    else:
        _define(walker, node, declarator, name)


def on_declaration(walker: CWalker, node: Node) -> None:
    written = node.child_by_field_name("type")
    declarators = node.children_by_field_name("declarator")
    if walker.is_local:
        _locals(walker, node, written, declarators)
        return
    name = _name_in(declarators[0]) if len(declarators) == 1 else None
    if written and written.start_byte in walker.heads:
        _headed_by_macro(walker, node, written.start_byte)
        return
    if name and walker.plain[declarators[0].end_byte - 1] == ord("}"):
        _define(walker, node, declarators[0], name)  # an empty body, read as an initialiser
        return
    if name and walker.members and walker.text(node.child_by_field_name("default_value")) == "0":
        _define(walker, node, declarators[0], name)  # a pure virtual method has no other place
        return
    template, base = walker.template, None
    words = _specifiers(walker, node, declarators[0] if declarators else None)
    if written and (not declarators or written.child_by_field_name("body")):
        template, base = None, type_of(walker, written)
    for declarator in declarators:
        walker.template = template
        if _name_in(declarator):
            _prototype(walker, node, declarator, words, base or type_of(walker, written))
        elif walker.members:
            declare_field(walker, declarator, base or type_of(walker, written), words)
        else:
            define_global(walker, node, declarator, words, base)
    walker.template = None
    walker.visit(node.child_by_field_name("default_value"))


on_field_declaration = on_declaration


def _define(walker: CWalker, node: Node, declarator: Node | None, name: Node) -> None:
    template = walker.take_template(node)
    *scopes, last = path_of(name)
    last = last or name
    own = spelled(walker, last)
    qualifiers = [spelled(walker, scope) for scope in scopes if scope and not scope.is_missing]
    is_method = qualifiers[-1] not in walker.namespaces if qualifiers else bool(walker.members)
    with (
        walker.block(),
        open_symbol(
            walker,
            own,
            "method" if is_method else "function",
            (template.start, node.end_byte),
            last.start_byte,
            _end_of_head(node),
            qualifier=".".join(qualifiers),
            member=not (qualifiers and is_method),
        ) as definition,
    ):
        members, walker.members = walker.members, ""
        static = b"static" in _specifiers(walker, node, declarator)
        found = read_declarator(
            walker, declarator, type_of(walker, node.child_by_field_name("type"))
        )
        qualifier = None
        if qualifiers:
            place = place_of(walker, scopes, refer=False)
            qualifier, walker.places = Qualifier(qualifiers[-1], place), (place, *walker.places)
            if is_method:
                walker.receiver = place
                walker.link(EdgeKind.MEMBER_OF, place)
        function, signature = _signature(walker, found, template.generics, bind=True)
        walker.in_const = is_method and is_for_const(signature)
        if walker.in_const and walker.receiver:
            walker.places = Special(forms.Const(Of(walker.receiver))), *walker.places[1:]
        of_class = any(scope and scope.type == "template_type" for scope in scopes)
        if last.type.startswith("template_") or (template.specialises and not of_class):
            primary, arguments = named_by_path(walker, [*scopes, last], c.CALLEE, refer=False)
            own_function = replace(function, symbol=definition.id)
            specialise(walker, own, c.FUNCTION, primary, arguments, own_function)
        else:
            _note_virtual(walker, node, members, own)
            publish(
                walker,
                _published_name(own),
                c.FUNCTION,
                replace(function, symbol=definition.id),
                symbol=definition.id,
                signature=signature,
                static=static and not members,
                members="" if qualifier else members,
                qualifier=qualifier,
            )
        if is_method and walker.receiver:
            overridden = forms.Overridden(walker.receiver, signature, own)
            walker.link(EdgeKind.OVERRIDES, Special(overridden))
        if _is_entry(walker, definition):
            definition.tags += ("entry",)
            walker.declare(c.FILE + walker.path, c.MAIN, UNKNOWN)
        elif not is_method and not static:
            export(walker, definition)
        for child in node.named_children:
            if declarator and child.start_byte >= declarator.end_byte:
                walker.visit(child)


def _is_entry(walker: CWalker, definition: Definition) -> bool:
    entries = _SKETCH_ENTRIES if c.is_sketch(walker.path) else _ENTRIES
    return definition.qualified_name in entries


def _end_of_head(function: Node) -> int:
    """Where the initialisers or the body of a function start."""
    for child in function.named_children:
        if child.type == "field_initializer_list":
            return child.start_byte
    body = function.child_by_field_name("body")
    return body.start_byte if body else function.end_byte


def _prototype(
    walker: CWalker, node: Node, declarator: Node, words: list[bytes], base: Expr
) -> None:
    template = walker.take_template(node)
    found = read_declarator(walker, declarator, base)
    if found.name is None or found.name.type in ("qualified_identifier", "template_function"):
        return
    if template.specialises:  # it is reached by the name of its template
        return
    function, signature = _signature(walker, found, template.generics, bind=False)
    name, static = spelled(walker, found.name), b"static" in words and not walker.members
    _note_virtual(walker, node, walker.members, name)
    publish(
        walker,
        _published_name(name),
        c.FUNCTION,
        function,
        signature=signature,
        declared_only=True,
        static=static,
        members=walker.members,
    )
    if not static and not walker.members and c.is_header(walker.path):
        defined = forms.Lookup(c.VALUE, walker.path, walker.namespace, name)
        walker.link(EdgeKind.EXPORTS, Special(defined), found.name.start_byte)


def _signature(
    walker: CWalker, found: Declarator, generics: tuple[str, ...], *, bind: bool
) -> tuple[Function, str]:
    declarator = found.function
    if declarator is None and found.name:  # a conversion operator holds its own parameters
        cast = last_of(found.name)
        result = type_of(walker, cast.child_by_field_name("type"))
        found = read_declarator(walker, cast.child_by_field_name("declarator"), result)
        declarator = found.function
    if declarator is None:
        return Function(), ")"
    function, signature = read_parameters(walker, declarator, bind=bind)
    returns = result_of(walker, declarator, by_reference(found.type, found.shape))
    return replace(function, returns=returns, generics=generics), signature


def _published_name(name: str) -> str:
    return CALL if name == "operator()" else name


def _note_virtual(walker: CWalker, node: Node, members: str, name: str) -> None:
    if members:
        body = node.child_by_field_name("body")
        head = walker.plain[node.start_byte : body.start_byte if body else node.end_byte]
        if not {b"virtual", b"override", b"final"}.isdisjoint(_WORD.findall(head)):
            walker.declare(members, c.VIRTUAL + name, UNKNOWN)


def _locals(walker: CWalker, node: Node, written: Node | None, declarators: list[Node]) -> None:
    base = type_of(walker, written)
    for declarator in declarators:
        found = read_declarator(walker, declarator, base)
        found.value = found.value or node.child_by_field_name("value")
        if found.function is None:
            is_extern = walker.plain.startswith(b"extern", node.start_byte)
            value = UNKNOWN if is_extern else initialise(walker, found, written)
            bind_local(walker, found, written, base, value)
        elif (given := misread_arguments(walker, found.function, node)) is not None:
            if written and not found.shape:
                construct(walker, base, given, last_of(written).start_byte)
            bind_local(walker, found, written, base, UNKNOWN)
        else:
            _prototype(walker, node, declarator, [], base)


def _loop_macro(walker: CWalker, node: Node, name: Node | None) -> None:
    """`for_each(a, b) { ... }` in a body looks like a definition, as broken code may."""
    body = node.child_by_field_name("body")
    walker.template = None
    if name and body:
        read_mentions(walker, node.start_byte, body.start_byte)
    walker.visit(body)


def _headed_by_macro(walker: CWalker, node: Node, start: int) -> None:
    """`TEST(Suite, Name) { ... }` and its like are functions, named by their arguments."""
    end = walker.heads[start]
    macro, _, inside = walker.between(start, end - 1).partition("(")
    macro = macro.strip()
    words = list(_WORD.finditer(walker.plain, start, end))[1:]
    is_test = c.is_test_macro(macro)
    names = [word[0].decode() for word in words] or [macro]
    suite, name, at = "", names[0], words[0].start() if words else start
    if c.SUITE_TEST.fullmatch(macro) and len(words) == 2:
        suite, name, at = names[0], names[1], words[1].start()
    elif is_test and (title := _TITLE.search(inside)):
        name, at = title[1], start
    span = walker.take_template(node).start, node.end_byte
    with (
        walker.block(),
        open_symbol(walker, name, "function", span, at, end, qualifier=suite) as definition,
    ):
        if is_test:
            definition.tags += ("test",)
        walker.members = ""
        walker.call(Call(look_up(walker, c.CALLEE, macro)), start)
        # Outside GoogleTest, a plain `TEST` makes a method of its suite too.
        is_plain = (
            macro.endswith("TEST") and macro != "TYPED_TEST" and _GOOGLE.search(walker.source)
        )
        if (suite and not is_plain) or macro == "TEST_CASE_METHOD":
            walker.receiver = look_up(walker, c.TYPE, names[0])
            walker.places = (walker.receiver, *walker.places)
            walker.reference(walker.receiver, words[0].start() if words else start)
        elif not is_test:
            walker.variables |= {each: Variable(UNKNOWN, UNKNOWN) for each in names[1:]}
        walker.visit(node.child_by_field_name("body"))


def _specifiers(walker: CWalker, node: Node, declarator: Node | None) -> list[bytes]:
    """The words before a declarator, outside any braces or template arguments."""
    end = declarator.start_byte if declarator else node.end_byte
    return [
        walker.plain[child.start_byte : child.end_byte]
        for child in node.named_children
        if child.start_byte < end and child.type in ("storage_class_specifier", "type_qualifier")
    ]


def _name_in(declarator: Node | None) -> Node | None:
    """The name of the function that `declarator` declares, if it is one."""
    name, is_function = innermost(declarator)
    if name is None or name.is_missing:
        return None
    return name if is_function or last_of(name).type == "operator_cast" else None
