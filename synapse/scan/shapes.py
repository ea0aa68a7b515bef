"""Reading signatures and arguments in a worker, since no grammar runs anywhere else."""

from msgspec import Struct

from synapse.facts.signatures import Shapes
from synapse.model.settings import Limits


class ReadShapes(Struct, frozen=True, array_like=True, tag=3):
    """A job: a normalised source, and the offsets of the names to read there."""

    language: str
    source: bytes
    limits: Limits
    definitions: list[int] = []
    calls: list[int] = []


def read_shapes(job: ReadShapes) -> Shapes:
    """Empty for a language that has no reader of signatures."""
    from synapse.languages.conventions import conventions

    reader = conventions(job.language).signature_reader()
    return reader.read(job.source, job.definitions, job.calls) if reader else Shapes()
