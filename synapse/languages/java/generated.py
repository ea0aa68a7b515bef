"""The members that an annotation processor adds to a class. They are no symbols, but have types.

`libraries/<package>.generates` says which annotation makes what, and counts where it is imported.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache

from synapse.facts.expressions import UNKNOWN, Expr, Function, Of, Type
from synapse.languages.java.walker import JavaWalker, WrittenField
from synapse.languages.libraries import libraries_folder, library_files
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.definitions import Annotation, declare_member
from synapse.model.ids import format_id

Asked = dict[str, str]  # each kind of member, with the text of the annotation that asks for it


def note_import(walker: JavaWalker, names: list[str]) -> None:
    """Learn the annotations of a processor, if this imports from one."""
    if names[0] in _processors():
        walker.generators |= _processors()[names[0]]


def add_generated_members(walker: JavaWalker, own: Type, annotations: Sequence[Annotation]) -> None:
    """Declare what the annotations of the open class, its fields and its constructors make."""
    of_class = _asked(walker, annotations)
    for field in walker.fields:
        inherited = {} if field.is_static else of_class
        _add_accessors(walker, field, inherited | _asked(walker, field.annotations))
    if name := _option(of_class.get("factory", ""), "static(?:Name|Constructor)"):
        _add(walker, name, walker.this)
    of_methods = _asked(walker, [a for method in walker.written for a in method.annotations])
    if builder := (of_methods | of_class).get("builder"):
        _add_builder(walker, own, builder)


def _add_accessors(walker: JavaWalker, field: WrittenField, asked: Asked) -> None:
    style = asked.get("style", "")
    is_fluent = _option(style, "fluent") == "true"
    is_flag = field.type == walker.boolean
    stem = re.sub(r"^is(?=[A-Z])", "", field.name) if is_flag else field.name
    stem = stem[:1].upper() + stem[1:]
    if "getter" in asked:
        name = ("is" if is_flag else "get") + stem
        _add(walker, field.name if is_fluent else name, field.type, ())
    if "setter" in asked:
        returns = walker.this if is_fluent or _option(style, "chain") == "true" else v.VOID
        _add(walker, field.name if is_fluent else "set" + stem, returns, (field.type,))
    if "wither" in asked:
        _add(walker, "with" + stem, walker.this, (field.type,))


def _add_builder(walker: JavaWalker, own: Type, annotation: str) -> None:
    """A builder shares its scope with the nested class of its name, which the source may add to."""
    around = walker.outline[walker.place]
    name = _option(annotation, "builderClassName") or around.name + "Builder"
    nested = format_id(walker.path, f"{around.qualified_name}.{name}", "class", 0)
    builder = Type(f"{nested}|{name}")
    walker.declare(own.scope, v.NESTED + name, builder)
    walker.declare(walker.dialect.types_named(name), v.NESTED, UNKNOWN)
    walker.declare(builder.scope, v.ANY_METHOD, _taking_anything(Of(builder)))
    finish = _option(annotation, "buildMethodName") or "build"
    walker.declare(builder.scope, finish, Function(returns=walker.this))
    _add(walker, _option(annotation, "builderMethodName") or "builder", Of(builder), ())
    _add(walker, "toBuilder", Of(builder), ())


def _add(
    walker: JavaWalker, name: str, returns: Expr, params: tuple[Expr, ...] | None = None
) -> None:
    """Declare a method, unless the source has it. Without `params` it takes anything."""
    rivals = [len(method.function.params) for method in walker.written if method.name == name]
    if params is None and not rivals:
        declare_member(walker, name, _taking_anything(returns))
    elif params is not None and len(params) not in rivals:
        declare_member(walker, name, Function("", params, returns))


def _taking_anything(returns: Expr) -> Function:
    return Function("", (UNKNOWN,), returns, variadic=True)


def _asked(walker: JavaWalker, annotations: Sequence[Annotation]) -> Asked:
    asked: Asked = {}
    for annotation in annotations:
        for kind in walker.generators.get(annotation.name, ()):
            asked[kind] = asked.get(kind, "") + walker.text(annotation.node)
    return asked


def _option(annotation: str, name: str) -> str:
    found = re.search(rf'\b{name}\s*=\s*"?(\w+)', annotation)
    return found[1] if found else ""


@cache
def _processors() -> dict[str, dict[str, list[str]]]:
    found = library_files(libraries_folder("java"), ".generates")
    return {name: tomllib.loads(file.read_text("utf-8")) for name, file in found.items()}
