"""What queries derive and keep beside a generation. Losing any of it costs only time."""

import os
from contextlib import suppress
from typing import TypeVar

from blake3 import blake3
from msgspec import DecodeError, msgpack

from synapse.system.files import write_whole

T = TypeVar("T")
_SUM_BYTES = 16


def load(folder: str, name: str, shape: type[T]) -> T | None:
    """What `save` wrote; `None` if the file is missing, damaged, or of another shape."""
    path = os.path.join(folder, name)
    if os.path.islink(path) or not os.path.isfile(path):
        return None
    with suppress(OSError, DecodeError, UnicodeError), open(path, "rb") as file:
        checksum, data = file.read(_SUM_BYTES), file.read()
        if checksum == blake3(data).digest(_SUM_BYTES):
            return msgpack.decode(data, type=shape)
    return None


def save(folder: str, name: str, record: object) -> None:
    """Write a record whole or, as in a read-only folder, not at all."""
    data = msgpack.encode(record)
    with suppress(OSError):
        write_whole(os.path.join(folder, name), blake3(data).digest(_SUM_BYTES) + data)
