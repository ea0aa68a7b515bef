"""The shapes that the HTTP pass needs, from the same constructs as the facts."""

from collections.abc import Iterable

from tree_sitter import Node

from synapse.languages.declarative.captures import Construct, enclosing
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.http import shapes as s
from synapse.languages.http.places import ancestors

_FUNCTIONS = "definition.function", "value.lambda"


class QueryHttp(s.HttpSyntax):
    """A language adds its texts and collections in `literal`, and sets `language`."""

    walker: QueryWalker

    def literal(self, node: Node) -> s.Shape | None:
        """The shape of a string, a concatenation, a list or a mapping."""
        return None

    def imports(self) -> Iterable[s.Import]:
        return [s.Import(name, ".".join(parts)) for name, parts in self.walker.imported.items()]

    def route_doc(self, start: int) -> str:
        return self.walker.comment_above(start)

    def shape(self, node: Node) -> s.Shape | None:
        if literal := self.literal(node):
            return literal
        construct = self.walker.constructs.get(node.id)
        if construct is None:
            return self._word(node)
        if node.has_error:
            return None
        name, value = construct.one("name"), construct.one("value")
        match construct.kind:
            case "value.name":
                return s.Word(self.walker.text(name or node))
            case "value.self":
                return s.Own()
            case "value.member" if name and (receiver := construct.one("receiver")):
                return s.Member(receiver, name)
            case "value.call" | "value.new":
                return self._invocation(construct)
            case "value.same" | "value.argument" if node.named_children:
                return s.Same(value or node.named_children[-1])
            case "value.return" if node.named_children:
                return s.Returned(value or node.named_children[-1])
            case kind if kind in _FUNCTIONS:
                return s.Function(construct.one("result"), value)
        binding = self._binding(construct)
        return s.Bindings([binding]) if binding else None

    def _word(self, node: Node) -> s.Shape | None:
        """A name that the construct around it has taken, as a call does that of its function."""
        is_name = node.id in self.walker.read and node.child_count == 0
        name = self.walker.text(node) if is_name else ""
        return s.Word(name) if name.isidentifier() else None

    def _invocation(self, call: Construct) -> s.Shape | None:
        name, receiver = call.one("name"), call.one("receiver")
        callee = s.Member(receiver, name) if receiver and name else name
        callee = callee or call.one("callee") or call.one("type")
        arguments, keywords = [], {}
        for node in *call.all("argument"), *call.all("trailing"):
            wrapper = self.walker.construct(node, "value.argument")
            inner = (wrapper.one("value") or node.named_children[-1]) if wrapper else node
            if wrapper and wrapper.has("label"):
                keywords[self.walker.word(wrapper, "label")] = inner
            else:
                arguments.append(inner)
        return s.Invocation(callee, arguments, keywords) if callee else None

    def _binding(self, construct: Construct) -> s.Binding | None:
        walker, name = self.walker, construct.one("name") or construct.one("target")
        if name is None or not construct.kind.startswith(("bind.", "definition.")):
            return None
        above = (each for each in ancestors(construct.node) if walker.construct(each, *_FUNCTIONS))
        function, declared = next(above, None), construct.one("type")
        value = construct.one("value") or construct.one("default")
        if construct.kind == "bind.parameter":
            earlier = construct.node.parent.named_children if construct.node.parent else []
            position = [each for each in earlier if not each.is_extra].index(construct.node)
            return s.Binding(name, "parameter", function, value, declared, position)
        if (member := walker.construct(name, "value.member")) and (field := member.one("name")):
            return s.Binding(field, "field", value=value)
        if construct.kind == "bind.assignment" and not walker.dialect.assignment_declares:
            return s.Binding(name, "assignment", value=value)
        if value is None and declared is None:
            return None
        around = enclosing(walker.constructs, construct.node)
        if function is None and around is not None and around.kind.startswith("definition."):
            return s.Binding(name, "field", value=value, type=declared)
        return s.Binding(name, "variable", function, value, declared, each=construct.has("each"))
