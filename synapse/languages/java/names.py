"""Where Java's names are its own: what a class inherits from the JDK hides what is around it."""

from functools import cache
from importlib.resources import files

from synapse.facts.language import World
from synapse.facts.values import Instance
from synapse.languages.nominal import members
from synapse.languages.nominal.names import Names
from synapse.languages.nominal.vocabulary import is_foreign, name_of


class JavaNames(Names):
    """Knows the methods of the JDK's usual base classes, by name."""

    def inherits_unseen(self, world: World, owner: Instance, name: str) -> bool:
        foreign = (a for a in members.lineage(world, owner) if is_foreign(a.type))
        return any(name in _methods().get(name_of(ancestor), ()) for ancestor in foreign)


def is_usual_method(name: str) -> bool:
    """Whether one of those classes has a method of this name."""
    return any(name in names for names in _methods().values())


@cache
def _methods() -> dict[str, frozenset[str]]:
    text = files("synapse.languages.java").joinpath("inherited.txt").read_text("utf-8")
    known: dict[str, frozenset[str]] = {}
    for line in text.replace("\n    ", " ").splitlines()[1:]:
        head, _, own = line.partition(":")
        name, _, base = head.partition(" ")
        known[name] = known.get(base, frozenset()).union(own.split())
    return known
