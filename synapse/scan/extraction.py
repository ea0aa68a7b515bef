"""From the bytes of a file to its facts, wherever the bytes come from and wherever this runs."""

import re
import sys
from typing import Protocol, runtime_checkable

from msgspec import Struct

from synapse.facts.file import Facts
from synapse.facts.language import Borrower, Language
from synapse.facts.packed import Packed, loan_digest, pack
from synapse.facts.text import digest
from synapse.languages import language
from synapse.model.decoding import normalise
from synapse.model.records import Diagnostic
from synapse.model.settings import Limits

_MINIFIED = re.compile(r"[.-]min\.[cm]?js\Z", re.IGNORECASE)
_FRAMES_PER_LEVEL = 6


class Extract(Struct, frozen=True, array_like=True, tag=0):
    """A job: the bytes of a file, a git blob or an unsaved buffer.

    With `outline_only`, what comes back has no more than the symbols, the text and the diagnostics.
    """

    path: str
    language: str
    data: bytes
    limits: Limits
    outline_only: bool = False
    loan: bytes = b""  # see `loans.py`


@runtime_checkable
class Embedded(Protocol):
    """A `Language` whose code may lie in a file of data, as in a notebook."""

    def stored_text(self, path: str, source: bytes) -> bytes:
        """The code alone, on the lines and columns that it has in the file. The offsets of the
        file's facts refer to this. Raises `ValueError` if the file is not of its format."""


@runtime_checkable
class Outlined(Protocol):
    """A `Language` that can save work when no more than a file's symbols is wanted."""

    def outliner(self) -> Language:
        """The language to read the file with in that case."""


def extract(job: Extract) -> Packed:
    """Never raises: a file that cannot be read comes back skipped, with the reason."""
    from synapse.languages.citing import record_names
    from synapse.languages.grammar import TooDeepError
    from synapse.languages.strings import naming_strings

    path, limits = job.path, job.limits
    if _MINIFIED.search(path):
        return skipped(job, "minified", "minified code is generated from its source")
    if len(job.data) > limits.file_bytes:
        return skipped(
            job, "too-large", f"larger than limits.file_bytes, which is {limits.file_bytes}"
        )
    source = normalise(job.data)
    if b"\0" in source[:8000]:
        return skipped(job, "binary", "the file is not text")
    reader = language(job.language)
    if job.outline_only and isinstance(reader, Outlined):
        reader = reader.outliner()
    try:
        text = reader.stored_text(path, source) if isinstance(reader, Embedded) else source
    except ValueError as error:
        return skipped(job, "unreadable", str(error))
    longest = limits.line_bytes
    if len(text) > longest and max(map(len, text.split(b"\n"))) > longest:
        return skipped(
            job, "line-too-long", f"a line is over limits.line_bytes, which is {longest}"
        )
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 2000 + _FRAMES_PER_LEVEL * limits.nesting))
    try:
        if job.loan and isinstance(reader, Borrower):
            facts = reader.extract(path, source, limits, job.loan)
        else:
            facts = reader.extract(path, source, limits)
        if job.outline_only:
            outline = Facts(facts.outline, diagnostics=facts.diagnostics)
            return pack(path, job.language, digest(job.data), text, outline)
        file = pack(path, job.language, digest(job.data), text, facts)
        file.loan = loan_digest(job.loan)
        quoted = {string.name for string in naming_strings(job.language, text)}
        file.quoted = sorted(quoted | record_names(text))
        return file
    except (TooDeepError, RecursionError):
        return skipped(job, "too-deep", f"nested over limits.nesting, which is {limits.nesting}")
    except Exception as error:  # a fault of ours must not cost the other files
        return skipped(job, "extraction-failed", f"{type(error).__name__}: {error}")


def skipped(job: Extract, code: str, message: str) -> Packed:
    """A file that is left out, with the reason."""
    return Packed(job.path, job.language, digest(job.data), [Diagnostic(job.path, code, message)])
