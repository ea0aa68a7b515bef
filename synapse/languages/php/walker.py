"""What PHP's query cannot say."""

from collections.abc import Sequence

from synapse.facts.expressions import Expr, Special
from synapse.languages.declarative.forms import FullName
from synapse.languages.declarative.walker import QueryWalker


class PhpWalker(QueryWalker):
    """A file alone tells the full name of each class that it names."""

    def meaning(self, parts: Sequence[str]) -> Expr:
        if not parts[0]:
            return Special(FullName(tuple(parts[1:])))
        start = self.imported.get(parts[0]) or (*filter(None, self.package.split(".")), parts[0])
        return Special(FullName((*start, *parts[1:])))

    def bare(self, name: str, *, is_called: bool) -> Expr:
        """A function that its namespace lacks is a global one."""
        parts = self.split(name)
        return super().meaning(parts) if is_called and len(parts) == 1 else self.meaning(parts)
