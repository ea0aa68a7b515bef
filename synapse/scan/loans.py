"""What a file borrows from others before it is parsed, as C does the macros of its headers.

A file's preface is read without a grammar. The prefaces of the project then tell its loan, and its
facts follow from its text and that loan. So it is parsed again only if one of the two changes.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from synapse.facts.file import Resolution
from synapse.facts.language import Borrower
from synapse.facts.packed import PackedPreface, pack_preface
from synapse.languages import ENTRIES, language
from synapse.model.decoding import normalise
from synapse.scan.extraction import Extract
from synapse.store.catalog.prefaces import Prefaces
from synapse.store.catalog.reader import Catalog

if TYPE_CHECKING:
    from synapse.scan.workers import Workers


class ReadPreface(Struct, frozen=True, array_like=True, tag=9):
    """A job: read the preface of what is about to be extracted."""

    file: Extract


class Loan(NamedTuple):
    """What a file borrows, and a resolution with the lookups that it took to tell."""

    data: bytes
    asked: Resolution


class Lender:
    """Tells loans from the prefaces of a catalog, which must not change meanwhile."""

    def __init__(self, catalog: Catalog) -> None:
        from synapse.resolve import Project

        self._project = Project(Prefaces(catalog), language, with_preludes=False)

    def lend(self, path: str, name: str, wants: bytes) -> Loan:
        """The loan of a file in the language `name`."""
        from synapse.resolve.evaluator import Evaluator

        reader = language(name)
        if not wants or not isinstance(reader, Borrower):
            return Loan(b"", Resolution())
        world = Evaluator(self._project, reader, ())
        data = reader.borrow(world, path, wants)
        return Loan(data, Resolution(lookups=world.packed_lookups(), bundles=world.bundles()))


def borrowing(work: Iterable[Extract]) -> list[Extract]:
    """The jobs whose languages borrow."""
    return [job for job in work if ENTRIES[job.language].borrows]


def with_loans(workers: "Workers", catalog: Catalog, work: Sequence[Extract]) -> list[Extract]:
    """The jobs for other versions of files, each with what it would borrow from this catalog."""
    borrowers = borrowing(work)
    if not borrowers:
        return list(work)
    lender = Lender(catalog)
    return [job for job in work if not ENTRIES[job.language].borrows] + [
        replace(job, loan=lender.lend(job.path, job.language, preface.wants).data)
        for job, preface in workers.read_prefaces(borrowers)
    ]


def read_preface(job: ReadPreface) -> PackedPreface:
    """Never raises: a file without a preface is parsed by itself, and that reports its fault."""
    file, reader = job.file, language(job.file.language)
    if len(file.data) > file.limits.file_bytes or not isinstance(reader, Borrower):
        return PackedPreface()
    try:
        return pack_preface(reader.preface(file.path, normalise(file.data)))
    except Exception:  # a fault of ours must not cost the other files
        return PackedPreface()
