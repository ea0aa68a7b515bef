"""Functions, prototypes, variables and fields."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from synapse.languages.c import vocabulary as c
from synapse.languages.c.names import Variable, path_of
from synapse.languages.c.types import Declarator, innermost
from synapse.languages.c.values import Values
from synapse.model.expressions import CALL, UNKNOWN, Call, Expr, Function, Special
from synapse.model.facts import EdgeKind

_ENTRIES = frozenset({"main", "wmain", "WinMain", "wWinMain", "LLVMFuzzerTestOneInput"})
_SUITE_TEST = re.compile(r"(?:GTEST_|TYPED_)?TEST(?:_[FP])?")
_TEST = re.compile(r"(?:\w+_)?(?:TEST_CASE|SCENARIO|START_TEST)(?:_\w+)?")
_WORD = re.compile(rb"\w+")
_TITLE = re.compile(r'"((?:[^"\\]|\\.)+)"')


class Functions(Values):
    heads: dict[int, int]  # see `Repaired`
    members = ""  # the scope of the class whose body this is
    template: tuple[int, tuple[str, ...]] | None = None  # the start and parameters of one just read
    namespaces: frozenset[str] = frozenset({"std"})  # the names that are known to be no classes

    def take_template(self, node: Node) -> tuple[tuple[int, int], tuple[str, ...]]:
        """The span of a definition with the `template` before it, and its type parameters."""
        start, generics = self.template or (node.start_byte, ())
        self.template = None
        return (start, node.end_byte), generics

    def on_function_definition(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        if written and written.start_byte in self.heads:
            self._headed_by_macro(node, written.start_byte)
            return
        declarator = node.child_by_field_name("declarator")
        name = _name_in(declarator)
        if name is None or (self.caller and not self.members):
            self._loop_macro(node, name if written is None else None)
        else:
            self._define(node, declarator, name)

    def on_declaration(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        declarators = node.children_by_field_name("declarator")
        if self.caller and not self.members:
            self._locals(node, written, declarators)
            return
        name = _name_in(declarators[0]) if len(declarators) == 1 else None
        if name and self.members and self.text(node.child_by_field_name("default_value")) == "0":
            self._define(node, declarators[0], name)  # a pure virtual method has no other place
            return
        template, base = self.template, None
        words = self._specifiers(node, declarators[0] if declarators else None)
        if written and (not declarators or written.child_by_field_name("body")):
            base = self.type_of(written)
        for declarator in declarators:
            self.template = template
            if name := _name_in(declarator):
                self._prototype(node, declarator, words, base or self.type_of(written))
            elif self.members:
                self._field_declarator(declarator, base or self.type_of(written))
            else:
                self._global(node, declarator, words, base)
        self.template = None
        self.visit(node.child_by_field_name("default_value"))

    on_field_declaration = on_declaration

    def _define(self, node: Node, declarator: Node | None, name: Node) -> None:
        span, generics = self.take_template(node)
        *scopes, last = path_of(name)
        last = last or name
        own, body = self.spelled(last), node.child_by_field_name("body")
        qualifiers = [self.spelled(scope) for scope in scopes if scope and not scope.is_missing]
        is_method = qualifiers[-1] not in self.namespaces if qualifiers else bool(self.members)
        initializers = [n for n in node.named_children if n.type == "field_initializer_list"]
        head = initializers[0] if initializers else body
        definition = self.begin(
            own,
            "method" if is_method else "function",
            span,
            last.start_byte,
            head.start_byte if head else span[1],
            qualifier=".".join(qualifiers),
            member=not (qualifiers and is_method),
        )
        saved, members = self.enter(), self.members
        self.members = ""
        words = self._specifiers(node, declarator)
        found = self.declarator(declarator, self.type_of(node.child_by_field_name("type")))
        owner = None
        if qualifiers:
            place = self.along(scopes, c.TYPE, refer=False)[0]
            owner, self.places = (qualifiers[-1], place), (place, *self.places)
            if is_method:
                self.receiver = place
                self.link(EdgeKind.MEMBER_OF, place)
        function, signature = self._signature(found, generics, bind=True)
        # A specialisation is reached by the name of its template.
        if not last.type.startswith("template_"):
            flags = c.INTERNAL if b"static" in words and not members else ""
            value = replace(function, symbol=definition.id)
            self._publish(own, value, signature, flags, members, owner, node)
        if is_method and self.receiver:
            overridden = Special(c.OVERRIDDEN, (signature, own), (self.receiver,))
            self.link(EdgeKind.OVERRIDES, overridden)
        if own in _ENTRIES and definition.qualified_name == own:
            definition.tags += ("entry",)
            self.declare(c.FILE + self.path, c.MAIN, UNKNOWN)
        for child in node.named_children:
            if declarator and child.start_byte >= declarator.end_byte:
                self.visit(child)
        self.end()
        self.leave(saved)
        self.members = members

    def _prototype(self, node: Node, declarator: Node, words: list[bytes], base: Expr) -> None:
        generics = self.take_template(node)[1]
        found = self.declarator(declarator, base)
        if found.name and found.name.type not in ("qualified_identifier", "template_function"):
            function, signature = self._signature(found, generics, bind=False)
            flags = c.DECLARED + (c.INTERNAL if b"static" in words and not self.members else "")
            name = self.spelled(found.name)
            self._publish(name, function, signature, flags, self.members, None, node)

    def _signature(
        self, found: Declarator, generics: tuple[str, ...], *, bind: bool
    ) -> tuple[Function, str]:
        declarator = found.function
        if declarator is None and found.name:  # a conversion operator holds its own parameters
            cast = path_of(found.name)[-1] or found.name
            declarator = self.declarator(cast.child_by_field_name("declarator"), UNKNOWN).function
        if declarator is None:
            return Function(), ")"
        function, signature = self.parameters(declarator, bind=bind)
        returns = self.result_of(declarator, found.type)
        return replace(function, returns=returns, generics=generics), signature

    def _publish(
        self,
        name: str,
        function: Function,
        signature: str,
        flags: str,
        members: str,
        owner: tuple[str, Expr] | None,
        node: Node,
    ) -> None:
        if members:
            body = node.child_by_field_name("body")
            head = self.plain[node.start_byte : body.start_byte if body else node.end_byte]
            if not {b"virtual", b"override", b"final"}.isdisjoint(_WORD.findall(head)):
                self.declare(members, c.VIRTUAL + name, UNKNOWN)
        self.publish(
            CALL if name == "operator()" else name,
            c.FUNCTION,
            function,
            symbol=function.symbol,
            flags=flags,
            signature=signature,
            members="" if owner else members,
            owner=owner,
        )

    def _field_declarator(self, declarator: Node, base: Expr) -> None:
        found = self.declarator(declarator, base)
        self.visit(found.value)
        if found.name:
            self.publish(self.text(found.name), c.VARIABLE, found.type, members=self.members)

    def _global(self, node: Node, declarator: Node, words: list[bytes], base: Expr | None) -> None:
        written = node.child_by_field_name("type")
        span, _ = self.take_template(node)
        name = innermost(declarator)[0]
        if name is None or name.is_missing or name.type == "structured_binding_declarator":
            self.visit(declarator)
            return
        if b"extern" in words and declarator.type != "init_declarator":
            found = self.declarator(declarator, base or self.type_of(written))
            self.publish(self.text(name), c.VARIABLE, found.type, flags=c.DECLARED)
            return
        *scopes, last = path_of(name)
        last = last or name
        if base or len(node.children_by_field_name("declarator")) > 1:
            span = declarator.byte_range
        value = declarator.child_by_field_name("value")
        definition = self.begin(
            self.spelled(last),
            "constant" if b"const" in words or b"constexpr" in words else "variable",
            span,
            last.start_byte,
            (declarator.named_children[0] if value else declarator).end_byte,
            qualifier=".".join(self.spelled(scope) for scope in scopes if scope),
        )
        base = base or self.type_of(written)
        found = self.declarator(declarator, base)
        saved = self.enter()
        if scopes:
            self.places = (self.along(scopes, c.TYPE)[0], *self.places)
        held = self._initialise(found, written)
        self.leave(saved)
        if not scopes:
            declared = Special(c.OBJECT, (), (held,)) if base is UNKNOWN else found.type
            flags = c.INTERNAL if b"static" in words else ""
            self.publish(definition.name, c.VARIABLE, declared, symbol=definition.id, flags=flags)
        self.end()

    def _locals(self, node: Node, written: Node | None, declarators: list[Node]) -> None:
        base = self.type_of(written)
        for declarator in declarators:
            found = self.declarator(declarator, base)
            found.value = found.value or node.child_by_field_name("value")
            if found.function is None:
                self.bind(found, base, self._initialise(found, written))
            elif (given := self._misread_arguments(found.function, node)) is not None:
                if written and not found.shape:
                    self.construct(base, given, (path_of(written)[-1] or written).start_byte)
                self.bind(found, base, UNKNOWN)
            else:
                self._prototype(node, declarator, [], base)

    def _initialise(self, found: Declarator, written: Node | None) -> Expr:
        value = found.value
        if value is None or written is None or found.shape:
            return self.visit(value)
        braced = value.type == "initializer_list" and self._last_mark(value) != b"="
        if value.type != "argument_list" and not braced:
            return self.visit(value)
        given = self.arguments(value)
        self.construct(found.type, given, (path_of(written)[-1] or written).start_byte)
        return given[0] if given and found.type is UNKNOWN else UNKNOWN

    def _last_mark(self, node: Node) -> bytes:
        return self.plain[max(0, node.start_byte - 200) : node.start_byte].rstrip()[-1:]

    def _misread_arguments(self, function: Node, statement: Node) -> tuple[Expr, ...] | None:
        """The arguments of `T x(a, b())`, which the grammar takes for a prototype."""
        listed = function.child_by_field_name("parameters")
        parameters = listed.named_children if listed else []
        if not parameters or self.path.endswith(".c") or self.text(statement).startswith("extern"):
            return None
        given = [self._misread(parameter) for parameter in parameters]
        return None if None in given else tuple(value for value in given if value)

    def _misread(self, parameter: Node) -> Expr | None:
        name = parameter.child_by_field_name("type")
        if name is None or name.type not in ("type_identifier", "qualified_identifier"):
            return UNKNOWN if name and name.type == "template_type" else None
        rest = parameter.child_by_field_name("declarator")
        variable = self.variables.get(self.text(name))
        if rest is None or rest.type != "abstract_function_declarator":
            value = variable.value if variable else self.named(name, c.VALUE)[0]
            return UNKNOWN if rest else value
        listed = rest.child_by_field_name("parameters")
        given = [self._misread(each) or UNKNOWN for each in listed.named_children] if listed else []
        callee = variable.value if variable else self.named(name, c.CALLEE, refer=False)[0]
        return self.call(Call(callee, tuple(given)), (path_of(name)[-1] or name).start_byte)

    def _loop_macro(self, node: Node, name: Node | None) -> None:
        """`for_each(a, b) { ... }` in a body looks like a definition, as broken code may."""
        body = node.child_by_field_name("body")
        self.template = None
        if name and body:
            self.mentions(node.start_byte, body.start_byte, frozenset(), deferred=False)
        self.visit(body)

    def _headed_by_macro(self, node: Node, start: int) -> None:
        """`TEST(Suite, Name) { ... }` and its like are functions, named by their arguments."""
        end = self.heads[start]
        macro, _, inside = self.between(start, end - 1).partition("(")
        macro = macro.strip()
        words = list(_WORD.finditer(self.plain, start, end))[1:]
        is_test = bool(_SUITE_TEST.fullmatch(macro) or _TEST.fullmatch(macro))
        names = [word[0].decode() for word in words] or [macro]
        suite, name, at = "", names[0], words[0].start() if words else start
        if _SUITE_TEST.fullmatch(macro) and len(words) == 2:
            suite, name, at = names[0], names[1], words[1].start()
        elif is_test and (title := _TITLE.search(inside)):
            name, at = title[1], start
        span, _ = self.take_template(node)
        definition = self.begin(name, "function", span, at, end, qualifier=suite)
        definition.tags += ("test",) * is_test
        saved, members = self.enter(), self.members
        self.members = ""
        self.call(Call(self.lookup(c.CALLEE, macro)), start)
        if (suite and macro not in ("TEST", "GTEST_TEST")) or macro == "TEST_CASE_METHOD":
            self.receiver = self.lookup(c.TYPE, names[0])
            self.places = (self.receiver, *self.places)
            self.reference(self.receiver, words[0].start() if words else start)
        elif not is_test:
            self.variables |= {each: Variable(UNKNOWN, UNKNOWN) for each in names[1:]}
        self.visit(node.child_by_field_name("body"))
        self.end()
        self.leave(saved)
        self.members = members

    def _specifiers(self, node: Node, declarator: Node | None) -> list[bytes]:
        """The words before a declarator, outside any braces or template arguments."""
        end = declarator.start_byte if declarator else node.end_byte
        return [
            self.plain[child.start_byte : child.end_byte]
            for child in node.named_children
            if child.start_byte < end
            and child.type in ("storage_class_specifier", "type_qualifier")
        ]


def _name_in(declarator: Node | None) -> Node | None:
    """The name of the function that `declarator` declares, if it is one."""
    name, is_function = innermost(declarator)
    if name is None or name.is_missing:
        return None
    return name if is_function or (path_of(name)[-1] or name).type == "operator_cast" else None
