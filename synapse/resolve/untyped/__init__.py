"""A second try at the calls that types and scopes leave unbound. Its edges are marked as inferred.

Start at `calls.py`. `inference.py` evaluates a callee again, and now also follows what other code
passes and stores, which `arguments.py` finds. Where a receiver is still unknown, `usage.py` seeks
the one class that has the members used on it. `families.py` knows who inherits from whom. None of
this feeds the edges that are certain.
"""

from synapse.resolve.untyped.calls import UntypedCalls

__all__ = ["UntypedCalls"]
