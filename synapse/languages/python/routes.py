"""The HTTP routes of Flask, FastAPI and Django."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr
from synapse.facts.file import EdgeKind
from synapse.languages.python.statements import Statements

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "websocket"})
_WITH_METHODS = frozenset({"route", "api_route"})
_ADDERS = frozenset({"add_url_rule", "add_api_route"})
_DJANGO = frozenset({"django.urls.path", "django.urls.re_path", "django.conf.urls.url"})
_NO_ROUTERS = frozenset({"unittest", "mock", "responses", "respx", "requests", "httpx"})


class Routes(Statements):
    def decorator_routes(self, decorator: Node, handler: Expr) -> None:
        """`@app.get("/items")`, or `@app.route("/items", methods=[...])`."""
        if decorator.type != "call" or decorator.child(0).type != "attribute":
            return
        owner, _, method = self.text(decorator.child(0)).rpartition(".")
        if self.imported.get(owner, owner).partition(".")[0] in _NO_ROUTERS:
            return
        if method in _VERBS or method in _WITH_METHODS:
            args, keywords = self._parts(decorator)
            path = self._literal(args[0] if args else keywords.get("path") or keywords.get("rule"))
            if path is not None and path[:1] in ("", "/"):
                verbs = [method] if method in _VERBS else self._methods(keywords)
                self._routes(verbs, path, decorator, handler)

    def called(self, name: str, call: Node) -> None:
        if name in _ADDERS:
            args, keywords = self._parts(call)
            named = keywords.get("view_func") or keywords.get("endpoint")
            view = args[-1] if len(args) > 1 and "view_func" not in keywords else named
            verbs = self._methods(keywords)
        elif self._is_django(call.child(0)):
            args, keywords = self._parts(call)
            view, verbs = args[1] if len(args) > 1 else keywords.get("view"), ["any"]
        else:
            return
        path = self._literal(args[0] if args else None)
        if path is not None and view and (handler := self._handler(view)) is not UNKNOWN:
            self._routes(verbs, path, call, handler)

    def _is_django(self, function: Node) -> bool:
        first, dot, rest = self.text(function).partition(".")
        return self.imported.get(first, "") + dot + rest in _DJANGO

    def _routes(self, verbs: list[str], path: str, node: Node, handler: Expr) -> None:
        for verb in verbs:
            name, signature = f"{verb.upper()} {path or '/'}", self.header(node)
            span = node.byte_range
            self.open(
                name, "route", span, span[0], signature=signature, tags=["entry"], member=False
            )
            self.link(EdgeKind.ROUTES_TO, handler)
            self.close()

    def _handler(self, view: Node) -> Expr:
        """A function, the class of `View.as_view()`, or either inside `login_required(...)`."""
        if view.type != "call":
            return self.dotted(view)
        function = view.child(0)
        if self.last_name(function) == "as_view":
            return self.dotted(function.child(0) if function.child_count else None)
        args, _ = self._parts(view)
        return self._handler(args[0]) if args and self.last_name(function) != "include" else UNKNOWN

    def _methods(self, keywords: dict[str, Node]) -> list[str]:
        if "methods" not in keywords:
            return ["get"]
        verbs = (self._literal(item) for item in keywords["methods"].named_children)
        return [verb for verb in verbs if verb] or ["any"]

    def _parts(self, call: Node) -> tuple[list[Node], dict[str, Node]]:
        args, keywords = [], {}
        for part in call.named_children[-1].named_children:
            if part.type == "keyword_argument":
                keywords[self.text(part.child(0))] = part.named_children[-1]
            elif not part.is_extra:
                args.append(part)
        return args, keywords

    def _literal(self, node: Node | None) -> str | None:
        if node is None or node.type != "string":
            return None
        return self.between(node.child(0).end_byte, node.child(node.child_count - 1).start_byte)
