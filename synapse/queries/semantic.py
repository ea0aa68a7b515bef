"""Search by meaning. Embeddings catch up when they are asked for, never while indexing."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from synapse.model.errors import InvalidInputError
from synapse.model.records import Progress
from synapse.queries import caches
from synapse.store.snapshot import Snapshot

if TYPE_CHECKING:
    from synapse.store.search.encoder import Encoder
    from synapse.store.search.meanings import Meanings

_FILE = "embeddings.cache"


def similar(
    snapshot: Snapshot,
    text: str,
    model: str | None,
    progress: Callable[[Progress], None] | None,
    *,
    save: bool,
) -> dict[int, float]:
    """The cosine between `text` and each symbol that is near it in meaning, by number.

    With `save`, the embeddings that had to be made are kept for the next time.
    """
    encoder = _encoder(model)
    key = "meanings", encoder.fingerprint
    return snapshot.cached(key, lambda: _meanings(snapshot, encoder, progress, save)).similar(text)


@lru_cache(maxsize=1)
def _encoder(model: str | None) -> "Encoder":
    try:
        from synapse.store.search.encoder import Encoder

        return Encoder(model)
    except ImportError as error:
        raise InvalidInputError(
            f"semantic search needs `pip install '.[semantic]'` in Synapse's clone: {error}"
        ) from error


def _meanings(
    snapshot: Snapshot, encoder: "Encoder", progress: Callable[[Progress], None] | None, save: bool
) -> "Meanings":
    from synapse.store.search.meanings import Embeddings, Meanings

    stored = caches.load(snapshot.folder, _FILE, Embeddings)
    meanings = Meanings(encoder, snapshot.catalog.symbols(), stored)

    def report(done: int, total: int) -> None:
        if progress:
            progress(Progress("embedding", done, total))

    try:
        meanings.complete(report)
    finally:
        if save and meanings.differs:
            caches.save(snapshot.folder, _FILE, meanings.kept)
    return meanings
