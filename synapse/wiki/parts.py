"""The parts of a project: its folders of code, the small ones folded into those around them."""

import posixpath
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from synapse.facts.file import EdgeKind
from synapse.model.records import Symbol
from synapse.queries.standing import Standing, standing
from synapse.store.catalog import network
from synapse.store.catalog.reader import Catalog

_USES = (
    EdgeKind.CALLS,
    EdgeKind.REFERENCES,
    EdgeKind.EXTENDS,
    EdgeKind.IMPLEMENTS,
    EdgeKind.INVOKES_COMMAND,
    EdgeKind.REQUESTS,
)
_ASIDE = re.compile(
    r"(?:^|/)(?:_*(?:tests?|specs?|e2e|mocks?|fixtures?)_*|testdata|examples?|samples?|demos?|docs?"
    r"|benchmarks?|benches|vendor|third_party|migrations|\.\w+)/|[._](?:test|spec|stories)\.\w+\Z"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py|tests\.py)\Z",
    re.IGNORECASE,
)
_MOST_PARTS = 30
_LEAST_SHARE = 1 / 40  # of all symbols, below which a folder is folded into the one around it


@dataclass
class Part:
    """A folder with its symbols. `needs` counts its uses of each other part, by folder."""

    folder: str
    symbols: list[Symbol] = field(default_factory=list)
    needs: Counter[str] = field(default_factory=Counter)


@dataclass
class Layout:
    """The `parts` by folder, and for each symbol's id the other files that use it.

    Tests and examples count among those: they show what a library's own users call.
    """

    parts: dict[str, Part]
    users: defaultdict[str, set[str]]


def layout(catalog: Catalog) -> Layout:
    """Tests, examples and generated code belong to no part, unless there is nothing else."""
    written = {n: s for n, s in catalog.symbols() if standing(s) is Standing.CODE}
    code = {n: s for n, s in written.items() if not _ASIDE.search(s.file)} or written
    code = {n: s for n, s in code.items() if "test" not in s.tags}
    homes = _homes(Counter(posixpath.dirname(symbol.file) for symbol in code.values()))
    parts = {folder: Part(folder) for folder in sorted(set(homes.values()))}

    def part_of(symbol: Symbol) -> Part:
        return parts[homes[posixpath.dirname(symbol.file)]]

    for symbol in sorted(code.values(), key=lambda symbol: symbol.id):
        part_of(symbol).symbols.append(symbol)
    users = defaultdict[str, set[str]](set)
    for _, source, target in network.pairs(catalog, _USES):
        if source in written and target in code and written[source].file != code[target].file:
            users[code[target].id].add(written[source].file)
            if source in code and part_of(code[source]) is not part_of(code[target]):
                part_of(code[source]).needs[part_of(code[target]).folder] += 1
    return Layout(parts, users)


def _homes(sizes: Counter[str]) -> dict[str, str]:
    """For each folder, the one that stands for it. The smallest is folded first."""
    homes, least = {folder: folder for folder in sizes}, sizes.total() * _LEAST_SHARE
    while inner := [folder for folder in sizes if "/" in folder]:
        smallest = min(inner, key=lambda folder: (sizes[folder], -folder.count("/"), folder))
        if sizes[smallest] >= least and len(sizes) <= _MOST_PARTS:
            break
        outer = posixpath.dirname(smallest)
        sizes[outer] += sizes.pop(smallest)
        homes = {folder: outer if home == smallest else home for folder, home in homes.items()}
    # A part that gathered only one branch is named after that.
    members: dict[str, list[str]] = {}
    for folder, home in homes.items():
        members.setdefault(home, []).append(folder)
    return {folder: posixpath.commonpath(members[home]) for folder, home in homes.items()}
