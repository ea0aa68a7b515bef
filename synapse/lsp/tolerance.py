"""Reading `initialize` from clients that are newer, older or looser than our protocol library.

The library refuses a whole message for one value that it does not know, such as VS Code's
`trace: "compact"`. The protocol asks a server to ignore such values.
"""

from collections.abc import Callable
from typing import Any


def readable_part(params: object, can_read: Callable[[object], bool]) -> object:
    """The parameters of `initialize`, without whatever `can_read` would refuse them for."""
    if not isinstance(params, dict) or can_read(params):
        return params
    kept: dict[str, Any] = {"capabilities": {}}
    _copy_readable(params, kept, lambda: can_read(kept))
    return kept


def _copy_readable(
    given: dict[str, Any], kept: dict[str, Any], is_read: Callable[[], bool]
) -> None:
    """Try each value whole, and failing that its parts."""
    for key, value in given.items():
        before = dict(kept)
        kept[key] = value
        if is_read():
            continue
        kept[key] = [] if isinstance(value, list) else {}
        if not isinstance(value, dict | list) or not is_read():
            kept.clear()
            kept.update(before)
        elif isinstance(value, dict):
            _copy_readable(value, kept[key], is_read)
        else:
            for item in value:
                kept[key].append(item)
                if not is_read():
                    kept[key].pop()
