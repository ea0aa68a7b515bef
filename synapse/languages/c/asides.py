"""Includes, macros, and the names in text that the grammar does not get to see."""

import re
from collections.abc import Iterator, Set
from contextlib import contextmanager

from synapse.facts.expressions import UNKNOWN, Call, Import, Special
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.directives import Aside
from synapse.languages.c.names import look_up, qualified
from synapse.languages.c.standard import KEYWORDS
from synapse.languages.c.walker import CWalker
from synapse.languages.walker import comment_above, summary

_WORD = re.compile(rb"\w+")
_MENTION = re.compile(
    rb"(?P<member>(?:\.|->|#|>::)[\s\\]*+)?(?P<path>(?:::)?\b[A-Za-z_]\w*+(?:::[A-Za-z_]\w*+)*+)"
    rb"[\s\\]*+(?:(?=(?P<next>##|\(|[A-Za-z_]))|)"
)
_SPACES = re.compile(rb"[ \t]*")
_SEPARATOR = re.compile(rb"[()\[\]{},]")
_BEFORE_VALUES = frozenset({"return", "else", "do", "new", "throw", "case", "sizeof"})


def catch_up(walker: CWalker, offset: int) -> None:
    """Read the asides that start before `offset`."""
    while walker.asides and walker.asides[-1].start < offset:
        aside = walker.asides.pop()
        if aside.kind == "include":
            walker.note(c.INCLUDE, forms.Include(aside.name))
            walker.link(EdgeKind.IMPORTS, Import(walker.path, aside.name), aside.at)
        elif aside.kind == "define":
            _define_macro(walker, aside)
        elif aside.kind == "branch":
            walker.conditions = aside.conditions
        elif aside.kind == "undef":
            walker.macros.pop(aside.name, None)
        elif not aside.name.startswith("__attribute"):
            read_mentions(walker, aside.start, aside.end)


def lead_in(walker: CWalker, start: int) -> int:
    """Where a definition starts, with the erased macros that are on its first line."""
    for aside in walker.asides[-8:]:
        if aside.end > start:
            continue
        if aside.kind != "use" or not _SPACES.fullmatch(walker.plain, aside.end, start):
            break
        start = aside.start
    return start


@contextmanager
def open_symbol(
    walker: CWalker,
    name: str,
    kind: str,
    span: tuple[int, int],
    at: int,
    head_end: int,
    *,
    qualifier: str = "",
    member: bool = True,
) -> Iterator[Definition]:
    """`Builder.define`, with the signature that ends at `head_end`, the comment above, and the
    asides that lie inside. The name starts at `at`."""
    start = lead_in(walker, span[0])
    catch_up(walker, start)
    expanded, head_end = walker.expanded, min(head_end, start + 1000)
    maker = expanded.maker(start, span[1])
    first, last = expanded.written_span(start, head_end)
    head = expanded.source[first:last].decode("utf-8", "replace")
    if maker:
        head = walker.between(start, head_end)
    with walker.define(
        name,
        kind,
        (start, span[1]),
        at,
        signature=head,
        doc=summary(comment_above(expanded.source, first)),
        tags=("deprecated",) if _is_deprecated(head, name) else (),
        qualifier=qualifier,
        member=member,
    ) as definition:
        _note_conditions(walker, definition)
        if maker:
            macro = expanded.source[maker.start : maker.name_end].decode()
            walker.link(EdgeKind.REFERENCES, look_up(walker, c.CALLEE, macro))
        yield definition
        catch_up(walker, definition.end)


def read_mentions(
    walker: CWalker, start: int, end: int, hidden: Set[str] = frozenset(), *, deferred: bool = False
) -> None:
    """The calls and references in unparsed text, but for those of the `hidden` names.

    `deferred` text is a macro's body, which sees the macros that are defined after it too.
    """
    is_type, shadowed = False, set(hidden)
    for match in _MENTION.finditer(walker.plain, start, end):
        path, following = match["path"].decode(), match["next"]
        first, *rest = path.split("::")
        name = rest[-1] if rest else first
        follows_type = is_type and not name.isupper()
        before_word = bool(following) and following not in (b"##", b"(")
        is_type = before_word and not (name.isupper() or path in _BEFORE_VALUES or path in hidden)
        if follows_type and not is_type:
            shadowed.add(path)  # the text declares it
        if match["member"] or following == b"##" or path in KEYWORDS:
            continue
        if first in shadowed or first in walker.variables:
            continue
        mode = c.CALLEE if following == b"(" else c.VALUE
        if rest or is_type:
            mode = c.TYPE
        later = deferred and first in walker.own_macros
        target = look_up(walker, mode, first, later_macros=later) if first else c.GLOBAL
        for part in rest:
            target = qualified(walker, target, part, c.VALUE if part is name else c.TYPE)
        at = match.end("path") - len(name)
        if following == b"(":
            walker.call(Call(target, (UNKNOWN,) * _count_arguments(walker, match.end(), end)), at)
        else:
            walker.reference(target, at)


def _define_macro(walker: CWalker, aside: Aside) -> None:
    name = aside.name
    _, parenthesis, parameters = walker.plain[aside.at : aside.rest].partition(b"(")
    with walker.block():
        walker.prefix, walker.variables = "", {}  # a macro belongs to no namespace and no class
        with walker.define(
            name,
            "macro",
            (aside.start, aside.end),
            aside.at,
            signature=walker.between(aside.start, aside.end).partition("\n")[0].rstrip("\\"),
            doc=summary(walker.comment_above(aside.start)),
            member=False,
        ) as definition:
            _note_conditions(walker, definition)
            macro = forms.Macro(
                walker.path, definition.id, bool(parenthesis), bool(walker.conditions)
            )
            walker.declare(c.MACROS + name, c.MACRO, Special(macro))
            walker.macros[name] = None if walker.conditions else c.macro_function(macro)
            if parenthesis:
                walker.function_like.add(name)
            else:
                walker.function_like.discard(name)
            walker.caller = walker.place
            hidden = {name, *(word.decode() for word in _WORD.findall(parameters))}
            read_mentions(walker, aside.rest, aside.end, hidden, deferred=True)


def _note_conditions(walker: CWalker, definition: Definition) -> None:
    if walker.conditions:
        walker.note(definition.id, forms.Compiled(walker.conditions))


def _count_arguments(walker: CWalker, opening: int, end: int) -> int:
    """The arguments in the parentheses that open at an offset."""
    depth = commas = 0
    for match in _SEPARATOR.finditer(walker.plain, opening, min(end, opening + 2_000)):
        if match[0] == b",":
            if depth == 1:
                commas += 1
        elif match[0] in b"([{":
            depth += 1
        elif (depth := depth - 1) == 0:
            return commas + 1 if walker.plain[opening + 1 : match.start()].strip() else 0
    return commas + 1


def _is_deprecated(head: str, name: str) -> bool:
    """An attribute or a macro says so, outside the name and its parameters."""
    if "deprecated" not in head.lower():
        return False
    named = rf"(?<!\w){re.escape(name)}(?!\w)\s*(?:\([^()]*\))?"
    return "deprecated" in re.sub(named, "", head).lower()
