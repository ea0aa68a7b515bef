"""Python's modules, classes and functions."""

import posixpath
import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from synapse.facts.expressions import (
    CALL,
    OUTSIDE,
    SELF,
    STAR,
    UNKNOWN,
    Alias,
    Attr,
    Cast,
    Expr,
    Function,
    Local,
    Name,
    Of,
    Positional,
    Scope,
    Step,
    Tuple,
    Type,
    TypeOf,
    Var,
    either,
)
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.python.annotations import builtin
from synapse.languages.python.routes import Routes
from synapse.languages.python.rules import EXPORTED, FIELDS, FOLDERS, ITERATE, KEYS, PACKAGES
from synapse.languages.python.scopes import Frame
from synapse.languages.walker import Syntax, summary

_GETTERS = frozenset({"property", "cached_property", "classproperty", "abstractproperty"})
_ON_CLASS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_CONTEXT_MANAGERS = frozenset({"contextmanager", "asynccontextmanager"})
_COMMENT = re.compile(rb"[ \t]*#.*")
_ENUMERATION = re.compile(r"\b(?:Int|Str)?(?:Enum|Flag)\b")
_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$|(?:^|/)tests/")
_TYPE_VARIABLE = re.compile(r"\b_?(?:[A-Z]{1,2}\d?|T[A-Z_]\w*|\w*[a-z_]T)(?:_co|_contra)?\b")


class PythonWalker(Routes):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self._is_test_file = bool(_TEST_FILE.search(path))
        self._stubs: dict[str, list[Node]] = {}  # `@overload`s that await their implementation
        self._later: list[Callable[[], None]] | None = None
        self._inherits = False

    def walk(self, root: Node) -> None:
        self.outline[0].doc = self._docstring(root)
        if self.path.endswith("__main__.py"):
            self.outline[0].tags = ("entry",)
        self.children(root)
        self.use_shadowed_builtins(lambda name: bool(self.stars) or name in self.bound)
        self._declare_folders()
        self._export()

    def on_decorated_definition(self, node: Node) -> None:
        definition = node.child_by_field_name("definition")
        decorators = [c.named_child(0) for c in node.named_children if c.type == "decorator"]
        if definition and definition.type == "class_definition":
            self.on_class_definition(definition, node, decorators)
        elif definition:
            self.on_function_definition(definition, node, decorators)

    def on_class_definition(
        self, node: Node, whole: Node | None = None, decorators: Sequence[Node] = ()
    ) -> None:
        body = node.child_by_field_name("body")
        definition = self._define(node, "class", (whole or node).start_byte, decorators)
        outer = self.frame
        generics = self._type_parameters(node)
        bases, inherited = self._bases(node.child_by_field_name("superclasses"))
        own = Type(definition.id, definition.id, bases, generics or inherited)

        saved = self.own_instance, self.fields, self.field_types, self._inherits, self._later
        self.own_instance = Of(self.slot(own), tuple(map(Var, own.generics)))
        self.fields, self.field_types, self._inherits = {}, {}, bool(bases)
        frame = self.frame = Frame(self.frame and self.frame.closure(), own.scope)
        listed = self.text(node.child_by_field_name("superclasses"))
        frame.is_enumeration = bool(_ENUMERATION.search(listed))
        methods: list[Callable[[], None]] = []
        self._later = methods
        self.children(body)
        self.frame = outer
        self.close()
        self.supersede(definition.name, whole or node)
        self.bind(definition.name, own)
        around, self.members = (
            self.members,
            {
                name
                for name, held in frame.names.items()
                if type(held) is Local and type(self.slots[held.index]) in (Function, Type)
            },
        )
        for read in methods:
            read()
        self.members = around
        self._declare_fields(frame)
        if "TypedDict" in listed:
            self.declare(own.scope, KEYS, Positional(KEYS))
        if "NamedTuple" in listed:
            self.declare(own.scope, FIELDS, Tuple(tuple(frame.declared.values())))
        self.own_instance, self.fields, self.field_types, self._inherits, self._later = saved

    def on_function_definition(
        self, node: Node, whole: Node | None = None, decorators: Sequence[Node] = ()
    ) -> None:
        name, whole = self.text(node.child_by_field_name("name")), whole or node
        marks = {self._decorator_name(decorator) for decorator in decorators}
        if "overload" in marks and self._is_followed(whole, name):
            self._stubs.setdefault(self.prefix + name, []).append(whole)
            return
        stubs = self._stubs.pop(self.prefix + name, [])
        outer = self.frame
        is_method = bool(outer and outer.scope)
        kind = "method" if is_method else "function"
        definition = self._define(node, kind, (stubs[0] if stubs else whole).start_byte, decorators)
        if is_method and self._inherits:
            self.link(EdgeKind.OVERRIDES, Attr(self.own_instance, name))

        takes_class = "classmethod" in marks or "classproperty" in marks or name in _ON_CLASS
        receiver: Expr | None = None
        if is_method and "staticmethod" not in marks:
            instance = Var(SELF, self.own_instance)
            receiver = TypeOf(instance) if takes_class else instance
        overloads = [
            self._signature(s.named_children[-1], definition, marks, receiver) for s in stubs
        ]
        function, frame, inferred = self._signature(node, definition, marks, receiver)
        position = self.place, self.caller, self.prefix
        self.close()

        for decorator in decorators:
            self.decorator_routes(decorator, Scope("", definition.id))
        if not marks & {"setter", "deleter"} and name != "_":
            self.supersede(name, whole)
            for signature in [overload[0] for overload in overloads] or [function]:
                self.bind(name, signature)
                if outer and name == "__call__" and is_method:
                    self.declare(outer.scope, CALL, signature)

        def read() -> None:
            self._body(node, frame, position, inferred)

        if self._later is None:
            read()
        else:  # the body runs after the code around it, and sees names that are bound further down
            self._later.append(read)

    def _define(self, node: Node, kind: str, start: int, decorators: Sequence[Node]) -> Definition:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        text, doc = self.text(name), self._docstring(body)
        marks = {self._decorator_name(decorator) for decorator in decorators}
        tags = []
        if self._is_test_file and text.startswith("test") and kind != "class" and not self.caller:
            tags += ["test"] * ("fixture" not in marks)
        if (text == "main" and not self.place) or marks & {"command", "group"}:
            tags.append("entry")
        if "deprecated" in marks:
            tags.append("deprecated")
        definition = self.open(
            text,
            kind,
            (start, _end(node, self.source)),
            (name or node).start_byte,
            signature=self.header(node, body).partition(":  #")[0].rstrip(": \n\t"),
            doc=doc,
            tags=tags,
        )
        inner, self.caller = self.caller, self.outer_caller  # decorators run in the code around
        for decorator in decorators:
            self.visit(decorator)
        self.caller = inner
        return definition

    def _signature(
        self, node: Node, definition: Definition, marks: set[str], receiver: Expr | None
    ) -> tuple[Function, Frame, Local | None]:
        """The function, the frame of its parameters, and a slot for a result that is inferred."""
        outer, caller = self.frame, self.caller
        generics = self._type_parameters(node)
        frame = Frame(self.frame and self.frame.closure())
        if generics and self.frame:
            frame.names |= self.frame.names
        self.caller = self.outer_caller  # default values run in the code around
        params: list[Expr] = []
        optional, variadic = 0, False
        parameters = node.child_by_field_name("parameters")
        for parameter in parameters.named_children if parameters else ():
            declared: Expr = UNKNOWN
            usual: Expr = UNKNOWN
            target, default = parameter, None
            if (kind := parameter.type) in ("comment", "keyword_separator", "positional_separator"):
                continue
            if kind.endswith("_parameter"):
                target = parameter.named_child(0)
                declared = self.annotation(parameter.child_by_field_name("type"))
                if default := parameter.child_by_field_name("value"):
                    value = self.visit(default)
                    usual = value if default.type == "call" else UNKNOWN
            name = self.text(target)
            if name.startswith("*"):
                variadic = True
                held = ("dict", UNKNOWN, declared) if name.startswith("**") else ("tuple", declared)
                frame.names[name.lstrip("*")] = builtin(*held)
            elif receiver is not None and not frame.receiver:
                frame.receiver, frame.names[name] = name, self.slot(receiver)
            else:
                params.append(declared)
                optional += default is not None
                frame.names[name] = usual if declared is UNKNOWN else self.slot(declared)
                if declared is not UNKNOWN:
                    frame.declared[name] = declared
        annotated = node.child_by_field_name("return_type")
        inferred = None if annotated else self.reserve()
        returns = inferred or self.annotation(annotated)
        if marks & _CONTEXT_MANAGERS:
            returns = builtin("ContextManager", Step(returns, ITERATE))
        if annotated and not generics and (own := _TYPE_VARIABLE.findall(self.text(annotated))):
            generics = tuple(sorted(set(own) & set(_TYPE_VARIABLE.findall(self.text(parameters)))))
        self.frame, self.caller = outer, caller
        function = Function(
            definition.id,
            (*params, UNKNOWN) if variadic else tuple(params),
            returns,
            generics,
            optional,
            variadic,
            getter=bool(marks & _GETTERS),
            explicit_receiver=type(receiver) is Var,
        )
        return function, frame, inferred

    def _body(
        self, node: Node, frame: Frame, position: tuple[int, int, str], inferred: Local | None
    ) -> None:
        around = self.frame, self.returned, self.yielded, self._later, self.receiver
        outside = self.place, self.caller, self.prefix
        self.place, self.caller, self.prefix = position
        self.frame, self.returned, self.yielded = frame, [], []
        nested: list[Callable[[], None]] = []
        self._later = nested
        self.receiver = frame.names.get(frame.receiver, self.receiver)
        self.children(node.child_by_field_name("body"))
        if inferred and self.yielded:
            self.fill(inferred, builtin("Iterator", either(*self.yielded)))
        elif inferred:
            self.fill(inferred, either(*self.returned))
        for read in nested:
            read()
        self.frame, self.returned, self.yielded, self._later, self.receiver = around
        self.place, self.caller, self.prefix = outside

    def _type_parameters(self, node: Node) -> tuple[str, ...]:
        """Open a frame with the `[T: Bound]` of a definition, if it has any."""
        parameters = node.child_by_field_name("type_parameters")
        if parameters is None:
            return ()
        frame = self.frame = Frame(self.frame)
        for parameter in parameters.named_children:
            parts = parameter.named_child(0).named_children if parameter.named_child_count else []
            name = self.text(parameter).partition(":")[0].strip("* ")
            bound = self.annotation(parts[-1]) if len(parts) == 2 else UNKNOWN
            frame.names[name] = Alias(Var(name, bound))
        return tuple(frame.names)

    def _bases(self, arguments: Node | None) -> tuple[tuple[Expr, ...], tuple[str, ...]]:
        """The bases of a class, and the type variables that they make its parameters."""
        bases: list[Expr] = []
        generics: list[str] = []
        for node in arguments.named_children if arguments else ():
            if node.type not in ("identifier", "attribute", "subscript"):
                self.visit(node)
                bases += [OUTSIDE] * (node.type == "call")
                continue
            named = node.child(0) if node.type == "subscript" else node
            variables = [self.text(part) for part in node.named_children[1:]] * (named is not node)
            if self.last_name(named) in ("Generic", "Protocol"):
                generics = variables + generics
            elif self.text(node) != "object":
                generics += _TYPE_VARIABLE.findall(" ".join(variables))
                base = self.annotation(node) if variables else Of(self.dotted(node))
                self.link(EdgeKind.EXTENDS, self.dotted(named), _name_start(named))
                bases.append(base)
        return tuple(bases), tuple(dict.fromkeys(generics))

    def _declare_fields(self, body: Frame) -> None:
        """What methods assign to `self`, unless the class body annotates the name."""
        for name, values in self.fields.items():
            if body.declared.get(name, UNKNOWN) is UNKNOWN:
                value, declared = either(*values), self.field_types.get(name)
                self.declare(body.scope, name, Cast(declared, value) if declared else value)

    def _declare_folders(self) -> None:
        folder, file = posixpath.split(self.path)
        if file.startswith("__init__.") and folder:
            home, package = posixpath.split(folder)
            self.declare(PACKAGES + package, home, OUTSIDE)
        while folder.strip("/"):
            self.declare(FOLDERS + folder, "exists", OUTSIDE)
            folder = posixpath.dirname(folder)

    def _export(self) -> None:
        """`__all__`, else the public definitions and what is imported in order to be passed on."""
        top = [definition for definition in self.outline if definition.parent == 0]
        public = [d.name for d in top if d.kind != "route"] + self.reexports
        names = self.exported or [name for name in public if not name.startswith("_")]
        own = {d.name: d.id for d in top}
        for name in dict.fromkeys(names):
            plain = name in own and name not in self.imported
            self.link(EdgeKind.EXPORTS, Scope("", own[name]) if plain else Name(self.path, name))
        if self.exported and not self.exports_computed:
            self.declare(self.path, EXPORTED, Positional(EXPORTED, tuple(self.exported)))
        for module in reversed(self.stars):  # a later import overwrites an earlier one
            self.declare(self.path, STAR, Positional(EXPORTED, (), (module,)))
        exported = set(names)
        for definition in top:
            if definition.name in exported:
                definition.tags += ("exported",)

    def _is_followed(self, stub: Node, name: str) -> bool:
        """Whether another definition of the name comes next. The last stub of a `.pyi` has none."""
        after = stub.next_named_sibling
        while after and after.type == "comment":
            after = after.next_named_sibling
        if after is None:  # under `if TYPE_CHECKING:`, the implementation follows the block
            guard = stub.parent and stub.parent.parent
            return bool(guard and guard.type == "if_statement")
        function = after.child_by_field_name("definition") or after
        return self.text(function.child_by_field_name("name")) == name

    def _decorator_name(self, decorator: Node) -> str:
        return self.last_name(decorator.child(0) if decorator.type == "call" else decorator)

    def _docstring(self, body: Node | None) -> str:
        first = body.named_child(0) if body and body.named_child_count else None
        while first and first.type == "comment":
            first = first.next_named_sibling
        if first and first.type == "expression_statement" and first.child(0).type == "string":
            string = first.child(0)
            start = string.child(0).end_byte
            end = string.child(string.child_count - 1).start_byte
            return summary(self.between(start, min(end, start + 600)))
        return ""


def _end(node: Node, source: bytes) -> int:
    """The end of a definition's last line of code. The grammar gives it later comments too."""
    while node.type != "expression_statement" and node.type != "return_statement":
        if not (count := node.child_count):
            break
        node = node.child(count - 1)
        while node.is_extra and (previous := node.prev_sibling):
            node = previous
    comment = _COMMENT.match(source, node.end_byte)
    return comment.end() if comment else node.end_byte


def _name_start(dotted: Node) -> int:
    return (dotted.child_by_field_name("attribute") or dotted).start_byte
