"""Go's types and signatures. The value of a type's node is an instance of the type."""

import re
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Alias,
    Attr,
    Expr,
    Function,
    Local,
    Name,
    Of,
    Positional,
    Tuple,
    Type,
    Var,
)
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.go import vocabulary as go
from synapse.languages.go.scopes import Scopes, parts
from synapse.languages.walker import Syntax, summary

_SYNONYMS = {"byte": "uint8", "rune": "int32", "any": "interface{}"}
_QUALIFIER = re.compile(r"\w\w*\.(?=\w)|\s+|/\*.*?\*/")
_WORD = re.compile(r"\w+")
_DIRECTIVE = re.compile(r"^(?:go:[a-z].*|nolint.*|export \w+)$\n?", re.MULTILINE)


class Parameter(NamedTuple):
    """A parameter or a result. The `type` of a variadic one is that of each argument."""

    name: str
    type: Expr
    node: Node
    variadic: bool


class Types(Scopes):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self._unnamed: dict[int, int] = {}  # how many such types each definition has so far
        self._imports_linked: set[Local] = set()

    def begin(
        self, name: Node, kind: str, whole: Node, signature: str, owner: str = ""
    ) -> Definition:
        """Open a definition. `owner` is the receiver of a method."""
        text, start = self.text(name), whole.start_byte
        doc = self.comment_above(start)
        tags = ["exported"] if text[:1].isupper() and not self.depth else []
        if doc:
            tags += ["deprecated"] * (doc.startswith("Deprecated:") or "\nDeprecated:" in doc)
            doc = summary(_DIRECTIVE.sub("", doc))
        return self.open(
            text,
            kind,
            (start, whole.end_byte),
            name.start_byte,
            signature=signature,
            doc=doc,
            tags=tags,
            qualifier=owner,
            scoping=kind != "variable",
        )

    def on_type_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        if name in self.reserved and name not in self.names:
            return OUTSIDE
        return self.named_type(node)

    def on_qualified_type(self, node: Node) -> Expr:
        return self.named_type(node)

    on_generic_type = on_qualified_type

    def on_pointer_type(self, node: Node) -> Expr:
        inner = parts(node)
        return self.visit(inner[0]) if inner else UNKNOWN

    on_parenthesized_type = on_negated_type = on_pointer_type

    def on_type_elem(self, node: Node) -> Expr:
        terms = [self.visit(term) for term in parts(node)]
        return terms[0] if len(terms) == 1 else OUTSIDE

    on_type_constraint = on_type_elem

    def on_slice_type(self, node: Node) -> Expr:
        return Tuple((OUTSIDE, self.visit(node.child_by_field_name("element"))))

    on_implicit_length_array_type = on_slice_type

    def on_array_type(self, node: Node) -> Expr:
        self.visit(node.child_by_field_name("length"))
        return self.on_slice_type(node)

    def on_map_type(self, node: Node) -> Expr:
        field = node.child_by_field_name
        return Tuple((self.visit(field("key")), self.visit(field("value"))))

    def on_channel_type(self, node: Node) -> Expr:
        element = self.visit(node.child_by_field_name("value"))
        return Tuple((self.slot(element),) * 2 if type(element) is Tuple else (element, element))

    def on_function_type(self, node: Node) -> Expr:
        return function(*self.signature(node))

    def on_struct_type(self, node: Node) -> Expr:
        scope = self._unnamed_scope()
        return Of(Type(scope, "", self.fields(node, scope)))

    def on_interface_type(self, node: Node) -> Expr:
        if not node.named_child_count:
            return OUTSIDE
        scope = self._unnamed_scope()
        return Of(Type(scope, "", self.requirements(node, scope)[0]))

    def named_type(self, node: Node, *, referenced: bool = True) -> Expr:
        """`T`, `pkg.T` or `T[A]`. Unless `referenced`, the caller says how the name is used."""
        args: tuple[Expr, ...] = ()
        if node.type == "generic_type":
            args = tuple([self.visit(each) for each in parts(node.named_children[-1])])
            node = node.named_children[0]
        if node.type == "qualified_type":
            qualifier, *_, node = node.named_children
            package = self.text(qualifier)
            named: Expr = Attr(
                self.imports.get(package) or Attr(self.own, package), self.text(node)
            )
            local = self.qualified(named)
        elif variable := self.names.get(name := self.text(node)):
            if type(named := variable.type) is not Name:
                return named.value if type(named) is Alias else named
            local = self.slot(named)
        elif name in self.reserved:
            return OUTSIDE
        else:
            named, local = Attr(self.own, name), self.global_name(name)
        if referenced:
            self.reference(local, node.start_byte)
        return Of(named, args)

    def qualified(self, name: Expr) -> Local:
        """The slot of a name from an imported package."""
        local = self.slot(name)
        # The package under test lies in the same folder, where a use implies no import.
        if self.is_external_test and local not in self._imports_linked:
            self._imports_linked.add(local)
            self.link(EdgeKind.IMPORTS, local)
        return local

    def signature(self, node: Node) -> tuple[list[Parameter], list[Parameter]]:
        """The parameters and the results of anything that has them."""
        parameters = self._parameters(node.child_by_field_name("parameters"))
        result = node.child_by_field_name("result")
        if result is None or result.type == "parameter_list":
            return parameters, self._parameters(result)
        return parameters, [Parameter("", self.visit(result), result, False)]

    def method(
        self, name: str, symbol: str, params: list[Parameter], results: list[Parameter]
    ) -> Positional:
        """A method, with what it takes to hold it against an interface."""
        key = f"{name}/{len(params)}/{len(results)}"
        if not name[:1].isupper():
            key += f"/{self.package}"
        spellings = ["..." * p.variadic + self._spelling(p.node) for p in params + results]
        spellings = [go.ANY_TYPE if go.ANY_TYPE in each else each for each in spellings]
        return Positional(go.METHOD, (key, *spellings), (function(params, results, symbol),))

    def type_parameters(self, node: Node | None, *, by_position: bool) -> list[Var]:
        """Bind the names of `[T Bound]`, in a block that the caller has entered."""
        groups = [(group, group.children_by_field_name("name")) for group in parts(node)]
        names = [self.text(name) for _, named in groups for name in named]
        labels = {name: str(place) if by_position else name for place, name in enumerate(names)}
        for name in names:
            self.bind_type(name, Alias(Var(labels[name])))
        variables: list[Var] = []
        for group, named in reversed(groups):  # as in `[S ~[]E, E Bound]`
            bound = self.visit(group.child_by_field_name("type"))
            for name in map(self.text, reversed(named)):
                variables.append(Var(labels[name], bound))
                self.bind_type(name, Alias(variables[-1]))
        return variables[::-1]

    def fields(self, node: Node, scope: str) -> tuple[Expr, ...]:
        """Declare the fields of a struct. Gives the embedded ones."""
        embedded = []
        for field in parts(node.named_children[-1]) if node.named_child_count else ():
            declared = field.child_by_field_name("type")
            if names := field.children_by_field_name("name"):
                value = self.visit(declared)
                for name in names:
                    self.declare(scope, self.text(name), value)
            elif declared:
                embedded.append(self._embed(declared))
                self.declare(scope, self.text(type_name(declared)), embedded[-1])
        return tuple(embedded)

    def requirements(
        self, node: Node, scope: str, *, named: bool = False
    ) -> tuple[tuple[Expr, ...], list[str]]:
        """Declare the methods of an interface. Gives what it embeds, and their keys."""
        embedded, keys = [], []
        for element in parts(node):
            if element.type == "method_elem":
                name = element.named_children[0]
                symbol = self.begin(name, "method", element, self.text(element)).id if named else ""
                method = self.method(self.text(name), symbol, *self.signature(element))
                self.declare(scope, self.text(name), method)
                keys.append(method.words[0])
                if named:
                    self.close()
            elif self.text(element) != "any":
                embedded.append(self._embed(element))
        return tuple(embedded), keys

    def _embed(self, node: Node) -> Expr:
        value = self.visit(node)
        if value is OUTSIDE and self.text(node) == "error":
            return Of(Name(go.LIBRARY_SCOPE, "error_"))
        return value

    def _parameters(self, node: Node | None) -> list[Parameter]:
        found = []
        for group in node.named_children if node else ():
            if group.is_extra or not group.named_child_count:
                continue
            *names, declared = group.named_children
            value, variadic = self.visit(declared), group.type != "parameter_declaration"
            for name in [self.text(name) for name in names if not name.is_extra] or [""]:
                found.append(Parameter(name, value, declared, variadic))
        return found

    def _spelling(self, node: Node) -> str:
        """A type without its packages, the names of its parameters, or its spacing."""
        text = self.text(node)
        if text.isidentifier():
            return self._word(text)
        kind, inner = node.type, parts(node)
        if kind.endswith("parameter_declaration") and inner:
            one = "..." * kind.startswith("variadic") + self._spelling(inner[-1])
            return ",".join([one] * max(len(inner) - 1, 1))
        if kind == "parameter_list":
            return ",".join(map(self._spelling, inner))
        if "func" in text and inner:
            return f"{kind}({';'.join(map(self._spelling, inner))})"
        return _QUALIFIER.sub("", _WORD.sub(lambda match: self._word(match[0]), text))

    def _word(self, word: str) -> str:
        variable = self.names.get(word)
        if variable and type(variable.type) is Alias:
            return go.ANY_TYPE
        return _SYNONYMS.get(word, word)

    def _unnamed_scope(self) -> str:
        count = self._unnamed[self.place] = self._unnamed.get(self.place, 0) + 1
        return f"{self.outline[self.place].id}#{count}"


def function(
    params: list[Parameter],
    results: list[Parameter],
    symbol: str = "",
    generics: tuple[str, ...] = (),
) -> Function:
    returns = Tuple(tuple([r.type for r in results])) if len(results) > 1 else UNKNOWN
    return Function(
        symbol,
        tuple([parameter.type for parameter in params]),
        results[0].type if len(results) == 1 else returns,
        generics,
        variadic=bool(params) and params[-1].variadic,
    )


def type_name(node: Node) -> Node:
    """The `T` of `*pkg.T[A]`."""
    while inner := parts(node):
        node = inner[-1] if node.type == "qualified_type" else inner[0]
    return node
