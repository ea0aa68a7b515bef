"""The step before parsing: what the changed files borrow, and whose loans they change."""

from msgspec.structs import replace

from synapse.facts.packed import loan_digest
from synapse.model.settings import Limits
from synapse.scan.extraction import Extract
from synapse.scan.loans import Lender, borrowing
from synapse.scan.run import Run
from synapse.scan.survey import Survey
from synapse.store.catalog.draft import Draft


def jobs_with_loans(run: Run, limits: Limits, changes: Survey, draft: Draft) -> list[Extract]:
    """All that is to be parsed: the changed files, and those that now borrow something else."""
    jobs = {
        source.path: Extract(source.path, source.state.language, source.data, limits)
        for source in changes.changed
        if not source.refusal
    }
    borrowers = {job.path: job for job in borrowing(jobs.values())}
    changed = {*changes.removed, *(source.path for source in changes.changed)}
    prefaces, catalog = draft.prefaces, draft.catalog
    for path in changed - borrowers.keys():
        prefaces.remove(path)
    for job, preface in run.workers.read_prefaces(list(borrowers.values()), run.jobs):
        prefaces.put(job.path, preface)
    affected = [path for path in prefaces.invalidated() if path not in changed]
    if not borrowers and not affected:
        return list(jobs.values())
    lender = Lender(catalog)

    def lend(path: str, language: str) -> bytes:
        loan = lender.lend(path, language, prefaces.wants(path))
        prefaces.record(path, loan.asked)
        return loan.data

    for path, job in borrowers.items():
        jobs[path] = replace(job, loan=lend(path, job.language))
    for path in filter(catalog.has_file, sorted(affected)):
        language = catalog.files([path])[path].language
        loan = lend(path, language)
        if loan_digest(loan) != catalog.loan(path):
            jobs[path] = Extract(path, language, catalog.source(path), limits, loan=loan)
    return list(jobs.values())
