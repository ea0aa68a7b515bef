"""Which live symbols a key of an older scheme could mean."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from synapse.model.ids import TYPE_KINDS, ordinal_of
from synapse.model.migration import Outcome, StoredKey
from synapse.model.records import Symbol
from synapse.store.catalog.reader import Catalog

_LINE_KEYED = re.compile(r"(sym_[0-9a-f]{8}_\w*_)[0-9]+")
_TRAIT_IMPL = re.compile(r"<&?(?:mut |dyn )?(.+?) as .*>\Z")


def classify(catalog: Catalog, keys: Iterable[str]) -> dict[str, StoredKey]:
    """The outcome for each key, in sorted order."""
    forms = {key: _without_line(key) for key in sorted(set(keys))}
    meant: dict[str, set[str]] = {form: set() for form in forms.values()}
    for path, _ in catalog.indexed_files() if forms else ():
        for form, symbol in _former_keys(path, list(catalog.in_file(path).values())):
            if form in meant:
                meant[form].add(symbol.id)
    return {
        key: StoredKey(key, _outcome(key, meant[form]), tuple(sorted(meant[form])))
        for key, form in forms.items()
    }


def rewrites(keys: Mapping[str, StoredKey]) -> dict[str, str]:
    """The id for each key that migrates. No such id migrates in its turn: it is current."""
    return {key: found.candidates[0] for key, found in keys.items() if found.outcome == "migrate"}


def settled_ids(keys: Mapping[str, StoredKey]) -> dict[str, str]:
    """The id for each key that means one symbol, be it the key itself."""
    return rewrites(keys) | {k.key: k.key for k in keys.values() if k.outcome == "already_current"}


def _outcome(key: str, candidates: set[str]) -> Outcome:
    if not candidates:
        return "orphaned"
    if key in candidates:
        return "already_current"
    return "migrate" if len(candidates) == 1 else "ambiguous"


def _without_line(key: str) -> str:
    match = _LINE_KEYED.fullmatch(key)
    return f"{match[1]}0" if match else key


def _former_keys(path: str, symbols: list[Symbol]) -> Iterator[tuple[str, Symbol]]:
    """Each key that some scheme gave to one of a file's symbols, which come in source order."""
    path_hash = hashlib.md5(path.encode(), usedforsecurity=False).hexdigest()[:8]
    scopes = {symbol.qualified_name: symbol for symbol in symbols}
    earlier = Counter[str]()
    for symbol in symbols:
        name, kind, ordinal = symbol.name, symbol.kind, ordinal_of(symbol.id)
        owner = _enclosing_type(symbol, scopes)
        typed = f"{path}:{owner}.{name}:{kind}" if owner else f"{path}:{name}:{kind}"
        forms = {
            symbol.id,
            symbol.id if ordinal else f"{symbol.id}:0",
            f"{path}:{name}:{kind}",
            f"{path}::{name}",
            # A key without an ordinal may be from before there were any, so it means all of
            # `<X as A>.f` and `<X as B>.f`. One with an ordinal counted among those two.
            f"{typed}:{ordinal}" if ordinal else typed,
            f"{typed}:{earlier[typed]}",
            *(f"sym_{path_hash}_{re.sub(other, '_', name)}_0" for other in (r"\W", "(?a)\\W")),
        }
        earlier[typed] += 1
        yield from ((form, symbol) for form in forms)


def _enclosing_type(symbol: Symbol, scopes: Mapping[str, Symbol]) -> str:
    """A method's type need not be in its file, so it is read off the qualified name."""
    while scope := symbol.qualified_name.removesuffix(symbol.name).removesuffix("."):
        if impl := _TRAIT_IMPL.search(scope):
            return impl[1]
        outer = scopes.get(scope)
        if symbol.kind == "method" or outer is None or outer.kind in TYPE_KINDS:
            return scope.rpartition(".")[2]
        if outer is symbol:
            break
        symbol = outer
    return ""
