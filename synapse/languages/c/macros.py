"""Includes, macros, and the names in text that the grammar does not get to see."""

import re

from synapse.facts.expressions import UNKNOWN, Call, Function, Import, Positional
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.c import vocabulary as c
from synapse.languages.c.directives import Aside
from synapse.languages.c.names import Names
from synapse.languages.c.standard import KEYWORDS
from synapse.languages.walker import Syntax, summary

_WORD = re.compile(rb"\w+")
_MENTION = re.compile(
    rb"(?P<member>(?:\.|->|#|>::)[\s\\]*+)?(?P<path>(?:::)?\b[A-Za-z_]\w*+(?:::[A-Za-z_]\w*+)*+)"
    rb"[\s\\]*+(?:(?=(?P<next>##|\(|[A-Za-z_]))|)"
)
_SPACES = re.compile(rb"[ \t]*")
_SEPARATOR = re.compile(rb"[()\[\]{},]")
_BEFORE_VALUES = frozenset({"return", "else", "do", "new", "throw", "case", "sizeof"})


class Macros(Names):
    """`asides` are read in step with the tree, so that each falls to the definition around it."""

    def __init__(
        self, path: str, source: bytes, syntax: Syntax, plain: bytes, asides: list[Aside]
    ) -> None:
        super().__init__(path, source, syntax)
        self.plain = plain
        self._asides = sorted(asides, reverse=True)
        self._own = {aside.name for aside in asides if aside.kind == "define"}

    def catch_up(self, offset: int) -> None:
        """Read the asides that start before `offset`."""
        while self._asides and self._asides[-1].start < offset:
            aside = self._asides.pop()
            if aside.kind == "include":
                self.declare(c.FILE + self.path, c.INCLUDE, Positional("", (aside.name,)))
                self.link(EdgeKind.IMPORTS, Import(self.path, aside.name), aside.at)
            elif aside.kind == "define":
                self._macro(aside)
            elif aside.kind == "branch":
                self.conditions = aside.conditions
            elif aside.kind == "undef":
                self.macros.pop(aside.name, None)
            elif not aside.name.startswith("__attribute"):
                self.mentions(aside.start, aside.end, frozenset(), deferred=False)

    def lead_in(self, start: int) -> int:
        """Where a definition starts, with the erased macros that are on its first line."""
        for aside in self._asides[-8:]:
            if aside.end > start:
                continue
            if aside.kind != "use" or not _SPACES.fullmatch(self.plain, aside.end, start):
                break
            start = aside.start
        return start

    def begin(
        self,
        name: str,
        kind: str,
        span: tuple[int, int],
        at: int,
        head_end: int,
        *,
        qualifier: str = "",
        member: bool = True,
    ) -> Definition:
        """`open`, with the signature that ends at `head_end` and the comment above."""
        start = self.lead_in(span[0])
        self.catch_up(start)
        head = self.between(start, min(head_end, start + 1000))
        definition = self.open(
            name,
            kind,
            (start, span[1]),
            at,
            signature=head,
            doc=summary(self.comment_above(start)),
            tags=("deprecated",) if "deprecated" in head.replace(name, "").lower() else (),
            qualifier=qualifier,
            member=member,
        )
        self._note_conditions(definition)
        return definition

    def end(self) -> None:
        self.catch_up(self.outline[self.place].end)
        self.close()

    def mentions(self, start: int, end: int, hidden: frozenset[str], *, deferred: bool) -> None:
        """The calls and references in unparsed text. `deferred` text sees later macros too."""
        declared, shadowed = False, set(hidden)
        for match in _MENTION.finditer(self.plain, start, end):
            path, following = match["path"].decode(), match["next"]
            first, *rest = path.split("::")
            name = rest[-1] if rest else first
            is_name = declared and not name.isupper()
            declared = bool(following) and following not in b"##(" and path not in _BEFORE_VALUES
            declared = declared and not name.isupper() and path not in hidden
            if is_name and not declared:
                shadowed.add(path)
            if match["member"] or following == b"##" or first in shadowed or path in KEYWORDS:
                continue
            if first in self.variables:
                continue
            mode = c.TYPE if rest or declared else c.CALLEE if following == b"(" else c.VALUE
            later = deferred and first in self._own
            target = self.lookup(mode, first, later_macros=later) if first else c.GLOBAL
            for part in rest:
                target = self.qualified(target, part, c.TYPE if part is not name else c.VALUE)
            at = match.end("path") - len(name)
            if following == b"(":
                self.call(Call(target, (UNKNOWN,) * self._count(match.end(), end)), at)
            else:
                self.reference(target, at)

    def _macro(self, aside: Aside) -> None:
        name, around = aside.name, self.enter()
        prefix, self.prefix = self.prefix, ""  # a macro belongs to no namespace and no class
        definition = self.open(
            name,
            "macro",
            (aside.start, aside.end),
            aside.at,
            signature=self.between(aside.start, aside.end).partition("\n")[0].rstrip("\\"),
            doc=summary(self.comment_above(aside.start)),
            member=False,
        )
        self._note_conditions(definition)
        parameters = self.plain[aside.at : aside.rest].partition(b"(")
        value = Function(definition.id, variadic=True)
        flags = c.CONDITIONAL if self.conditions else ""
        entry = c.Entry(c.MACRO, self.path, flags, parameters[1].decode(), "", value, UNKNOWN)
        self.declare(c.MACROS + name, c.MACRO, entry.packed())
        self.macros[name] = None if self.conditions else value
        (self.function_like.add if parameters[1] else self.function_like.discard)(name)
        self.caller, self.variables = self.place, {}
        hidden = frozenset({name, *(word.decode() for word in _WORD.findall(parameters[2]))})
        self.mentions(aside.rest, aside.end, hidden, deferred=True)
        self.close()
        self.prefix = prefix
        self.leave(around)

    def _note_conditions(self, definition: Definition) -> None:
        if self.conditions:
            self.declare(c.FILE + self.path, definition.id, Positional("", self.conditions))

    def _count(self, opening: int, end: int) -> int:
        """The arguments in the parentheses that open at an offset."""
        depth = commas = 0
        for match in _SEPARATOR.finditer(self.plain, opening, min(end, opening + 2_000)):
            if match[0] == b",":
                commas += depth == 1
            elif match[0] in b"([{":
                depth += 1
            elif (depth := depth - 1) == 0:
                return commas + bool(self.plain[opening + 1 : match.start()].strip())
        return commas + 1
