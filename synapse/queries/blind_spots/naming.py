"""Whether a piece of text that has a symbol's name is likely to mean that symbol."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from synapse.model.ids import TYPE_KINDS
from synapse.model.records import Symbol

_WORD = re.compile(r"[\w$-]+")
_SEVERAL_WORDS = re.compile(r"[A-Za-z0-9]_[A-Za-z]|[a-z0-9][A-Z]")
_RECEIVER = re.compile(r"([\w$]*)\)?(?:\??\.|::|->)\Z")
_FILE_ENDING = re.compile(r"""\.[a-z]{2,4}["']""")
_FILTER_OR_TAG = re.compile(r"(?:\|\s?|\{%-?\s*)\Z")


class Sought(NamedTuple):
    """A symbol, with what tells its name from others like it.

    `owner` is the name of the type or namespace that holds it. It `is_unique` if no other symbol
    has its name. `users` are the files that are known to use it.
    """

    symbol: Symbol
    owner: str
    is_unique: bool
    users: Collection[str]

    @property
    def is_distinctive(self) -> bool:
        """Whether its name is of several words, which prose and other code seldom have too."""
        return bool(_SEVERAL_WORDS.search(self.symbol.name))

    def is_named_by_path(self, context: str) -> bool:
        """Whether the dotted path `context` leads to it, as `shop.money.` does to `rebate`.

        It may also lead to a module that imports it, which is where a test patches it.
        """
        words = _WORD.findall(context)
        if not words or self.owner:
            return words[-1:] == [self.owner]
        *folders, stem = _segments(self.symbol.file)
        is_rooted = len(words) > 1 and words[0] in folders
        if words[-1] == stem:
            return len(words) == 1 or words[-2] in folders
        if words[-1] in folders:
            return is_rooted or self.is_distinctive or self.symbol.kind in TYPE_KINDS
        return is_rooted and words[-1] in (_segments(user)[-1] for user in self.users)

    def is_looked_up_in(self, holder: str) -> bool:
        """Whether a reflective call may find it in the expression `holder`."""
        homes = [self.owner] if self.owner else _segments(self.symbol.file)[-2:]
        named = {word.lower() for word in _WORD.findall(holder)}
        return (self.is_unique and self.is_distinctive) or any(h.lower() in named for h in homes)

    def is_imported_by(self, spec: str) -> bool:
        """Whether an import that did not resolve may be of its file, or of a folder above that."""
        words = _WORD.findall(re.sub(r"\.(?:[cm]?[jt]sx?|h\w*)\Z", "", spec))
        path = _segments(self.symbol.file)
        if not spec[:1].isalnum():  # it starts with an alias or a dot, which may stand for anything
            return bool(words) and words[-1] in path
        # One word is more often a dependency than a folder of the same name.
        return set(words) <= set(path) and (len(words) > 1 or words == path[-1:])

    def is_used_between(self, before: str, after: str) -> bool:
        """Whether its name, between these texts in code that is not read, is a use of it."""
        if before.endswith("/") or _FILE_ENDING.match(after):
            return False
        receiver = _RECEIVER.search(before)
        is_applied = after.startswith("(") or bool(_FILTER_OR_TAG.search(before))
        if not self.owner:
            if receiver:
                return self.is_named_by_path(receiver[1])
            return is_applied or (self.is_distinctive and not after.startswith("="))
        if receiver and self._is_like_owner(receiver[1]):
            return True
        return self.is_distinctive and self.is_unique and (bool(receiver) or is_applied)

    def _is_like_owner(self, variable: str) -> bool:
        """As `cart` and `old_cart` are like `Cart`, and `item` is like `LineItem`."""
        word, owner = variable.replace("_", "").lower(), self.owner.lower()
        return len(word) > 2 and (word.endswith(owner) or owner.endswith(word))


def _segments(path: str) -> list[str]:
    return posixpath.splitext(path)[0].split("/")
