"""What a node means to the HTTP pass, for all but calls: texts, names, fields and their types."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import Attr, Expr, either
from synapse.facts.file import Definition
from synapse.languages.http import shapes as s
from synapse.languages.http import tables
from synapse.languages.http.tables import DERIVED, GLOBAL, LIBRARY, OWN, ROUTER, TEXT, UNKNOWN
from synapse.languages.http.texts import bounded, is_url_piece, joined
from synapse.languages.libraries import file_name
from synapse.model.ids import TYPE_KINDS
from synapse.routing import forms as f
from synapse.routing.forms import HOLE, Term
from synapse.routing.terms import within

if TYPE_CHECKING:
    from synapse.languages.http.reader import Reader

DATA: Final = "data"  # the kind of a list, a record or a function that is written out
HANDLERS: Final = "handlers"  # the kind that a `HandlerEntry` gives
_PLAIN_KINDS: Final = frozenset({DATA, DERIVED, GLOBAL, HANDLERS, LIBRARY, OWN, TEXT, UNKNOWN})
_MOST_FIELDS = 200


class Meaning(Struct):
    """A value: its term, and what else this file shows of it.

    `node` is where it is used, and `source` where it was made, which differ for a variable.
    """

    term: Term = HOLE
    kind: str = UNKNOWN
    origin: str = ""  # for what is imported
    handlers: tuple[tuple[str, Meaning], ...] = ()  # each with its method
    node: Node | None = None
    source: Node | None = None

    @property
    def is_described(self) -> bool:
        """Whether a table gave it its kind: it is a router or a client."""
        return self.kind not in _PLAIN_KINDS

    def seen_at(self, node: Node) -> Meaning:
        """The same value, as `node` gives it."""
        return replace(self, node=node, source=self.source or node)


def read(reader: Reader, node: Node, shape: s.Shape | None) -> Meaning:
    """The meaning of a node of any shape but an `Invocation`."""
    match shape:
        case s.Text():
            parts = (p if isinstance(p, str) else reader.meaning(p).term for p in shape.parts)
            return Meaning(joined(parts), TEXT)
        case s.Word():
            return _of_word(reader, node, shape.name)
        case s.Member():
            return of_member(reader, shape, reader.places.expr_of(node))
        case s.Same():
            return reader.meaning(shape.inner)
        case s.Otherwise():
            value, default = reader.meaning(shape.value), reader.meaning(shape.default)
            term = bounded(f.Fallback(value.term, term_of(reader, default, levels=1)))
            return Meaning(term, default.kind if default.is_described else UNKNOWN)
        case s.Own():
            return Meaning(kind=OWN)
        case s.Function():
            return Meaning(reader.function_key(node), DATA)
        case s.Items() | s.Fields():
            return Meaning(kind=DATA)
        case s.Imported():
            return _imported(reader, shape.origin, f.Elsewhere(shape.expr))
    return Meaning()


def of_member(reader: Reader, member: s.Member, expr: Expr | None) -> Meaning:
    """`owner.name`, where `expr` is what the language's rules make of it."""
    owner, name = reader.meaning(member.owner), reader.places.text(member.name)
    written = f.Elsewhere(expr) if expr else None
    if any(table.router_member == name for table in reader.tables):
        is_named_so = reader.places.text(member.owner).lower().endswith("router")
        if owner.is_described or is_named_so:
            return Meaning(owner.term, ROUTER)
    if owner.origin:
        return _imported(reader, f"{owner.origin}.{name}", f.Field(owner.term, name, written))
    if owner.kind == DERIVED or owner.is_described:
        return Meaning(kind=DERIVED) if written is None else Meaning(written, DERIVED)
    if found := field_of(reader, owner, name):
        return found
    if owner.kind == OWN and len(methods := reader.places.functions_named(name)) == 1:
        return _of_function(reader, methods[0])
    field = of_field(reader, name, member.name)
    if field and (owner.kind == OWN or field.is_described):
        return field
    if owner.term == HOLE:
        return Meaning(written or HOLE)
    return Meaning(bounded(f.Field(owner.term, name, written)))


def of_binding(reader: Reader, binding: s.Binding) -> Meaning:
    """What a binding gives its name. A declared type tells the kind where the value does not."""
    if binding.role == "receiver":
        return Meaning(kind=OWN)
    meaning = Meaning()
    if binding.extension:
        meaning = Meaning(extended_by(binding.extension))
    elif binding.role == "parameter" and (provider := reader.places.named_at(binding.name)):
        # Its name refers to the function whose result a framework passes, as to a fixture.
        meaning = Meaning(f.Result(f.Elsewhere(provider), f.Record((), ())))
    elif binding.role == "parameter" and binding.scope:
        function, name = reader.function_key(binding.scope), reader.places.text(binding.name)
        default = reader.meaning(binding.value).term if binding.value else None
        default = default if type(default) is str else None
        meaning = Meaning(f.Parameter(function, binding.position, name, default))
    elif binding.value:
        meaning = reader.meaning(binding.value)
        if binding.each:
            meaning = _each_of(reader, meaning)
        elif type(meaning.term) is f.Result:
            definition = reader.places.defined_at(binding.name)
            key = f.Key(definition.id) if definition else reader.key(binding.name)
            meaning = replace(meaning, term=f.Fallback(meaning.term, key))
            if definition:
                reader.hold(definition.id, f.VALUE, f.Held(meaning.term))
    if binding.member:
        return _taken_from(reader, meaning, binding.member)
    if meaning.kind not in (UNKNOWN, DERIVED):
        return meaning
    declared: s.Binding | None = binding
    if binding.role == "assignment":
        declared = reader.places.declaration(reader.places.text(binding.name), binding.name)
    if declared is None or declared.type is None:
        return meaning
    return _typed(reader, meaning, declared.type, binding.name)


def of_field(reader: Reader, name: str, use: Node) -> Meaning | None:
    """A field of this file by its name, preferably of the type around `use`."""
    places = reader.places
    fields = [binding for binding in places.bindings(name) if binding.role == "field"]
    if not fields or len(fields) > _MOST_FIELDS:
        return None
    if around := places.around(use.start_byte, TYPE_KINDS):
        fields = [b for b in fields if places.around(b.name.start_byte, TYPE_KINDS) in (around, 0)]
    values = [of_binding(reader, binding) for binding in fields if binding.value]
    types = [of_binding(reader, binding) for binding in fields if binding.type]
    described = next((each for each in types if each.is_described), None)
    if len(values) == 1 and (values[0].is_described or not described):
        return values[0]
    if len(values) == 1 and described and values[0].term != HOLE:
        return replace(values[0], kind=described.kind)
    return described or next((each for each in values if each.is_described), None)


def owner_of_field(reader: Reader, binding: s.Binding) -> str:
    """The id of the type that a field's binding stands in, or ""."""
    place = reader.places.around(binding.name.start_byte, TYPE_KINDS)
    return reader.walker.outline[place].id if place else ""


def field_of(reader: Reader, owner: Meaning, name: str) -> Meaning | None:
    """A field of a record, or by its number an item of a list, that is written out in this file."""
    shape = owner.source and reader.places.shape(owner.source)
    if type(shape) is s.Items and name.isdigit() and int(name) < len(shape.items):
        return reader.meaning(shape.items[int(name)])
    if type(shape) is s.Fields and name in shape.fields:
        own = reader.meaning(shape.fields[name])
        if name == "method" and name in shape.overruled and shape.rest:  # a wrapper's default
            return Meaning(f.Fallback(f.Field(reader.meaning(shape.rest).term, name), own.term))
        return own
    return None


def is_record(reader: Reader, meaning: Meaning) -> bool:
    """Whether a value is a record that is written out in this file."""
    return meaning.source is not None and type(reader.places.shape(meaning.source)) is s.Fields


def items_of(reader: Reader, meaning: Meaning) -> list[Meaning]:
    """The items of a list that is written out in this file; of anything else, itself."""
    shape = meaning.source and reader.places.shape(meaning.source)
    return [reader.meaning(item) for item in shape.items] if type(shape) is s.Items else [meaning]


def term_of(reader: Reader, meaning: Meaning, levels: int = 3) -> Term:
    """`meaning.term`, with a record spelled out: few are ever needed."""
    shape = meaning.source and reader.places.shape(meaning.source)
    if type(shape) is not s.Fields or not levels or len(shape.fields) > _MOST_FIELDS:
        return meaning.term
    terms = [term_of(reader, reader.meaning(node), levels - 1) for node in shape.fields.values()]
    rest = term_of(reader, reader.meaning(shape.rest), levels - 1) if shape.rest else None
    return f.Record(tuple(shape.fields), tuple(terms), rest)


def concerns_http(meaning: Meaning, term: Term) -> bool:
    """Whether a value is a router or a client, or holds something of a URL."""
    return meaning.is_described or any(
        isinstance(part, f.NamedUrl | f.Client) or (type(part) is str and is_url_piece(part))
        for part in within(term)
    )


def extended_by(method: str) -> f.Key:
    """What an extension method is called on. Only its name tells, as a library makes that value."""
    return f.Key(f"extension {method}")


def last_name(origin: str) -> str:
    """The `c` of `a/b.c`."""
    return file_name(origin).rpartition(".")[2]


def result_of(reader: Reader, function: Meaning, result: Term, call: Node) -> Meaning:
    """What a call gives, with the kind of the type that a function of this file declares."""
    shape = function.source and reader.places.shape(function.source)
    if type(shape) is s.Function and shape.result_type:
        return _typed(reader, Meaning(result), shape.result_type, call)
    return Meaning(result)


def _each_of(reader: Reader, listed: Meaning) -> Meaning:
    """The variable of a loop. An item that is a list itself becomes a record by its places."""
    items = items_of(reader, listed)
    if items == [listed]:
        return Meaning()
    terms: list[Term] = []
    for item in items:
        inner = items_of(reader, item)
        places = tuple(map(str, range(len(inner))))
        row = f.Record(places, tuple(each.term for each in inner))
        terms.append(term_of(reader, item, levels=1) if inner == [item] else row)
    return Meaning(reader.loops.item_of(terms))


def _taken_from(reader: Reader, owner: Meaning, name: str) -> Meaning:
    """A member that a pattern takes out of a value."""
    written = f.Elsewhere(Attr(owner.term.expr, name)) if type(owner.term) is f.Elsewhere else None
    term = HOLE if owner.term == HOLE else bounded(f.Field(owner.term, name, written))
    if owner.origin:
        return _imported(reader, f"{owner.origin}.{name}", term)
    return field_of(reader, owner, name) or Meaning(term)


def _of_word(reader: Reader, node: Node, name: str) -> Meaning:
    places = reader.places
    binding = places.binding(name, node)
    if binding and (binding.value or binding.scope or name not in reader.origins):
        return of_binding(reader, binding)
    expr = places.expr_of(node)
    elsewhere: Term = f.Elsewhere(expr) if expr else HOLE
    if reader.syntax.bare_fields and name.isupper():
        elsewhere = _constant_elsewhere(reader, name, node)
    if name in reader.origins:
        return _imported(reader, reader.origins[name], elsewhere)
    visible = [each for each in places.functions_named(name) if _is_visible(reader, each, node)]
    if len(visible) == 1:
        return _of_function(reader, visible[0])
    if reader.syntax.bare_fields and (field := of_field(reader, name, node)):
        return field
    return Meaning(elsewhere)


def _constant_elsewhere(reader: Reader, name: str, use: Node) -> Term:
    """A field that is inherited or imported. It is no symbol, so only its type leads to it."""
    around = reader.walker.outline[reader.places.around(use.start_byte, TYPE_KINDS)]
    owners = reader.places.bases_of(around) + reader.syntax.types_lending(name)
    if not owners:
        return HOLE
    return f.Elsewhere(Attr(either(*owners), name))


def _is_visible(reader: Reader, function: Definition, use: Node) -> bool:
    if not function.parent:
        return function.kind == "function"
    around = reader.walker.outline[function.parent]
    is_bare = function.kind == "function" or reader.syntax.bare_fields
    return is_bare and around.start <= use.start_byte < around.end


def _of_function(reader: Reader, definition: Definition) -> Meaning:
    last = reader.places.node_at(definition.end - 1)
    node = last and reader.places.function_around(last)
    while node and reader.places.definition_of(node) is not definition:
        node = reader.places.function_around(node)
    return Meaning(f.Key(definition.id), DATA, source=node)


def _imported(reader: Reader, origin: str, term: Term) -> Meaning:
    if tables.table_for(reader.syntax.language, origin):
        return Meaning(kind=LIBRARY, origin=origin)
    return Meaning(term, origin=origin)


def _typed(reader: Reader, meaning: Meaning, declared: Node, at: Node) -> Meaning:
    """`meaning`, with the kind that a table gives the type `declared`."""
    named = reader.meaning(declared)
    shape = named.source and reader.places.shape(named.source)
    if own := tables.table_for(reader.syntax.language, named.origin):
        kind = own.types.get(last_name(named.origin), DERIVED)
    elif type(shape) is s.Word and not named.origin:
        kind = next((t.types[shape.name] for t in reader.opened if shape.name in t.types), UNKNOWN)
    else:
        return meaning
    typed = replace(meaning, kind=kind)
    return (
        replace(typed, term=reader.key(at)) if typed.is_described and typed.term == HOLE else typed
    )
