"""Name lookup: macros, then classes and their bases, then namespaces from the inside out."""

from functools import partial

from synapse.facts.expressions import OUTER, OUTSIDE, SELF, Alias, Outside, Scope, Special
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Instance, Value, options, several
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.forms import Entry
from synapse.languages.c.includes import outward
from synapse.languages.c.linkage import arity, is_for_const, likeliest, owned, values, view
from synapse.languages.c.qualifiers import as_const, bare, is_const
from synapse.languages.c.standard import FUNCTIONS
from synapse.languages.c.templates import agree, class_name, identity, specialised
from synapse.model.ids import file_of

_TYPES = c.RECORD, c.TYPEDEF, c.USING
_MOST_NESTING = 16


def unqualified(world: World, lookup: forms.Lookup) -> Value:
    """What a bare name means. A callee that is not found stands for itself, to be sought again
    in the namespaces of its arguments."""
    macros = _macros(world, lookup)
    expanded = several(Closure(c.macro_function(macro)) for macro in macros)
    if any(not macro.conditional for macro in macros):
        return expanded
    found = _declared(world, lookup)
    if macros:
        if lookup.mode in (c.TYPE, c.TAG) and found is not None:
            return found
        return several([expanded, found])
    return _unseen(world, lookup) if found is None else found


def within(world: World, owner: Value, mode: str, path: str, name: str) -> Value:
    """`owner::name`, as the file `path` sees it."""
    if type(owner) is Alias:
        return several(within(world, o, mode, path, name) for o in options(world.instance(owner)))
    owner = bare(owner)
    if type(owner) is Class or type(owner) is Instance:
        return in_class(world, Instance(owner.type, owner.args), mode, name)
    if type(owner) is not Scope:
        return owner if type(owner) is Outside else None
    namespace = owner.key.removeprefix(c.NAMESPACE)
    found = in_namespace(world, namespace, mode, path, name)
    if found is None and namespace != "::std":
        found = _elsewhere(world, namespace, mode, path, name)
    return OUTSIDE if found is None and namespace in ("", "::std") else found


def in_namespace(world: World, namespace: str, mode: str, path: str, name: str) -> Value:
    seen = view(world, path)
    found: list[Value] = []
    for each in seen.reach(namespace):
        if inner := seen.namespace(f"{each}::{name}"):
            return Scope(c.NAMESPACE + inner)
        if each == "::std" or path.startswith(PRELUDE):
            entries = _suiting(c.entries(world.declared(c.STD, name)), mode)
            found.append(values(world, path, entries, (), None))
        elif entries := owned(world, c.NAMESPACE + each, c.last_part(each), name):
            visible = _suiting([entry for entry in entries if entry.path in seen], mode)
            found.append(values(world, path, _own_first(visible, path), entries, None))
    return several(found)


def in_class(
    world: World, receiver: Instance, mode: str, name: str, constant: bool | None = None
) -> Value:
    """A member in the nearest ancestor that has one. It hides all overloads further up.

    `constant` tells whether it is used on a `const` object, where it is used on one at all.
    """
    outside = receiver.type.symbol.startswith(PRELUDE)
    for ancestor in world.ancestors(receiver):
        chosen = specialised(world, ancestor) if type(ancestor) is Instance else OUTSIDE
        if type(chosen) is Instance:
            key = (
                "c:specialised",
                identity(chosen),
                mode,
                name,
                constant,
            )  # one may derive from itself
            if found := world.once(key, partial(in_class, world, chosen, mode, name, constant)):
                return found
        elif chosen or type(ancestor) is not Instance:
            outside = True
        elif name == class_name(ancestor):  # constructors have it too, but a call is of the class
            return Class(ancestor.type, ancestor.args)
        elif entries := _suiting(c.entries(world.declared(ancestor.type.scope, name)), mode):
            found = _members(world, receiver, ancestor, _for_object(entries, constant), name)
            is_field = entries[0].kind == c.VARIABLE and not entries[0].mutable
            return as_const(found) if constant and is_field else found
        else:
            outside |= ancestor.type.symbol.startswith(PRELUDE)
    return OUTSIDE if outside else None


def overridden(world: World, owner: Instance, signature: str, name: str) -> Value:
    """The nearest virtual methods with this name and signature, along each base."""
    ancestors = [a for a in world.ancestors(owner) if type(a) is Instance]
    found: list[Value] = []
    hidden = {owner.type.scope}
    for ancestor in ancestors:
        scope = ancestor.type.scope
        entries = [e for e in c.entries(world.declared(scope, name)) if e.kind == c.FUNCTION]
        if scope in hidden or not entries:
            continue
        above = [a.type.scope for a in world.ancestors(ancestor) if type(a) is Instance]
        same = [entry for entry in entries if entry.signature == signature]
        if not same and world.declared(owner.type.scope, c.VIRTUAL + name):
            # An alias or a type parameter may spell the same parameters differently.
            same = [entry for entry in entries if arity(entry.signature) == arity(signature)]
            same = same if len(same) == len(world.declared(owner.type.scope, name)) == 1 else []
        if same and any(world.declared(each, c.VIRTUAL + name) for each in above):
            hidden.update(above)
            found.append(_members(world, owner, ancestor, same, name))
    return several(found)


def namespace_of(world: World, value: Value) -> str | None:
    """The namespace around a class."""
    for _ in range(_MOST_NESTING):
        if type(value) is not Class and type(value) is not Instance:
            break
        value = world.value_of(world.declared(value.type.scope, OUTER))
    return value.key.removeprefix(c.NAMESPACE) if type(value) is Scope else None


def _declared(world: World, lookup: forms.Lookup) -> Value:
    mode, path, namespace, name = lookup.mode, lookup.path, lookup.namespace, lookup.name
    namespaces = outward(namespace)
    places = [place for operand in lookup.places for place in options(world.evaluate(operand))]
    for place in places:
        if type(place) is Alias:
            place = world.instance(place)
        constant, place = is_const(place), bare(place)
        if type(place) is Class or type(place) is Instance:
            found = in_class(world, Instance(place.type, place.args), mode, name, constant)
            if found is not None and type(found) is not Outside:
                return found
            outer = options(world.value_of(world.declared(place.type.scope, OUTER)))
            places += [each for each in outer if each not in places]
        elif type(place) is Scope:
            own = outward(place.key.removeprefix(c.NAMESPACE))
            namespaces = [each for each in own if each not in namespaces] + namespaces
    for each in namespaces:
        if (found := in_namespace(world, each, mode, path, name)) is not None:
            return found
    return None


def _unseen(world: World, lookup: forms.Lookup) -> Value:
    """A name that no included file declares."""
    mode, path, namespace, name = lookup.mode, lookup.path, lookup.namespace, lookup.name
    if name in FUNCTIONS and mode != c.TYPE:
        return OUTSIDE
    macros = c.forms_in(world.declared(c.MACROS + name, c.MACRO), forms.Macro)
    if c.is_header(path) and len({macro.path for macro in macros}) == 1:
        macros = [m for m in macros if c.is_header(m.path) and m.path != path]
        if usable := [macro for macro in macros if mode == c.CALLEE or not macro.function_like]:
            return several(Closure(c.macro_function(macro)) for macro in usable)
    if not world.declared_in(c.NAMED + name):
        return None if macros else OUTSIDE
    for each in outward(namespace):
        if (found := _elsewhere(world, each, mode, path, name)) is not None:
            return found
    return lookup if mode == c.CALLEE else None


def _elsewhere(world: World, namespace: str, mode: str, path: str, name: str) -> Value:
    """A header may rely on what was included before it, a tag needs no declaration, and neither
    does a function in C."""
    entries = owned(world, c.NAMESPACE + namespace, c.last_part(namespace), name)
    suiting = _suiting(entries, mode)
    if c.is_header(path):
        shared = [entry for entry in suiting if c.is_header(entry.path)]
        records = [e for e in shared if e.kind == c.RECORD and not e.declared_only]
        shared = records or shared  # any number of headers may announce a class
        if len({entry.path for entry in shared}) == 1:
            return values(world, path, shared, entries, None)
    if mode == c.TAG:
        kind = c.RECORD
    elif mode == c.CALLEE and c.is_c(path):
        kind = c.FUNCTION
    else:
        return None
    defined = [e for e in suiting if e.kind == kind and not e.declared_only]
    if len({entry.path for entry in defined}) > 1 and mode == c.TAG:
        return None
    return values(world, path, likeliest(world, path, None, defined), (), None)


def _macros(world: World, lookup: forms.Lookup) -> list[forms.Macro]:
    macros = c.forms_in(world.declared(c.MACROS + lookup.name, c.MACRO), forms.Macro)
    if not macros:
        return macros
    seen = view(world, lookup.path)
    macros = [m for m in macros if m.path in seen and (lookup.own_macros or m.path != lookup.path)]
    return [macro for macro in macros if lookup.mode == c.CALLEE or not macro.function_like]


def _members(
    world: World, receiver: Instance, owner: Instance, entries: list[Entry], name: str
) -> Value:
    env: dict[str, Value] = dict(zip(owner.type.generics, owner.args, strict=False))
    env[SELF] = receiver
    others: list[Entry] = []
    may_be_specialised = owner.args and not owner.type.symbol.startswith(PRELUDE)
    if may_be_specialised or any(entry.declared_only for entry in entries):
        others = c.entries(world.declared(owner.type.scope, name))
        for entry in owned(world, owner.type.scope, class_name(owner), name):
            arguments = _arguments_of(world, entry) if owner.type.generics else ()
            if not arguments:
                others.append(entry)
            elif agree(arguments, owner.args, {}):
                count = arity(entry.signature)
                entries = [entry, *(e for e in entries if arity(e.signature) != count)]
    found = values(world, file_of(owner.type.symbol), entries, others, env)
    if type(found) is Alias and owner.args and not found.generics:
        # An alias has no room for the arguments of its class.
        meant = world.instance(found, (), env)
        return Class(meant.type, meant.args) if type(meant) is Instance else found
    return found


def _for_object(entries: list[Entry], constant: bool | None) -> list[Entry]:
    """Of two methods that differ in being `const`, the one for such an object."""
    if constant is None or len(entries) < 2:
        return entries
    suiting = [e for e in entries if e.kind == c.FUNCTION and is_for_const(e.signature) == constant]

    def is_outdone(entry: Entry) -> bool:
        if constant:
            return any(arity(other.signature) == arity(entry.signature) for other in suiting)
        parameters, _, qualifiers = entry.signature.rpartition(")")
        twin = f"{parameters}){qualifiers.removeprefix('const')}"
        return any(other.signature == twin for other in suiting)

    return [e for e in entries if e.kind != c.FUNCTION or e in suiting or not is_outdone(e)]


def _arguments_of(world: World, entry: Entry) -> tuple[Value, ...]:
    """The `int` of a definition `Box<int>::area`."""
    owner = world.evaluate(entry.owner) if type(entry.owner) is Special else None
    is_evident = type(owner) is Class and all(type(each) is Instance for each in owner.args)
    return owner.args if type(owner) is Class and is_evident else ()


def _suiting(entries: list[Entry], mode: str) -> list[Entry]:
    """A function hides a struct of its name, and a typedef does unless `struct` is written."""
    entries = [entry for entry in entries if entry.kind != c.SPECIALISATION]
    if len(entries) < 2 and mode in (c.VALUE, c.CALLEE):
        return entries
    if mode == c.TAG:
        return [entry for entry in entries if entry.kind in (c.RECORD, c.USING)]
    types = [entry for entry in entries if entry.kind in _TYPES]
    if mode != c.TYPE and any(entry.kind not in _TYPES for entry in entries):
        return [entry for entry in entries if entry.kind not in (c.RECORD, c.TYPEDEF)]
    return [entry for entry in types if entry.kind != c.RECORD] or types


def _own_first(entries: list[Entry], path: str) -> list[Entry]:
    """A file's own `static` definitions, not the same-named ones of the sources it includes."""
    own = {(e.kind, e.signature) for e in entries if e.path == path and e.internal}
    return [e for e in entries if e.path == path or (e.kind, e.signature) not in own]
