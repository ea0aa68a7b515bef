"""Another program's `heat_cache.json`: maps of `scores` and `baselines` by symbol key."""

import json
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from synapse.memory.legacy.backup import back_up, draft_beside
from synapse.model.decoding import decode
from synapse.model.errors import InvalidInputError, StorageError
from synapse.model.migration import MergedRow, MigratedStore

_MEETING: dict[str, Callable[[Any, Any], Any]] = {"scores": operator.add, "baselines": max}


class HeatCache:
    """It is checked as it is read, and changed in memory until `save`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.time = int(path.stat().st_mtime)
            self._original = path.read_bytes()
            self._document = json.loads(decode(self._original))
            if not isinstance(self._document, dict):
                raise ValueError("it holds no JSON object")
            for name in _MEETING:
                if not isinstance(self._document.get(name), dict | None):
                    raise ValueError(f"its {name!r} is no JSON object")
            "".join(self.stored_keys()).encode()  # JSON can spell half a surrogate pair
        except (OSError, ValueError, RecursionError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise InvalidInputError(f"cannot read {path} as a heat cache: {reason}") from error

    def stored_keys(self) -> set[str]:
        """The symbol keys of the scores and the baselines."""
        return {key for name in _MEETING for key in self._document.get(name) or ()}

    def scores(self) -> dict[str, float | None]:
        """`None` stands for what is no heat: anything but a finite number above zero."""
        scores = self._document.get("scores") or {}
        return {k: float(v) if _is_number(v) and 0 < v < 1e100 else None for k, v in scores.items()}

    def rewrite(self, ids: Mapping[str, str]) -> MigratedStore:
        """Replace each key of `ids` with its id, and report what that changed."""
        rewritten, merged = {}, []
        for name, meet in _MEETING.items():
            if not (old := self._document.get(name)):
                continue
            new = {key: value for key, value in old.items() if key not in ids}
            rewritten[name] = len(old) - len(new)
            for key in filter(ids.__contains__, old):
                value, into = old[key], ids[key]
                if into not in new:
                    new[into] = value
                elif _is_number(value) and _is_number(new[into]):
                    new[into] = meet(new[into], value)
                    merged.append(MergedRow(name, key, into, {}))
                else:
                    dropped = {"value": json.dumps(value)} if value != new[into] else {}
                    merged.append(MergedRow(name, key, into, dropped))
            self._document[name] = new
        return MigratedStore(str(self.path), rewritten, tuple(merged))

    def back_up(self) -> str:
        """Copy the file as it was read, and give the copy's path."""
        with self._writing():
            return back_up(self.path, lambda draft: draft.write_bytes(self._original))

    def save(self) -> None:
        """Write it as ASCII, which reads alike in whichever code page its owner assumes."""
        text = json.dumps(self._document, indent=2).encode() + b"\n"
        with self._writing(), draft_beside(self.path, lambda d: d.write_bytes(text)) as draft:
            draft.replace(self.path)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(f"cannot migrate {self.path}: {error.strerror}") from error


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
