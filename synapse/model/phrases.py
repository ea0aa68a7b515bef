"""Words for edges, broken uses and numbers, so that a terminal and an editor say the same."""

from typing import TYPE_CHECKING

from synapse.model.ids import SymbolId

if TYPE_CHECKING:
    from synapse.model.changes import Broken

_VERBS = {
    "DATA_FLOWS": "feeds",
    "DISPATCH": "may run",
    "INVOKES_COMMAND": "invokes",
    "MEMBER_OF": "is in",
    "REFERENCES": "uses",
}


def verb(edge: str | None) -> str:
    """An edge as what its source does to its target."""
    return _VERBS.get(edge, edge.lower().replace("_", " ")) if edge else ""


def breakage(site: "Broken") -> str:
    """What a broken use does, and why that no longer works."""
    if site.reason == "signature":
        return f"{verb(site.edge)} {short_name(site.target)}: {site.detail}"
    if site.edge == "REQUESTS":
        fate = (
            "no route serves that URL now" if site.certain else "another route now takes that URL"
        )
        heir = f", which is now {short_name(site.became)}" if site.became else ""
        return f"requests {short_name(site.target)}{heir}; {fate}"
    fate = f"which is now {site.became}" if site.became else "which is gone"
    doubt = (
        ""
        if site.certain or site.edge == "OVERRIDES"
        else "; it may now reach a builtin or a dependency"
    )
    return f"{verb(site.edge)} {short_name(site.target)}, {fate}{doubt}"


def short_name(symbol_id: str) -> str:
    """A symbol's qualified name, or a module's file."""
    parts = SymbolId.parse(symbol_id)
    return parts.file if parts.kind == "module" else parts.qualified_name


def count(number: int, noun: str) -> str:
    """A number with its noun, in the plural where it needs one."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def excerpt(text: str, width: int) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= width else f"{line[: width - 1]}…"
