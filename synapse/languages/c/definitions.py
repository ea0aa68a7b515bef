"""Files, namespaces, classes, enums and type aliases."""

import posixpath
import re

from tree_sitter import Node

from synapse.facts.expressions import OUTER, UNKNOWN, Alias, Expr, Name, Of, Positional, Scope, Type
from synapse.facts.file import PRELUDE, EdgeKind
from synapse.languages.c import vocabulary as c
from synapse.languages.c.functions import Functions
from synapse.languages.c.names import path_of
from synapse.languages.c.types import RECORDS, innermost, instance

_KINDS = {"class_specifier": "class", "enum_specifier": "enum"}
_ENDS = re.compile(rb"\s*;")
_BASES = frozenset({"type_identifier", "qualified_identifier", "template_type"})


class CWalker(Functions):
    def walk(self, root: Node) -> None:
        if not self.path.startswith(PRELUDE):
            self.declare(c.BASENAME + posixpath.basename(self.path), self.path, UNKNOWN)
        self.on_declaration_list(root)
        self.catch_up(len(self.source) + 1)

    def on_declaration_list(self, node: Node) -> None:
        for child in node.named_children:
            self.catch_up(self.lead_in(child.start_byte))
            self.visit(child)

    def on_namespace_definition(self, node: Node) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        around, internal = self.namespace, self.internal
        parts = [part.split()[-1] for part in self.text(name).split("::") if part.strip()]
        for part in parts:
            self.namespace += f"::{part}"
            self._note(c.OPENS, self.namespace)
        self.namespaces |= set(parts)
        if name and parts:
            if node.children[0].type == "inline":
                self._note(c.USES, around, self.namespace)
            head = name.start_byte, name.end_byte
            self.begin(
                parts[-1], "namespace", node.byte_range, *head, qualifier=".".join(parts[:-1])
            )
        self.internal |= not parts
        self.visit(body)
        if name and parts:
            self.end()
        self.namespace, self.internal = around, internal

    def on_namespace_alias_definition(self, node: Node) -> None:
        name, target = node.named_children[0], node.named_children[-1]
        self.namespaces |= {self.text(name)}
        self._note(c.RENAMES, self.namespace, "".join(self.text(target).split()), self.text(name))

    def on_using_declaration(self, node: Node) -> None:
        if not node.named_child_count:
            return
        target = node.named_children[-1]
        name = self.spelled(path_of(target)[-1] or target)
        if any(child.type in ("namespace", "enum") for child in node.children):
            self.namespaces |= {name}
            if self.caller:
                self.places += (self.named(target, c.TYPE)[0],)
            else:
                self._note(c.USES, self.namespace, "".join(self.text(target).split()))
        elif self.caller and not self.members:
            self.bind_type(name, self.named(target, c.VALUE)[0])
        else:
            self.publish(name, c.USING, self.named(target, c.VALUE)[0], members=self.members)

    def on_template_declaration(self, node: Node) -> None:
        saved = self.enter()
        start = self.template[0] if self.template else node.start_byte
        generics = self.type_parameters(node.child_by_field_name("parameters"))
        for child in node.named_children[1:]:
            self.template = None if child.type == "requires_clause" else (start, generics)
            self.visit(child)
        self.template = None
        self.leave(saved)

    def on_template_instantiation(self, node: Node) -> None:
        """It declares nothing new."""

    def on_friend_declaration(self, node: Node) -> None:
        members, self.members = self.members, ""
        for child in node.named_children:
            if child.type == "function_definition":
                self.visit(child)
        self.members, self.template = members, None

    def on_concept_definition(self, node: Node) -> None:
        self._alias(node, node.child_by_field_name("name"), node.named_children[-1], None)

    def on_alias_declaration(self, node: Node) -> None:
        self._alias(node, node.child_by_field_name("name"), node.child_by_field_name("type"), None)

    def on_type_definition(self, node: Node) -> None:
        written = node.child_by_field_name("type")
        declarators = node.children_by_field_name("declarator")
        base = None
        if written and written.type in RECORDS and written.child_by_field_name("body"):
            plain = [each for each in declarators if not each.type.endswith("_declarator")]
            if plain and not written.child_by_field_name("name"):
                declarators.remove(plain[0])
                base = self._record(written, plain[0], node)
            else:
                base = self.type_of(written)
        for declarator in declarators:
            self._alias(node, innermost(declarator)[0], written, declarator, base)

    def on_struct_specifier(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        if node.child_by_field_name("body"):
            return self._record(node, name, node)
        self.template = None
        if name is None:
            return UNKNOWN
        if name.type == "type_identifier" and _ENDS.match(self.plain, name.end_byte):
            self.publish(self.text(name), c.RECORD, UNKNOWN, flags=c.DECLARED, members=self.members)
            return UNKNOWN
        return instance(*self.named(name, c.TAG))

    on_class_specifier = on_union_specifier = on_enum_specifier = on_struct_specifier

    def _record(self, node: Node, name: Node | None, whole: Node) -> Expr:
        span, generics = self.take_template(whole)
        body = node.child_by_field_name("body") or node
        if name is None:
            return self._anonymous(node, body)
        *scopes, last = path_of(name)
        last = last or name
        qualifiers = [self.spelled(scope) for scope in scopes if scope]
        definition = self.begin(
            self.spelled(last),
            _KINDS.get(node.type, "struct"),
            span,
            last.start_byte,
            body.start_byte,
            qualifier=".".join(qualifiers),
        )
        scope = c.MEMBERS + definition.id
        itself = Name(scope, c.ITSELF)
        owner = (qualifiers[-1], self.along(scopes, c.TYPE)[0]) if qualifiers else None
        kind = c.SPECIALISATION if last.type == "template_type" else c.RECORD
        self._publish_type(definition.name, kind, itself, definition.id, owner)
        saved, members = self.enter(), self.members
        self.places = (owner[1], *self.places) if owner else self.places
        around = self.places[0] if self.places else Scope(c.NAMESPACE + self.namespace)
        self.declare(scope, OUTER, around)
        self.declare(scope, c.ITSELF, Type(scope, definition.id, self._bases(node), generics))
        if node.type == "enum_specifier":
            is_scoped = any(child.type in ("class", "struct") for child in node.children)
            self._enumerators(body, Of(itself), definition.id, scope, is_scoped)
        else:
            self.places, self.receiver, self.members = (itself, *self.places), itself, scope
            self.variables = {}
            self.on_declaration_list(body)
        self.end()
        self.leave(saved)
        self.members = members
        return Of(itself)

    def _anonymous(self, node: Node, body: Node) -> Expr:
        """Its members count as those of the class around it, or of a class with no symbol."""
        if node.type == "enum_specifier":
            self._enumerators(body, c.primitive("int"), "", "", False)
            return c.primitive("int")
        members = self.members
        self.members = members or f"{c.MEMBERS}{self.outline[self.place].id}:anonymous"
        self.on_declaration_list(body)
        scope, self.members = self.members, members
        return Of(Type(scope))

    def _bases(self, node: Node) -> tuple[Expr, ...]:
        bases = []
        for clause in node.named_children:
            for base in clause.named_children if clause.type == "base_class_clause" else ():
                if base.type in _BASES:
                    bases.append(instance(*self.named(base, c.TYPE, refer=False)))
                    at = (path_of(base)[-1] or base).start_byte
                    self.link(EdgeKind.EXTENDS, bases[-1], at)
        return tuple(bases)

    def _enumerators(self, body: Node, value: Expr, enum: str, scope: str, is_scoped: bool) -> None:
        """An enumerator is no symbol: a use of one refers to its enum."""
        for node in body.named_children:
            name = self.text(node.child_by_field_name("name"))
            self.visit(node.child_by_field_name("value"))
            if name and scope:
                self.publish(name, c.VARIABLE, value, symbol=enum, members=scope)
            if name and not is_scoped:
                self.publish(name, c.VARIABLE, value, symbol=enum, members=self.members)

    def _alias(
        self,
        node: Node,
        name: Node | None,
        written: Node | None,
        declarator: Node | None,
        base: Expr | None = None,
    ) -> None:
        span, generics = self.take_template(node)
        if name is None or name.is_missing:
            return
        if declarator and (base or len(node.children_by_field_name("declarator")) > 1):
            span = declarator.byte_range
        definition = self.begin(self.text(name), "type", span, name.start_byte, span[1])
        found = self.declarator(declarator, base or self.type_of(written))
        if found.function:
            self.parameters(found.function, bind=False)
        if base:
            self.link(EdgeKind.REFERENCES, base)
        self.end()
        value = Alias(UNKNOWN if found.function else found.type, definition.id, generics)
        self._publish_type(definition.name, c.TYPEDEF, value, definition.id, None)

    def _publish_type(
        self, name: str, kind: str, value: Expr, symbol: str, owner: tuple[str, Expr] | None
    ) -> None:
        if self.caller and not self.members:
            self.bind_type(name, value)
            return
        members = "" if owner else self.members
        self.publish(name, kind, value, symbol=symbol, members=members, owner=owner)
        if members and kind == c.RECORD and self.path.endswith(".c"):  # C does not nest tags
            self.publish(name, kind, value, symbol=symbol)

    def _note(self, what: str, *words: str) -> None:
        self.declare(c.FILE + self.path, what, Positional("", words))
