"""Python's part in the body's reflexes. What they cannot do by themselves goes through the gate, at idle rank."""

import contextlib
from dataclasses import replace
from pathlib import Path

from pydantic import AwareDatetime, BaseModel

from crofter.abilities.areas.keepout import ways_out
from crofter.abilities.survival.actions import RemainsQuery
from crofter.blueprints.shapes import bounds
from crofter.body.operations import Command, Query, WhereaboutsQuery
from crofter.core.boxes import cell_of
from crofter.core.effects import Lost
from crofter.core.tasks import Tasks
from crofter.core.values import Call, Ended, Event, Json, Origin, Position, Rank, Status
from crofter.kernel.gate import Gate
from crofter.kernel.job import CHANGE_OF_WORLD, SHUTDOWN
from crofter.store import json_file
from crofter.store.journal import Journal

LOOK_SECONDS = 10
REST_SECONDS = 600
_CUT_OFF = ("disconnected", "not_connected")


class WakeCommand(Command):
    """Lets the reflexes act."""


class DigOutEndedCommand(Command):
    pass


class LastDeathQuery(Query[Json | None]):
    """For Python to keep, since the bridge ends with the connection."""


class RecallDeathCommand(Command):
    """Gives back what `LastDeathQuery` answered so many seconds ago."""

    death: Json
    seconds: float


class _Death(BaseModel):
    remains: Json = {}
    """As the bridge had them at `noted`."""
    noted: AwareDatetime | None = None
    is_seen_to: bool = True
    """Whether a try at fetching its things has ended, other than by its leaving the server."""


class Reflexes:
    def __init__(self, gate: Gate, journal: Journal, death_file: Path) -> None:
        self._gate = gate
        self._body = gate.services.body
        self._clock = gate.services.clock
        self._journal = journal
        self._tasks = Tasks()
        self._death_file = death_file
        self._death = json_file.read(death_file, _Death)
        self._is_fetch_due = not self._death.is_seen_to
        """From a death until it sets out for its things, and again if the connection ends on the way."""

    def follow(self, event: Event) -> None:
        """Listens to the body."""
        if event.kind == "spawned" and self._body.connection:
            self._body.connection.send(WakeCommand())
            if noted := self._death.noted:
                seconds = max(0, (self._clock.real().wall - noted).total_seconds()) * self._clock.speed
                self._body.connection.send(RecallDeathCommand(death=self._death.remains, seconds=seconds))
            self._fetch_if_due()
        elif event.kind == "reflex":
            self._journal.note("reflex", **event.data)
        elif event.kind == "buried":
            self._tasks.start(self._dig_out())
        elif event.kind == "dug_free":
            self._tasks.start(self._climb_out())
        elif event.kind == "died":
            self._is_fetch_due = True
            self._tasks.start(self._keep_death())
        elif event.kind == "respawned":
            # By now it also knows which drops are its own.
            self._tasks.start(self._keep_death())
            self._tasks.start(self._note_loss())
            self._fetch_if_due()

    def _fetch_if_due(self) -> None:
        if self._is_fetch_due:
            self._is_fetch_due = False
            self._tasks.start(self._fetch_things())

    async def _dig_out(self) -> None:
        await (await self._gate.submit(Call("dig_out"), self._origin())).finished()
        if self._body.connection:
            self._body.connection.send(DigOutEndedCommand())

    async def _climb_out(self) -> None:
        """A job that is in hand gets out when it finds that it must."""
        services = self._gate.services
        with contextlib.suppress(Ended):
            if (
                not services.jobs.owner
                and not services.base.burrow
                and (await self._body.ask(WhereaboutsQuery()))["trapped"]
            ):
                await self._gate.submit(Call("climb_out"), self._origin())

    async def _keep_death(self) -> None:
        with contextlib.suppress(Ended):
            if death := await self._body.ask(LastDeathQuery()):
                self._death = _Death(remains=death, noted=self._clock.real().wall, is_seen_to=False)
                json_file.write(self._death_file, self._death)

    async def _note_loss(self) -> None:
        """Only the respawn shows what a death has cost, and by then the job that it cut short has ended."""
        with contextlib.suppress(Ended):
            if (remains := await self._body.ask(RemainsQuery())) and remains["lost"]:
                at = cell_of(Position(**remains["position"]))
                effects = [Lost(item, count, within=(at, at)).to_json() for item, count in remains["lost"].items()]
                self._journal.note("things_lost", dimension=remains["dimension"], effects=effects)

    async def _fetch_things(self) -> None:
        # Where it died on a private errand is as private as the errand.
        origin = replace(self._origin(), inherited=self._gate.services.privacy.audience)
        job = await self._gate.submit(Call("fetch_things"), origin)
        # A summons may have come first, and the drops last for minutes.
        while (
            job.outcome and job.outcome.reason in ("busy", "still_busy") and (owner := self._gate.services.jobs.owner)
        ):
            await owner.finished()
            job = await self._gate.submit(Call("fetch_things"), origin)
        # Once it has set out, the diary has the job's own outcome.
        if job.outcome and job.outcome.reason not in ("nothing_lost", *_CUT_OFF):
            self._journal.note("things_left", reason=job.outcome.reason, detail=job.outcome.detail)
        self._is_fetch_due |= (await job.finished()).reason in _CUT_OFF
        if not self._is_fetch_due and job.stopped_by not in (SHUTDOWN, CHANGE_OF_WORLD):
            self._death.is_seen_to = True
            json_file.write(self._death_file, self._death)

    def _origin(self) -> Origin:
        return _origin(self._gate)


async def leave_closed_areas(gate: Gate) -> None:
    """Until it is cancelled. The bot may join, respawn or be put down in one, or have been busy when it was closed."""
    services = gate.services
    while True:
        await services.clock.sleep(LOOK_SECONDS)
        with contextlib.suppress(Ended):
            if services.areas.closed() and not services.jobs.owner and not await _is_out(gate):
                await services.clock.sleep(REST_SECONDS)


async def _is_out(gate: Gate) -> bool:
    """Leaves if it is in one. False when it could not, or may not just now."""
    seen = await gate.services.body.observe()
    here, areas = cell_of(seen.position), gate.services.areas.all()
    closed = [area.box for area in areas if area.forbid == "entry" and area.dimension == seen.dimension]
    if not (around := [box for box in closed if here in box]):
        return True
    for x, z in ways_out(here, bounds(corner for box in around for corner in (box.low, box.high))):
        # Counted from the way out, the distance bound holds it in no area, however wide.
        job = await gate.submit(Call("goto", {"x": x, "z": z}), _origin(gate), start=Position(x, here[1], z))
        await job.finished()
        if job.outcome and job.outcome.reason not in ("path_blocked", "keep_out", "no_progress"):
            return job.outcome.verified or job.outcome.status is Status.CANCELLED
    return False


def _origin(gate: Gate) -> Origin:
    return Origin("reflex", gate.services.body.name, Rank.IDLE)
