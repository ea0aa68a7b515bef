"""A project of several files as one string, and the graph that it comes to."""

import re
import textwrap
from dataclasses import dataclass

from synapse.facts.file import EdgeKind, Facts
from synapse.facts.language import Borrower
from synapse.languages import Classifier, language
from synapse.model.settings import Limits
from synapse.resolve import Overlay, Project, resolve
from synapse.resolve.evaluator import Evaluator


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
    names = {path: classify(path, text.encode()) for path, text in sources.items()}
    languages = {path: language(name) for path, name in names.items() if name}
    facts = _extract({path: sources[path].encode() for path in languages}, languages)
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


def _extract(sources, languages):
    borrowers = {path: each for path, each in languages.items() if isinstance(each, Borrower)}
    prefaces = {path: each.preface(path, sources[path]) for path, each in borrowers.items()}
    lent = {path: Facts(declarations=preface.declarations) for path, preface in prefaces.items()}
    project, facts = Project(Overlay(lent), language), {}
    for path, each in languages.items():
        if path in borrowers:
            loan = each.borrow(Evaluator(project, each, ()), path, prefaces[path].wants)
            facts[path] = each.extract(path, sources[path], Limits(), loan)
        else:
            facts[path] = each.extract(path, sources[path], Limits())
    return facts
