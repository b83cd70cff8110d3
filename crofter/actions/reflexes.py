"""Python's part in the body's reflexes. What they cannot do by themselves goes through the gate, at idle rank."""

from dataclasses import replace

from crofter.actions.gate import Gate
from crofter.core.tasks import Tasks
from crofter.core.values import Call, Event, Origin, Rank
from crofter.store.journal import Journal


class Reflexes:
    def __init__(self, gate: Gate, journal: Journal) -> None:
        self._gate = gate
        self._body = gate.means.body
        self._journal = journal
        self._tasks = Tasks()

    def follow(self, event: Event) -> None:
        """Listens to the body."""
        if event.kind == "spawned" and self._body.connection:
            self._body.connection.send("wake")
        elif event.kind == "reflex":
            self._journal.note("reflex", **event.data)
        elif event.kind == "buried":
            self._tasks.start(self._gate.submit(Call("dig_out"), self._origin()))
        elif event.kind == "respawned":
            self._tasks.start(self._fetch_things())

    async def _fetch_things(self) -> None:
        # Where it died on a private errand is as private as the errand.
        origin = replace(self._origin(), inherited=self._gate.means.trail.audience)
        job = await self._gate.submit(Call("fetch_things"), origin)
        # A summons may have come first, and the drops last for minutes.
        while job.outcome and job.outcome.reason in ("busy", "still_busy") and (owner := self._gate.means.jobs.owner):
            await owner.finished()
            job = await self._gate.submit(Call("fetch_things"), origin)
        # Once it has set out, the diary has the job's own outcome.
        if job.outcome and job.outcome.reason != "nothing_lost":
            self._journal.note("things_left", reason=job.outcome.reason, detail=job.outcome.detail)

    def _origin(self) -> Origin:
        return Origin("reflex", self._body.name, Rank.IDLE)
