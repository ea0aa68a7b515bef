"""The blocks of a `.vue` file, and what its directives and tags mean."""

import re

from synapse.facts.expressions import UNKNOWN, Attr, Cast, Expr, Scope, Special, Step, either
from synapse.languages.typescript import names as n
from synapse.languages.typescript.components.blocks import Blocks, Script, attribute_text
from synapse.languages.typescript.components.markup import Attribute, End, Scanner, Span, Tag
from synapse.languages.typescript.components.template import Template
from synapse.languages.typescript.forms import GlobalComponent
from synapse.languages.typescript.registry import component_members, pascal_case
from synapse.languages.typescript.scopes import Frame
from synapse.languages.typescript.walker import ScriptWalker

_LOOP = re.compile(rb"\s*(?:\((.*?)\)|(.*?))\s+(?:in|of)\s", re.DOTALL)
_DIRECTIVE = re.compile(r"(?:v-([\w-]+):?|[:.@#])(\[[^\]]*\]|[\w-]*)")
_SLOTS = "#", "v-slot", "slot-scope"
_BINDINGS = ":", ".", "v-bind:"


def split(source: bytes, blocks: Blocks) -> None:
    """Fill `blocks`. Styles, custom blocks and what `v-pre` covers are no code."""
    scanner = Scanner(source, single_braces=False)
    depth = 0  # of `<template>`
    for piece in scanner:
        if type(piece) is Tag and depth == 0:
            language = attribute_text(source, piece, "lang")
            if piece.name == "template" and language in ("", "html") and not piece.is_whole:
                depth = 1
                continue
            content = scanner.raw_text(piece)
            if piece.name == "script":
                blocks.scripts.append(Script(piece, content))
            elif piece.name == "template":
                blocks.foreign = language
        elif type(piece) is Tag and (piece.get("v-pre") or piece.name in ("script", "style")):
            scanner.raw_text(piece)
        elif depth:
            blocks.template.append(piece)
            if type(piece) is Tag and piece.name == "template" and not piece.is_whole:
                depth += 1
            elif piece == End("template"):
                depth -= 1


def read(template: Template, blocks: Blocks) -> Expr:
    """Read the template, once the scripts have been. Gives an instance of the component."""
    walker = template.walker
    options = walker.slot(walker.default_export)
    instance = either(component_members(walker, options), Attr(options, "prototype"))
    if any(script.tag.get("setup") for script in blocks.scripts):
        exposed: Expr = Scope(walker.top.private)
    else:
        exposed = instance
        walker.frame = Frame(None)  # the template sees none of the script's own names
    walker.this = walker.implied_this = walker.slot(instance)
    for piece in blocks.template:
        if isinstance(piece, Tag):
            _read_tag(template, piece, options)
        elif isinstance(piece, End):
            template.close(piece.name)
        else:
            template.expression(piece)
    return exposed


def _read_tag(template: Template, tag: Tag, options: Expr) -> None:
    template.open(tag.name)
    if (loop := tag.get("v-for")) and loop.value:
        _read_loop(template, loop.value)
    if tag.name[0].isupper() or "-" in tag.name or "." in tag.name:
        template.call(_component(template.walker, tag.name, options), tag.at)
    slots = [each for each in tag.attributes if each.name.startswith(_SLOTS)]
    for attribute in tag.attributes:
        if attribute is not loop and attribute not in slots:
            _read_attribute(template, attribute)
    for slot in slots:
        if slot.value:
            template.bind(slot.value)
    if tag.is_whole:
        template.close(tag.name)


def _read_loop(template: Template, value: Span) -> None:
    """`(item, index) in items`."""
    loop = _LOOP.match(template.walker.source, *value)
    if loop is None:
        template.unparsed.append(value)
        return
    items = template.expression(Span(loop.end(), value.end))
    template.bind(Span(*loop.span(loop.lastindex or 0)), Step(items, n.ITERATE))


def _read_attribute(template: Template, attribute: Attribute) -> None:
    walker, value = template.walker, attribute.value
    directive = _DIRECTIVE.match(attribute.name)
    if directive is None:
        if attribute.name == "ref" and value and walker.find(name := walker.between(*value)):
            walker.use(name, value.start)
        return
    custom, argument = directive.groups()
    at = attribute.at + directive.start(2)
    if custom and (binding := walker.find("v" + pascal_case(custom))):
        walker.reference(binding.expr, attribute.at)
    if argument.startswith("["):
        template.expression(Span(at + 1, at + len(argument) - 1))
    if value:
        template.expression(value)
    elif argument and attribute.name.startswith(_BINDINGS):  # `:user-id` is `:user-id="userId"`
        walker.use(_camel_case(argument), at)


def _component(walker: ScriptWalker, tag: str, options: Expr) -> Expr:
    """What a tag names: an import, one of the option `components`, or a global component."""
    if "." in tag:
        return walker.dotted(tag.split("."))
    name = pascal_case(tag)
    if binding := walker.find(name) or ("-" in tag and walker.find(_camel_case(tag))):
        return binding.expr
    found: Expr = Special(GlobalComponent(walker.path, name))
    if walker.default_export is not UNKNOWN:
        listed = Attr(options, "components")
        spellings = dict.fromkeys((name, tag, _camel_case(tag)))
        found = Cast(either(*(Attr(listed, each) for each in spellings)), found)
    return found


def _camel_case(name: str) -> str:
    pascal = pascal_case(name)
    return pascal[:1].lower() + pascal[1:]
