"""What a citation means in the index as it is."""

import os
import re
from collections.abc import Container, Sequence

from synapse.citations.reading import Citation
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.citing import last_name, meanings
from synapse.model.ids import SymbolId
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot

_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*")
_COMMENT_LINE = re.compile(r"^[ \t]*(?:#[# ]|//|/?\*[* ]|--).*", re.MULTILINE)
_MOST_ANCESTORS = 30


def candidates(catalog: Catalog, citation: Citation) -> list[str]:
    """The symbols that it may mean. It binds if there is just one."""
    for path in citation.paths:
        if outline := catalog.outline(path):
            return [on_line(outline, citation.at)]
    return meanings(citation.name, catalog.ids_named(last_name(citation.name)))


def is_absent(snapshot: Snapshot, citation: Citation) -> bool:
    """Whether nothing at all answers to it: no symbol, and no file or folder."""
    exists = any(os.path.lexists(os.path.join(snapshot.root, path)) for path in citation.paths)
    return not exists and not candidates(snapshot.catalog, citation)


def on_line(outline: Sequence[Definition], line: int) -> str:
    """The id of the innermost symbol there; the module's for line 0."""
    around = [each for each in outline if each.start_line <= line <= each.end_line]
    return (around[-1] if around else outline[0]).id


def still_holds(catalog: Catalog, citation: Citation, former_id: str) -> bool:
    """Whether an absent name may be right all the same, or may never have meant that symbol."""
    former = SymbolId.parse(former_id)
    if former.kind == "module":
        return False
    name = last_name(citation.name)
    owner = former.qualified_name.rpartition(".")[0]
    # A plain word, such as `path`, is a member's or a variable's name mostly by chance.
    if _PLAIN_WORD.fullmatch(citation.text) and (owner or former.kind in ("variable", "constant")):
        return True
    word = re.escape(name)
    alias = rf"\b(?:import|use|export|as)\b[^\n]*\b{word}\b|^[ \t]*(?:self\.|this\.)?{word}\s*[=:,]"
    quoted = rf"[\"'](?:{word}|{re.escape(citation.name)})[\"']"
    if re.search(f"{alias}|{quoted}", catalog.source(former.file).decode(), re.MULTILINE):
        return True
    return bool(owner) and _is_inherited(catalog, former.file, owner, name)


def still_spelled(catalog: Catalog, names: set[str], ignored: Container[str]) -> set[str]:
    """The names and paths that stand in some line of code, outside the `ignored` files."""
    found: set[str] = set()
    for path, language in catalog.indexed_files() if names else ():
        if language in ("markdown", "rst") or path in ignored:
            continue
        text = catalog.source(path).decode()
        if present := [name for name in names - found if name in text]:
            code = _COMMENT_LINE.sub("", text)
            found.update(n for n in present if re.search(rf"(?<!\w){re.escape(n)}(?!\w)", code))
    return found


def _is_inherited(catalog: Catalog, file: str, owner: str, name: str) -> bool:
    """Whether a member has only moved into a base of its class."""
    classes = catalog.named(owner.rpartition(".")[2])
    pending = [n for n, each in classes.items() if each.file == file] or list(classes)
    for number in pending:
        bases = catalog.edges_out_of([number], [EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS])
        if len(pending) < _MOST_ANCESTORS:
            pending += (edge.target for edge in bases if edge.target not in pending)
    homes = catalog.edges_out_of(catalog.named(name), [EdgeKind.MEMBER_OF])
    return any(edge.target in pending for edge in homes)
