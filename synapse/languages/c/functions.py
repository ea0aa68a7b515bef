"""Functions, and the declarations that may be prototypes."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import CALL, UNKNOWN, Call, Expr, Function, Positional
from synapse.facts.file import EdgeKind
from synapse.languages.c import vocabulary as c
from synapse.languages.c.names import Variable, path_of
from synapse.languages.c.types import Declarator, innermost
from synapse.languages.c.variables import Variables

_ENTRIES = frozenset({"main", "wmain", "WinMain", "wWinMain", "LLVMFuzzerTestOneInput"})
_SUITE_TEST = re.compile(r"(?:GTEST_|TYPED_)?TEST(?:_[FP])?")
_TEST = re.compile(r"(?:\w+_)?(?:TEST_CASE|SCENARIO|START_TEST)(?:_\w+)?")
_GOOGLE = re.compile(rb"g(?:test|mock)")
_WORD = re.compile(rb"\w+")
_TITLE = re.compile(r'"((?:[^"\\]|\\.)+)"')


class Functions(Variables):
    heads: dict[int, int]  # see `Repaired`
    namespaces: frozenset[str] = frozenset({"std"})  # the names that are known to be no classes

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
        if written and written.start_byte in self.heads:
            self._headed_by_macro(node, written.start_byte)
            return
        if name and self.plain[declarators[0].end_byte - 1] == ord("}"):
            self._define(node, declarators[0], name)  # an empty body, read as an initialiser
            return
        if name and self.members and self.text(node.child_by_field_name("default_value")) == "0":
            self._define(node, declarators[0], name)  # a pure virtual method has no other place
            return
        template, base = self.template, None
        words = self._specifiers(node, declarators[0] if declarators else None)
        if written and (not declarators or written.child_by_field_name("body")):
            template, base = None, self.type_of(written)
        for declarator in declarators:
            self.template = template
            if name := _name_in(declarator):
                self._prototype(node, declarator, words, base or self.type_of(written))
            elif self.members:
                self.field(declarator, base or self.type_of(written))
            else:
                self.global_variable(node, declarator, words, base)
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
            overridden = Positional(c.OVERRIDDEN, (signature, own), (self.receiver,))
            self.link(EdgeKind.OVERRIDES, overridden)
        if own in _ENTRIES and definition.qualified_name == own:
            definition.tags += ("entry",)
            self.declare(c.FILE + self.path, c.MAIN, UNKNOWN)
        elif not is_method and b"static" not in words:
            self.export(definition)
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
            if flags == c.DECLARED and not self.members and c.is_header(self.path):
                defined = Positional(c.VALUE, (self.path, self.namespace, name))
                self.link(EdgeKind.EXPORTS, defined, found.name.start_byte)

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

    def _locals(self, node: Node, written: Node | None, declarators: list[Node]) -> None:
        base = self.type_of(written)
        for declarator in declarators:
            found = self.declarator(declarator, base)
            found.value = found.value or node.child_by_field_name("value")
            if found.function is None:
                self.bind(found, base, self.initialise(found, written))
            elif (given := self.misread_arguments(found.function, node)) is not None:
                if written and not found.shape:
                    self.construct(base, given, (path_of(written)[-1] or written).start_byte)
                self.bind(found, base, UNKNOWN)
            else:
                self._prototype(node, declarator, [], base)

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
        # Outside GoogleTest, a plain `TEST` makes a method of its suite too.
        is_plain = macro.endswith("TEST") and macro != "TYPED_TEST" and _GOOGLE.search(self.source)
        if (suite and not is_plain) or macro == "TEST_CASE_METHOD":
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
