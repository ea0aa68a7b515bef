"""Scala's packages and imports, and the definitions that add to other types."""

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import OUTER, UNKNOWN, Expr, Function, Of, Special, Type
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.declarative.scopes import Routine
from synapse.languages.jvm import definitions
from synapse.languages.jvm.forms import EXTENSION
from synapse.languages.nodes import has_token, parts
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.forms import InNamespace
from synapse.languages.scala.walker import ScalaWalker

_NO_PACKAGE = "-"


def read_package(walker: ScalaWalker, construct: Construct) -> None:
    """A package lies inside that which is open, and sees it. With a body, it ends there."""
    around = walker.package, walker.packages, walker.context, walker.holder
    name = ".".join(filter(None, (walker.package, *walker.split(walker.word(construct)))))
    walker.enter_package(name, walker.package)
    walker.packages = name, *walker.packages
    if construct.has("body"):
        walker.visit(construct.one("body"))
        walker.package, walker.packages, walker.context, walker.holder = around


def read_import(walker: ScalaWalker, construct: Construct) -> None:
    """An import holds from where it stands, and its path may start from any name in sight."""
    outer, path = walker.context, list[str]()
    walker.context = walker.unique_scope()
    walker.declare(walker.context, OUTER, Special(InNamespace(outer, _NO_PACKAGE)))
    children = construct.node.children
    for node, following in zip(children, [*children[1:], None], strict=True):
        walker.take(node)
        if node.type == ",":
            path = []
        elif following and following.type == ".":
            path += [] if walker.text(node) == "_root_" else [walker.take(node)]
        elif node.is_named and not node.is_extra:
            for selector in parts(node) if node.type == "namespace_selectors" else [node]:
                _select(walker, path, selector, outer)


def read_type(walker: ScalaWalker, construct: Construct) -> Expr:
    """The members of an implicit class extend the type of its parameter."""
    instance = definitions.read_type(walker, construct)
    if construct.has("implicit") and type(instance) is Of and type(own := instance.type) is Type:
        held = walker.members(own)
        made = next((each for key, each in held if key == v.CONSTRUCTOR), None)
        for key, each in held:
            if type(made) is Function and made.params and type(each) is Function and each.symbol:
                added = replace(
                    each,
                    params=(made.params[0], *each.params),
                    names=("", *each.names),
                    generics=each.generics + own.generics,
                    getter=False,
                )
                walker.hold(EXTENSION + key, added)
    return instance


def read_extension(walker: ScalaWalker, construct: Construct) -> None:
    """Each function in it gets the receiver, and the type parameters."""
    lists = [each for each in parts(construct.node) if each.type == "parameters"]
    receiver = next(
        (p for each in lists if not has_token(each, "using") for p in parts(each)), None
    )
    for node in parts(construct.node):
        function = walker.construct(node, "definition.function")
        if function and receiver and (declared := receiver.child_by_field_name("type")):
            function.parts["owner"] = [declared]
            function.parts["receiver"] = parts(receiver)[-2:-1]
            function.parts["generic"] = [*construct.all("generic"), *function.all("generic")]
    for node in lists:
        walker.take(node)


def read_given(walker: ScalaWalker, construct: Construct) -> None:
    """A value of its type. With members of its own, it is an instance of a class without a name."""
    name, body = walker.word(construct), construct.one("value")
    prefix = walker.prefix
    walker.prefix += f"{name or 'given'}."
    if body and body.type in ("with_template_body", "template_body"):
        bases = {"base": list(construct.all("result")), "generic": list(construct.all("generic"))}
        value = definitions.read_type(walker, Construct("definition.class", construct.node, bases))
    else:
        with walker.running(Routine()):
            value = walker.declared_type(construct, "result")
            walker.children(construct.node)
    walker.prefix = prefix
    if name:
        definitions.declare_value(walker, name, UNKNOWN, value)


def read_case(walker: ScalaWalker, construct: Construct) -> None:
    """A case of an enumeration that takes no parameters."""
    walker.hold(v.FIELD + walker.word(construct), walker.this)


def _select(walker: ScalaWalker, path: list[str], selector: Node, outer: str) -> None:
    if selector.type == "namespace_wildcard":
        packages = [".".join([*each, *path]) for each in [*([p] for p in walker.packages), []]]
        walker.import_all(path, outer, *packages)
    else:
        name = selector.child_by_field_name("name") or selector
        alias = walker.take(selector.child_by_field_name("alias") or name)
        walker.import_name([*path, walker.take(name)], alias, outer, name.start_byte)


READERS: dict[str, Handler] = {
    "scope.package": read_package,
    "scope.extension": read_extension,
    "import.name": read_import,
    "definition.class": read_type,
    "definition.given": read_given,
    "definition.case": read_case,
}
