"""The standard streams, and the framing of the messages on them."""

import os
from collections.abc import Iterator
from typing import BinaryIO

_CHUNK = 1 << 20


def claim_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Private copies, so that no child reads the client's messages and no print joins ours."""
    incoming, outgoing = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return open(incoming, "rb"), open(outgoing, "wb")


def bodies(stream: BinaryIO) -> Iterator[bytes]:
    """The body of each message, until the stream ends. Lines that are no header are passed over."""
    length = 0
    while line := stream.readline():
        _, found, value = line.lower().rpartition(b"content-length:")
        if found and value.strip().isdigit() and len(value) < 20:
            length = int(value)
        elif length and not line.strip():
            body = bytearray()
            while len(body) < length:
                if not (chunk := stream.read(min(length - len(body), _CHUNK))):
                    return
                body += chunk
            yield bytes(body)
            length = 0
