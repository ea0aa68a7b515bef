"""The prefaces of files, which tell what each borrows from the others. See `scan/loans.py`."""

from collections.abc import Sequence

from apsw import Connection

from synapse.facts import lookups
from synapse.facts.file import Declaration, Resolution
from synapse.facts.packed import PackedPreface, comparable_declarations, unpack_declarations
from synapse.store.catalog import dependents
from synapse.store.catalog.reader import Catalog
from synapse.store.catalog.schema import scope_key
from synapse.store.sqlite import put_rows


class Prefaces:
    """A `FactSource` of the prefaces alone. They have no symbols."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def contributors(self, scope: str) -> Sequence[str]:
        query = "SELECT path FROM preface_scopes JOIN prefaces ON number = preface WHERE key = ?"
        return [path for (path,) in self._catalog.rows(query, scope_key(scope))]

    def declarations(self, path: str) -> Sequence[Declaration]:
        rows = self._catalog.rows("SELECT declarations FROM prefaces WHERE path = ?", path)
        return unpack_declarations(rows[0][0]) if rows else ()

    def has_file(self, path: str) -> bool:
        return bool(self._catalog.rows("SELECT 1 FROM prefaces WHERE path = ?", path))

    def ids_named(self, name: str) -> Sequence[str]:
        return ()


class PrefaceDraft:
    """Prefaces are `put` and `remove`d; then the loans of the `invalidated` files are told anew."""

    def __init__(self, db: Connection, catalog: Catalog, *, first: bool) -> None:
        self._db, self._catalog, self._first = db, catalog, first
        self._changed: set[lookups.Lookup] = set()

    def put(self, path: str, preface: PackedPreface) -> None:
        """Store the preface of a file."""
        db = self._db
        before = db.execute("SELECT declarations FROM prefaces WHERE path = ?", (path,)).get or b""
        ((number,),) = db.execute(
            "INSERT INTO prefaces VALUES (NULL, ?, ?, ?) ON CONFLICT (path)"
            " DO UPDATE SET declarations = ?2, wants = ?3 RETURNING number",
            (path, preface.declarations, preface.wants),
        )
        if before == preface.declarations:
            return
        old = comparable_declarations(before)
        if not self._first:
            new = comparable_declarations(preface.declarations)
            self._changed.update(lookups.changed_declarations(old, new))
        had, has = {scope_key(each.scope) for each in old}, set(map(scope_key, preface.scopes))
        delete = "DELETE FROM preface_scopes WHERE key = ? AND preface = ?"
        db.executemany(delete, [(key, number) for key in had - has])
        put_rows(db, "preface_scopes", [(key, number) for key in has - had])

    def remove(self, path: str) -> None:
        """Forget the preface of a file, if it has one."""
        if not self._first and (number := self._number(path)):
            self.put(path, PackedPreface())
            dependents.forget(self._db, -number)
            self._db.execute("DELETE FROM prefaces WHERE number = ?", (number,))

    def wants(self, path: str) -> bytes:
        """What a file asks of the others."""
        wants: bytes = self._db.execute("SELECT wants FROM prefaces WHERE path = ?", (path,)).get
        return wants

    def invalidated(self) -> list[str]:
        """The files whose loans rested on a preface that has changed."""
        return dependents.borrowers_of(self._catalog, self._changed) if self._changed else []

    def record(self, path: str, asked: Resolution) -> None:
        """Keep the lookups that a file's loan rests on."""
        dependents.record(self._db, -self._number(path), asked, first=self._first)

    def _number(self, path: str) -> int:
        return self._db.execute("SELECT number FROM prefaces WHERE path = ?", (path,)).get or 0
