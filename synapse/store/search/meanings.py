"""The embeddings of symbols, keyed by the text that was embedded: neither lines nor paths."""

from collections.abc import Callable, Iterable
from typing import Final

import numpy as np
from blake3 import blake3
from msgspec import Struct

from synapse.model.records import Symbol
from synapse.store.search.encoder import Encoder
from synapse.store.search.words import terms

# Raise this when the same text would be embedded or stored differently.
EMBEDDING_RULES: Final = 1
_BATCH = 32
_LEAST_SIMILARITY = 0.25


class Embeddings(Struct):
    """Half-precision vectors by the digest of their text."""

    rules: int
    model: str
    vectors: dict[bytes, bytes]


class Meanings:
    """The vectors of one generation. `kept` holds theirs and no others, once it is `complete`d."""

    def __init__(
        self, encoder: Encoder, symbols: Iterable[tuple[int, Symbol]], stored: Embeddings | None
    ) -> None:
        self._encoder = encoder
        texts = {number: text for number, symbol in symbols if (text := _text(symbol))}
        self._keys = {number: blake3(text.encode()).digest(16) for number, text in texts.items()}
        usable = stored and (stored.rules, stored.model) == (EMBEDDING_RULES, encoder.fingerprint)
        old = stored.vectors if stored and usable else {}
        size = 2 * encoder.width
        vectors = {key: old[key] for key in self._keys.values() if len(old.get(key, b"")) == size}
        self.kept = Embeddings(EMBEDDING_RULES, encoder.fingerprint, vectors)
        self._missing = {key: texts[n] for n, key in self._keys.items() if key not in vectors}
        self.differs = bool(self._missing) or len(vectors) != len(old)

    def complete(self, progress: Callable[[int, int], None]) -> None:
        """Embed what is new. What was done before an interruption is in `kept`."""
        missing, vectors = self._missing, self.kept.vectors
        keys = sorted(missing, key=lambda key: (len(missing[key]), key))  # so that little is padded
        for at in range(0, len(keys), _BATCH):
            batch = keys[at : at + _BATCH]
            rows = self._encoder.encode([missing[key] for key in batch]).astype("<f2")
            vectors.update(zip(batch, (row.tobytes() for row in rows), strict=True))
            progress(at + len(batch), len(keys))
        packed = np.frombuffer(b"".join(vectors[key] for key in self._keys.values()), "<f2")
        self._matrix = packed.reshape(-1, self._encoder.width).astype(np.float32)
        self._numbers = np.array(list(self._keys))

    def similar(self, text: str) -> dict[int, float]:
        """The numbers of the symbols that have anything to do with `text`, and their cosines."""
        cosines = self._matrix @ self._encoder.encode([" ".join(terms(text))])[0]
        near = cosines >= _LEAST_SIMILARITY
        return dict(zip(self._numbers[near].tolist(), cosines[near].tolist(), strict=True))


def _text(symbol: Symbol) -> str:
    if symbol.kind == "module":
        return symbol.doc
    name = " ".join(terms(symbol.qualified_name))
    return f"{name}: {symbol.doc or ' '.join(terms(symbol.signature)[:20])}"
