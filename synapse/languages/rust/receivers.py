"""Which method a receiver reaches first, where a trait is implemented for `T` and for `&T`.

The compiler tries the receiver's type as it is, then borrowed, then mutably borrowed, and then the
same for what it refers to. The first method whose `self` has that type is called.
"""

from typing import Final

from synapse.facts.expressions import form_of
from synapse.facts.language import World
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.forms import Takes
from synapse.languages.rust.impls import Offer

_BORROWS: Final = "", "&", "&mut"


def reached_first(world: World, offers: list[Offer], reference: str) -> list[Offer]:
    """The offers that a receiver reaches first, which is a `reference` or perhaps one."""
    taken = [_taken(world, offer) for offer in offers]
    reached: set[str] = set()
    for kind in _BORROWS if reference == v.PERHAPS_REFERENCE else (reference,):
        tried = [borrow + step for step in (kind, "") for borrow in _BORROWS]
        reached.add(next((each for each in tried if each in taken), ""))
    return [offer for offer, each in zip(offers, taken, strict=True) if each in reached] or offers


def _taken(world: World, offer: Offer) -> str:
    """What stands before `T` in the type of a method's `self`, such as `&&`."""
    method = offer.declarations[0]
    noted = world.declared(method.scope, v.TAKES + method.name)
    takes = form_of(noted[0].value, Takes) if noted else None
    return (takes.reference if takes else "&") + offer.impl.reference
