"""Valid Python that the grammar rejects."""

import re

_PARAMETERS = re.compile(rb"\b(?:def|class|type)[ \t]+\w+[ \t]*\[")


def blank_type_parameter_defaults(source: bytes) -> bytes:
    """`class Box[T = int]` becomes `class Box[T      ]`."""
    repaired = bytearray(source)
    for match in _PARAMETERS.finditer(source):
        depth, default = 0, False
        for at in range(match.end(), min(len(source), match.end() + 2000)):
            byte = source[at]
            depth += (byte in b"[(") - (byte in b"])")
            if depth < 0:
                break
            if depth == 0 and byte in b"=,":
                default = byte in b"="
            if default and byte not in b"\n":
                repaired[at] = ord(" ")
    return bytes(repaired)
