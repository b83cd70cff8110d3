"""Who may know where the bot is. A private job makes that private, while it lasts and where it ends."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import reduce
from pathlib import Path

from pydantic import BaseModel

from crofter.body.body import Body
from crofter.core.audience import EVERYONE, OPERATOR, Audience
from crofter.core.boxes import Box
from crofter.core.coordinates import hide_coordinates
from crofter.core.effects import Placed
from crofter.core.values import Ended, Origin, Outcome, Position, Rank, Status
from crofter.kernel.job import Job
from crofter.kernel.jobs import Jobs
from crofter.store import json_file
from crofter.store.private_sites import PrivateSites

NEAR = 48
"""From farther away than this, where it stands no longer gives a spot away."""
BESIDE = 16
"""A player as near as this has found the spot already."""


class _Spot(BaseModel):
    audience: Audience = OPERATOR
    job: str = ""
    at: Position | None = None
    """None until the bot has looked where the job left it."""


class _Spots(BaseModel):
    spots: list[_Spot] = []


def private_spot() -> Ended:
    return Ended(Status.REFUSED, "private_spot", "a private job brought me here, so send me home or call me over first")


class LocationPrivacy:
    def __init__(self, path: Path, body: Body, jobs: Jobs, sites: PrivateSites) -> None:
        self.sites = sites
        self._path = path
        self._body = body
        self._jobs = jobs
        self.reload()

    def reload(self) -> None:
        self._spots: list[_Spot] = json_file.read(self._path, _Spots).spots

    @property
    def audience(self) -> Audience:
        """As of the last `look`, which errs to private."""
        return (self._jobs.body_holder.origin.audience if self._jobs.body_holder else EVERYONE) & self.spots_audience

    @property
    def spots_audience(self) -> Audience:
        """Apart from the job that has the body now."""
        return reduce(Audience.__and__, (spot.audience for spot in self._spots), EVERYONE)

    def hides(self, job: Job) -> bool:
        """Whether the bot stands where that job's audience may not know."""
        return not self.audience.admits(job.origin.audience)

    async def look(self) -> Audience:
        """Marks where a job has left it, and drops the spots that it is far from."""
        if self._spots and (here := await self._position()):
            holder = self._jobs.body_holder
            marked = (
                spot if spot.at or (holder and holder.id == spot.job) else spot.model_copy(update={"at": here})
                for spot in self._spots
            )
            self._keep([spot for spot in marked if not spot.at or math.dist(spot.at[::2], here[::2]) <= NEAR])
        return self.audience

    async def refuse_unless_known_to(self, listeners: Audience) -> None:
        """For a call that would show them where it stands, whatever it answered."""
        if not (await self.look()).admits(listeners):
            raise private_spot()

    async def is_kept_from(self, asker: Origin) -> bool:
        """Whether this is a player who may not learn where it stands, and cannot see for themselves."""
        alone = Audience.of("whisper", asker.who, verified=asker.verified)
        if asker.rank is not Rank.SUMMONS or self.spots_audience.admits(alone):
            return False
        seen = await self._body.observe()
        there = seen.players.get(asker.who) if asker.verified else None
        return not there or math.dist(there, seen.position) > BESIDE

    async def start_trip(self, job: Job, *, only_travels: bool) -> None:
        """The operator's chores are no secret once they are done, unlike a point that they sent it to."""
        await self.look()
        audience, call = job.origin.audience, job.call
        if audience.player or (audience != EVERYONE and only_travels and "x" in call.args):
            self._keep([*self._spots, _Spot(audience=audience, job=job.id)])

    def told(self, job: Job, outcome: Outcome, *, only_travels: bool) -> Outcome:
        """The outcome as the job's audience may hear it."""
        for effect in outcome.effects if job.origin.audience.player else ():
            if isinstance(effect, Placed) and effect.within:
                self.sites.note(Box(*effect.within), job.origin.audience)
        if only_travels and outcome.verified:
            # Whoever chose the destination knows it, unless they only named the player whose secret it is.
            named = {str(value).lower() for value in job.call.args.values()} - {job.origin.who.lower()}
            self.leave_spots(job, except_of=named)
        return replace(outcome, detail=hide_coordinates(outcome.detail)) if self.hides(job) else outcome

    def leave_spots(self, job: Job, except_of: Collection[str] = ()) -> None:
        """Once that job has brought it to a place that its audience knows."""
        self._keep(
            [spot for spot in self._spots if spot.job == job.id or str(spot.audience.player).lower() in except_of]
        )

    async def _position(self) -> Position | None:
        try:
            return (await self._body.observe()).position
        except Ended:
            return None

    def _keep(self, spots: list[_Spot]) -> None:
        # Each job of a day in one place would else add a spot.
        spots = list({(spot.audience, not spot.at): spot for spot in spots}.values())
        if spots != self._spots:
            self._spots = spots
            json_file.write(self._path, _Spots(spots=spots))
