"""The constructs `@scope.*`, `@import.*` and `@bind.*`: what gives names their meanings."""

from synapse.facts import expressions as x
from synapse.facts.expressions import STAR, UNKNOWN, Attr, Expr, Special
from synapse.facts.file import EdgeKind
from synapse.languages.declarative.captures import Construct, Handler
from synapse.languages.declarative.dialect import EACH, RESULT
from synapse.languages.declarative.forms import FullName, Package
from synapse.languages.declarative.scopes import Parameter, Variable, typed
from synapse.languages.declarative.walker import QueryWalker


def read_package(walker: QueryWalker, construct: Construct) -> None:
    """The package of what follows, which starts without imports."""
    walker.imported = {}
    walker.enter_package(".".join(walker.split(walker.word(construct))))


def read_block(walker: QueryWalker, construct: Construct) -> Expr:
    """Code with locals of its own. Its value is that of its last statement."""
    with walker.block():
        return last_value(walker, construct)


def read_branch(walker: QueryWalker, construct: Construct) -> Expr:
    """Code that may not run. After it, a variable that it assigns may hold either value."""
    before = [dict(block) for block in walker.blocks]
    with walker.block():
        value = last_value(walker, construct)
    for block, earlier in zip(walker.blocks, before, strict=True):
        for name, variable in earlier.items():
            if block[name] is not variable:
                either = walker.slot(x.either(block[name].value, variable.value))
                block[name] = variable._replace(value=either)
    return value


def last_value(walker: QueryWalker, construct: Construct) -> Expr:
    """Read all of a construct. Gives what each `@value` may be, or else its last child."""
    values = [walker.visit(n) for n in construct.node.named_children if not n.is_extra]
    if construct.has("value"):
        return x.either(*map(walker.visit, construct.all("value")))
    return values[-1] if values else UNKNOWN


def read_import(walker: QueryWalker, construct: Construct) -> None:
    """The nodes of `@path` make a full name, which is known as its last part or the `@alias`."""
    written = (part for node in construct.all("path") for part in walker.split(walker.take(node)))
    parts = tuple(filter(None, written))
    if not parts:
        return
    target = Special(FullName(parts))
    if construct.has("all"):
        walker.declare(walker.wildcards, STAR, Special(Package(".".join(parts))))
        walker.declare(walker.wildcards, STAR, target)
    else:
        name = walker.word(construct, "alias") or parts[-1]
        walker.imported[name] = parts
        walker.declare(walker.context, name, target)
    walker.link(EdgeKind.IMPORTS, target, construct.all("path")[-1].start_byte)


def read_file_import(walker: QueryWalker, construct: Construct) -> Expr:
    """The file that `QueryRules.module` finds for the `@path`. Its value is what that returns."""
    module = x.Import(walker.path, walker.word(construct, "path").strip("\"'"))
    walker.link(EdgeKind.IMPORTS, module, (construct.one("path") or construct.node).start_byte)
    if construct.has("all"):
        walker.declare(walker.module, STAR, module)
    if alias := walker.word(construct, "alias"):
        walker.declare(walker.context, alias, module)
    return Attr(module, RESULT)


def read_parameter(walker: QueryWalker, construct: Construct) -> None:
    """A parameter of the function or lambda around it. With `field`, it is a field too."""
    name, routine = walker.word(construct) or walker.text(construct.node), walker.routine
    declared, position = walker.declared_type(construct), len(routine.parameters)
    label = walker.word(construct, "label") or name
    default = walker.visit(construct.one("default"))
    routine.parameters.append(Parameter(label, declared, construct))
    value = declared
    if construct.has("variadic"):
        value = x.Of(walker.dialect.foreign("..."), (declared,))
    elif declared is UNKNOWN and routine.place:
        value = x.Passed(routine.place.call, routine.place.position, position)
    elif declared is UNKNOWN and routine.symbol and walker.untyped and not construct.has("type"):
        place = -1 if construct.has("keyword") else position
        value = x.either(x.Given(routine.symbol, place, label), default)
    if walker.owner and (construct.has("field") or not walker.in_code):
        _declare_field(walker, name, value, value)
    if walker.in_code:
        walker.bind(name, value)


def read_variable(walker: QueryWalker, construct: Construct) -> None:
    """A local, or in the body of a type a field. Several names take the `@value` apart."""
    names = [walker.take(node) for node in construct.all("name")]
    declared = walker.declared_type(construct)
    value = x.either(*map(walker.visit, construct.all("value")))
    if construct.has("each") and value is not UNKNOWN:
        value = x.Step(value, EACH)
    for index, name in enumerate(names or [walker.text(construct.node)]):
        held = x.Item(value, index) if len(names) > 1 else value
        if walker.owner and not walker.in_code:
            _declare_field(walker, name, declared, held)
        elif walker.dialect.assignment_declares and not construct.has("local"):
            assign(walker, name, typed(declared, held))
        else:
            walker.bind(name, held, declared)


def read_assignment(walker: QueryWalker, construct: Construct) -> Expr:
    """The `@target`, a name or a member, gets the `@value`."""
    value, node = walker.visit(construct.one("value")), construct.one("target")
    if named := walker.construct(node, "value.name"):
        name = walker.word(named) or walker.take(node)
        if walker.local(name) or walker.dialect.assignment_declares:
            assign(walker, name, typed(walker.declared_type(construct), value))
        else:
            walker.reference(walker.bare(name, is_called=False), named.node.start_byte)
    elif type(place := walker.held(walker.visit(node))) is Attr:
        walker.stores.append((place, value))
        if walker.dialect.assignment_declares and walker.owner and place.base == walker.this:
            walker.assigned_fields.append((walker.owner, place.name, value))
    return value


def assign(walker: QueryWalker, name: str, value: Expr) -> None:
    """Give a local another value. One that is new belongs to the whole function."""
    for block in reversed(walker.blocks):
        if name in block:
            _, declared, is_narrowed = block[name]
            block[name] = Variable(walker.slot(typed(declared, value)), declared, is_narrowed)
            if not is_narrowed:
                return
    walker.routine.locals[name] = Variable(walker.slot(value))


def _declare_field(walker: QueryWalker, name: str, declared: Expr, value: Expr) -> None:
    assert walker.owner is not None
    if declared is not UNKNOWN:
        walker.typed_fields.add((walker.owner, name))
    walker.add_member(walker.owner, name, value if declared is UNKNOWN else declared)


READERS: dict[str, Handler] = {
    "scope.package": read_package,
    "scope.block": read_block,
    "scope.branch": read_branch,
    "import.name": read_import,
    "import.file": read_file_import,
    "bind.parameter": read_parameter,
    "bind.variable": read_variable,
    "bind.assignment": read_assignment,
    "bind.generic": lambda walker, construct: None,  # read by the definition that has it
}
