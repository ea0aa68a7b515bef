"""Attributes that a class body makes by a call: descriptors, and the relations of an ORM.

Reading such an attribute runs its `__get__`. Its first argument may be a class, perhaps named in a
string. A stub can say that this class gets an attribute in return, by methods that are given the
class that holds the relation:

- `reverse_by_<keyword>`, where that keyword's string is the attribute's name;
- `reverse_as_model<suffix>`, where it is the holder's name in lower case, with the suffix.
"""

import posixpath
import re

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import (
    SELF,
    UNKNOWN,
    Call,
    Expr,
    Local,
    Name,
    Special,
    TypeOf,
    Var,
    form_of,
)
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Env, Instance, Value, options, several, unnamed
from synapse.languages.nodes import parts
from synapse.languages.python.forms import ClassAttribute, ClassNamed, Relation
from synapse.languages.python.vocabulary import RELATIONS
from synapse.languages.python.walker import PythonWalker
from synapse.model.ids import file_of, kind_of

_CLASS_NAME = re.compile(r"(?:\w+\.)*[A-Z]\w*[a-z]\w*|self")
_GET = Call(UNKNOWN, (Var(SELF), TypeOf(Var(SELF))))


def class_attribute(walker: PythonWalker, call: Node, value: Expr) -> Expr:
    """What the class whose body assigns the result of `call` holds."""
    if type(value) is Local and type(made := walker.slots[value.index]) is Call:
        _relate(walker, call.named_children[-1], made, value)
    return Special(ClassAttribute(value))


def read_attribute(world: World, attribute: ClassAttribute, env: Env | None) -> Value:
    """The attribute's value, or what its `__get__` makes of the receiver in `env`."""
    value = world.evaluate(attribute.value, env)
    if type(value) is not Instance or not env or not env.get(SELF):
        return value
    getter = unnamed(world.member(value, "__get__"))
    return world.result(getter, _GET, env) if type(getter) is Closure else value


def named_class(world: World, named: ClassNamed) -> Value:
    """The class that the module knows by that name, else the nearest that the qualifier allows."""
    *packages, name = named.text.split(".")
    if not packages and type(known := world.evaluate(Name(named.origin, name))) is Class:
        return known
    files = [file_of(id_) for id_ in world.symbols_named(name) if kind_of(id_) == "class"]
    files = [file for file in files if file.endswith(".py")]
    files = [file for file in files if set(packages) <= set(file.removesuffix(".py").split("/"))]
    nearness = {file: len(posixpath.commonpath([f"/{file}", f"/{named.origin}"])) for file in files}
    nearest = [file for file in nearness if nearness[file] == max(nearness.values())]
    return world.evaluate(Name(nearest[0], name)) if len(nearest) == 1 else None


def reverse_accessor(world: World, target: Instance, name: str) -> Value:
    """The attribute `name` that the relations of other classes give to `target`."""
    found: list[Value] = []
    for ancestor in world.ancestors(target):
        if type(ancestor) is not Instance:
            continue
        class_name = ancestor.type.symbol.rpartition(":")[0].rpartition(":")[2]
        for declaration in world.declared(RELATIONS + class_name, ""):
            if relation := form_of(declaration.value, Relation):
                found.append(_reverse(world, relation, ancestor, name))
    return several(found)


def _reverse(world: World, relation: Relation, target: Instance, name: str) -> Value:
    keywords = dict(relation.strings)
    methods = [f"reverse_by_{keyword}" for keyword, text in keywords.items() if text == name]
    by_default = not methods and name.startswith(relation.model.lower())
    if by_default:
        methods = [f"reverse_as_model{name[len(relation.model) :]}"]
    if not methods or type(field := world.evaluate(relation.field)) is not Instance:
        return None
    related = [each.type.scope for each in field.args[:1] if type(each) is Instance]
    if related != [target.type.scope]:
        return None
    renamed = (type(world.member(field, f"reverse_by_{each}")) is Closure for each in keywords)
    if by_default and any(renamed):
        return None
    reverse = several(world.member(field, method) for method in methods)
    call = Call(UNKNOWN, (relation.holder,))
    return several(world.result(each, call) for each in options(reverse) if type(each) is Closure)


def _relate(walker: PythonWalker, arguments: Node, made: Call, slot: Local) -> None:
    """If the first argument is the name of a class, let the call see it, and declare a relation."""
    given = parts(arguments)
    if not given or not (made.args or made.keywords):
        return
    first = given[0].child_by_field_name("value") if not made.args else given[0]
    text = walker.text(first).strip("'\"")
    if first is None or not _CLASS_NAME.fullmatch(text):
        return
    holder = walker.owner.instance
    model, target = walker.owner.name, (made.args or made.keywords)[0]
    if text == "self":
        text, target = model, TypeOf(holder)
    elif first.type == "string":
        target = Special(ClassNamed(walker.path, text))
    if not made.args:
        made = replace(made, keywords=made.keywords[1:], names=made.names[1:])
    walker.fill(slot, replace(made, args=(target, *made.args[1:])))
    strings = tuple(
        (walker.text(node.child(0)), walker.text(value)[1:-1])
        for node in given
        if node.type == "keyword_argument"
        and (value := node.named_children[-1]).type == "string"
        and walker.text(value)[1:-1].isidentifier()
    )
    relation = Relation(slot, holder, model, strings)
    walker.declare(RELATIONS + walker.original_name(text), "", Special(relation))
