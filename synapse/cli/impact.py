"""An impact, for a terminal and as a Mermaid diagram."""

from itertools import pairwise

from synapse.cli.output import BOLD, DIM, GREEN, RED, YELLOW, say
from synapse.cli.sections import BLIND_SPOTS, blind_spot_rows, rune_row, section, symbol_row
from synapse.model.ids import SymbolId
from synapse.model.phrases import count, verb
from synapse.model.questions import Impact, ImpactRow
from synapse.system.terminal import one_line

_COLOURS = {"LOW": GREEN, "MEDIUM": YELLOW, "HIGH": RED, "CRITICAL": RED}


def show_impact(impact: Impact, most: int) -> None:
    """Print the risk, and the first `most` rows of each list."""
    say(f"{impact.symbol.id}: {count(sum(impact.reached), 'symbol')} reached", BOLD)
    say(f"Risk {impact.risk} ({impact.risk_reason})", _COLOURS[impact.risk])
    if not impact.symbols:
        say("No edge that could be bound leads any further.", DIM)
    for depth, total in enumerate(impact.reached, 1):
        rows = [
            symbol_row(row, _how(row), row.line) for row in impact.symbols if row.depth == depth
        ]
        section(f"Depth {depth}", rows, most, total)
        if total and not rows:
            say(f"\nDepth {depth} ({total:,}): all cut; --budget shows them", DIM)
    sites = [(f"{s.file}:{s.line}", f"{s.name}(…)") for s in impact.unresolved_sites]
    section("Calls that could not be bound, and may belong here", sites, most, impact.unresolved)
    section(BLIND_SPOTS, blind_spot_rows(impact.blind_spots), most)
    section("Flows touched", [symbol_row(s) for s in impact.flows], most, impact.flow_count)
    section("Tests reached", [symbol_row(s) for s in impact.tests], most, impact.test_count)
    section("Communities crossed", [(label,) for label in impact.communities], most)
    section("Runes on the way", [rune_row(rune) for rune in impact.runes], most)


def mermaid(impact: Impact) -> str:
    """A flowchart whose arrows run as edges do, from the user to what it uses."""
    nodes = {impact.symbol.id: "n0"}
    arrows: dict[tuple[str, str], str] = {}
    for row in impact.symbols:
        way = [nodes.setdefault(i, f"n{len(nodes)}") for i in (*row.via, row.id)]
        steps = [(b, a) if row.direction == "in" else (a, b) for a, b in pairwise(way)]
        for step in steps[:-1]:  # through a base method, or a symbol that the budget cut
            arrows.setdefault(step, "-.->")
        arrows[steps[-1]] = f"-->|{verb(row.edge)}{', inferred' if row.inferred else ''}|"
    lines = ["flowchart LR"]
    for symbol_id, node in nodes.items():
        parts = SymbolId.parse(symbol_id)
        lines.append(f'  {node}["{_plain(parts.qualified_name)}<br/>{_plain(parts.file)}"]')
    lines += [f"  {source} {arrow} {target}" for (source, target), arrow in arrows.items()]
    if impact.truncated:
        lines.append(f'  cut["and {sum(impact.reached) - len(impact.symbols):,} more"]')
    return "\n".join([*lines, "  style n0 stroke-width:3px", ""])


def _how(row: ImpactRow) -> str:
    """How a row relates to the symbol before it on the way."""
    before = SymbolId.parse(row.via[-1]).qualified_name
    if row.direction == "in":
        relation = f"{verb(row.edge)} {before}"
    elif row.edge == "OVERRIDES":
        relation = f"overrides, or is overridden by, {before}"
    else:
        relation = f"{before} {verb(row.edge)} it"
    if row.inferred:
        return f"{relation} (inferred)"
    if row.confidence < 1:
        return f"{relation} (one of several possible targets)"
    return relation


def _plain(text: str) -> str:
    """Text with its punctuation as entities, which mean nothing to Mermaid, Markdown or HTML."""
    return "".join(c if c.isalnum() or c in " ./-" else f"#{ord(c)};" for c in one_line(text))
