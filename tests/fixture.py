"""A project of several files as one string, and the graph that it comes to."""

import re
import textwrap
from dataclasses import dataclass

from synapse.facts.file import EdgeKind
from synapse.languages import Classifier, language
from synapse.model.settings import Limits
from synapse.resolve import Overlay, Project, resolve


def files(text):
    """Split `text` at lines of the form `--- path`."""
    _, *parts = re.split(r"^--- (.+)\n", textwrap.dedent(text), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@dataclass
class Derived:
    symbols: dict
    edges: dict
    unbound: set
    diagnostics: list
    facts: dict
    addresses: list

    def pairs(self, kind="CALLS"):
        return {(source, target) for k, source, target in self.edges if k == kind}

    def targets(self, source, kind="CALLS"):
        """Where the edges of one kind lead from a symbol, which must exist."""
        assert source in self.symbols, sorted(self.symbols)
        return {target for start, target in self.pairs(kind) if start == source}


def derive(sources):
    """Extract and resolve in memory. `sources` is fixture text, or paths with their texts."""
    sources = files(sources) if isinstance(sources, str) else sources
    classify = Classifier({})
    languages = {path: language(name) for path in sources if (name := classify(path))}
    facts = {p: each.extract(p, sources[p].encode(), Limits()) for p, each in languages.items()}
    project = Project(Overlay(facts), language)
    derived = Derived({}, {}, set(), [], facts, [])
    for path, each in facts.items():
        derived.symbols |= {definition.id: definition for definition in each.outline}
        derived.diagnostics += each.diagnostics
        resolution = resolve(project, languages[path], each.body)
        for link in resolution.links:
            key = EdgeKind(link.kind).name, link.source, link.target
            derived.edges[key] = max(link.confidence, derived.edges.get(key, 0))
        derived.addresses += resolution.addresses
        derived.unbound |= {(calls.caller, calls.name) for calls in resolution.unbound}
    for _, source, target in derived.edges:
        assert source in derived.symbols and target in derived.symbols, (source, target)
    return derived
