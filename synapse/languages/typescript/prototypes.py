"""Members that are added after a declaration: to a prototype, a function, or `module.exports`."""

from tree_sitter import Node

from synapse.facts.expressions import SELF, UNKNOWN, Attr, Expr, Function, Of, Scope, Type, Var
from synapse.facts.file import EdgeKind
from synapse.languages.typescript import names as n
from synapse.languages.typescript.nodes import arguments
from synapse.languages.typescript.objects import read_object
from synapse.languages.typescript.scopes import Holder, Owner
from synapse.languages.typescript.walker import ScriptWalker


def owner_at(walker: ScriptWalker, path: str) -> Owner | None:
    """What a member is added to by assigning to `path.member`."""
    if path in n.COMMONJS_EXPORTS and not walker.find(path.partition(".")[0]):
        return walker.commonjs
    name = path.removesuffix(".prototype")
    binding, is_prototype = walker.find(name), name != path
    if binding is None or "." in name:
        return None
    binding = binding.narrows or binding
    if not is_prototype and binding in walker.aliases:
        return walker.aliases[binding]
    holder = Holder(binding, is_prototype)
    if holder not in walker.added:
        this = Var(SELF, Attr(binding.expr, "prototype")) if is_prototype else binding.expr
        walker.added[holder] = Owner(this, name)
    return walker.added[holder]


def read_mixin(walker: ScriptWalker, call: Node) -> Expr | None:
    """`Object.assign(Cart.prototype, {…})`; `None` for any other call of `assign`."""
    args = arguments(call)
    if len(args) != 2:
        return None
    target, members = args
    path = walker.text(target) if members.type == "object" else ""
    is_holder = path.endswith(".prototype") or path in n.COMMONJS_EXPORTS
    if is_holder and (owner := owner_at(walker, path)):
        return read_object(walker, members, into=owner)
    return None


def note_inherits(walker: ScriptWalker, node: Node, result: Expr) -> None:
    """`util.inherits(Cart, Base)`."""
    call, args = walker.call_in(result), arguments(node)
    owner = owner_at(walker, walker.text(args[0]) + ".prototype") if call and args else None
    if owner and call and len(call.args) == 2:
        owner.base = Attr(call.args[1], "prototype")


def note_set_prototype(walker: ScriptWalker, node: Node, result: Expr) -> None:
    """`Object.setPrototypeOf(Cart.prototype, Base.prototype)`."""
    call, args = walker.call_in(result), arguments(node)
    path = walker.text(args[0]) if call and args else ""
    owner = owner_at(walker, path) if path.endswith(".prototype") else None
    if owner and call and len(call.args) == 2:
        owner.base = call.args[1]


def declare_added_members(walker: ScriptWalker) -> None:
    """Only at the end of the file is it known what each name was declared as."""
    for (binding, is_prototype), owner in walker.added.items():
        scope = binding.members or binding.symbol
        if scope:
            walker.declare_members(scope, owner, "" if is_prototype else n.STATIC)
        elif not is_prototype and not walker.is_typed and owner.members:
            scope = f"{binding.variable or walker.anonymous_scope()}+"
            walker.declare_members(scope, owner)
            walker.add(binding, Of(Type(scope)))
        if is_prototype and binding.symbol and not binding.members:
            _inherit(walker, binding.symbol, owner)
        if holder := binding.symbol or binding.variable:
            for _, method in _methods(owner):
                walker.link(EdgeKind.MEMBER_OF, Scope("", holder), source=Scope("", method))


def _inherit(walker: ScriptWalker, symbol: str, owner: Owner) -> None:
    if owner.base is not UNKNOWN:
        own = Of(Type(symbol, symbol, (owner.base,)))
        walker.declare(symbol, n.STATIC + "prototype", own)
        walker.link(EdgeKind.EXTENDS, owner.base, source=Scope("", symbol))
        for name, method in _methods(owner):
            walker.link(EdgeKind.OVERRIDES, Attr(own, name), source=Scope("", method))


def _methods(owner: Owner) -> list[tuple[str, str]]:
    """The name and the symbol of each."""
    return [
        (name, value.symbol)
        for name, values in owner.members.items()
        for value in values
        if type(value) is Function and value.symbol
    ]
