"""What the journal says of one call: that it is about to run, what it notes meanwhile, and how it ended."""

from dataclasses import asdict

from crofter.core.audience import OPERATOR
from crofter.core.values import Call, Json, Outcome
from crofter.kernel import sizes
from crofter.kernel.job import Job
from crofter.kernel.services import Services


class CallRecord:
    def __init__(self, services: Services, job: Job, call: Call, *, is_root: bool) -> None:
        self._services, self._journal, self._job, self._is_root = services, services.journal, job, is_root
        self._fields: Json = {"job": job.id, "root": is_root, "who": job.requester.who, "audience": job.origin.audience}
        self._fields |= asdict(sizes.recordable(call))

    def set_call(self, call: Call) -> None:
        self._fields |= asdict(call)

    def begin(self, *, is_approved: bool) -> None:
        """On disk before the world changes, so that a crash leaves no work unrecorded. Raises `CannotWrite`."""
        self._fields |= self._secrecy()
        job, on_disk = self._job, self._services.jobs.on_disk
        more: Json = {"origin": job.origin.to_json(), "approved": is_approved}
        if self._is_root:
            on_disk.begin(job.id)
            more |= {"asker": job.asker.to_json(), "escalation": job.escalation} if job.asker else {}
        self._journal.commit("call", **self._fields, **more)
        on_disk.spend(job.id)

    def note(self, kind: str, /, **fields: object) -> None:
        job = self._job
        self._journal.note(kind, **{"job": job.id, "audience": job.origin.audience, **self._secrecy(), **fields})

    def end(self, outcome: Outcome, *, notable: bool) -> None:
        self._fields |= self._secrecy()
        kept = sizes.abridged(outcome, sizes.EVIDENCE_OF_A_JOB if self._is_root else sizes.EVIDENCE_OF_A_STEP)
        rank = self._job.origin.rank.name.lower()
        self._journal.note("outcome", **self._fields, **kept.to_json(), notable=notable, rank=rank)
        if self._is_root:
            self._journal.sync()

    def end_unstarted(self, outcome: Outcome) -> None:
        """For a job that was cancelled in the queue."""
        self._journal.note("outcome", **self._fields, **outcome.to_json(), notable=False)

    def _secrecy(self) -> Json:
        """The journal has the true coordinates, so work at another's private spot is for the operator alone."""
        return {"audience": OPERATOR, "at_private_spot": True} if self._services.privacy.hides(self._job) else {}
