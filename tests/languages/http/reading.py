"""A derived project's routes and requests, in the words that a test would use."""

from synapse.facts.file import Role


def served(graph):
    """Each method and whole URL, with the qualified names of its handlers."""
    found = {}
    for address in graph.addresses:
        if address.role is Role.SERVED:
            handlers = graph.targets(address.symbol, "ROUTES_TO")
            found.setdefault(address.text, []).extend(_names(graph, handlers))
    return {url: " ".join(sorted(names)) for url, names in found.items()}


def requests(graph):
    """Each function that makes a request, with the handlers that it reaches or why it has none."""
    found = {}
    for address in graph.addresses:
        if address.role is not Role.SERVED:
            outcomes = found.setdefault(graph.symbols[address.symbol].qualified_name, set())
            if address.role is not Role.LINKED:
                outcomes.add(f"({address.role})")
            for route in graph.targets(address.symbol, "REQUESTS"):
                outcomes.update(_names(graph, graph.targets(route, "ROUTES_TO") or [route]))
    return {caller: " ".join(sorted(outcomes)) for caller, outcomes in found.items()}


def _names(graph, ids):
    return [graph.symbols[each].qualified_name for each in ids]
