"""Rehearses a skill. Each rehearsal has a process of its own, `crofter.stage`, so the live bot is not held up."""

import asyncio
import base64
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from crofter.core.audience import EVERYONE, Audience
from crofter.core.child import Child, ChildGone, ChildRefused
from crofter.core.clock import Clock
from crofter.core.effects import read_effect
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.secrets import without_secrets
from crofter.core.values import Ended, Json, Origin, Outcome, Rank, Status
from crofter.kernel.services import Services
from crofter.learning.files.contract import Contract
from crofter.learning.files.skill import Skill
from crofter.learning.rehearsal import queries
from crofter.learning.rehearsal.copying import copy_land, copy_scene
from crofter.learning.rehearsal.scene import Copy, Scene, default_scene
from crofter.learning.rehearsal.unmodelled import rules_out
from crofter.rails.losses import USES_VALUABLES

FAST, SLOW = 10, 3
LONGEST_WALL_SECONDS = 240
INCONCLUSIVE = "inconclusive"


class RehearsalRequest(BaseModel):
    """All that the child process is told. It gets no key, and no address but its own world's."""

    ask: Literal["situation", "objection", "run"]
    scene: Scene
    copied: Copy | None
    rules_file: Path
    username: str
    max_travel_blocks: int
    origin: Origin
    speed: float = FAST
    seed: int = 0
    contract: Contract | None = None
    skill: str = ""
    arguments: Json = {}
    skills: dict[str, dict[str, str]] = {}


@dataclass(frozen=True)
class RehearsalOutcome(Outcome):
    """How a rehearsal ended, and what only its record may hold."""

    pictures: tuple[bytes, ...] = field(default=(), repr=False)
    audience: Audience = EVERYONE
    """Who may know of the place."""

    def to_json(self) -> Json:
        return Outcome(self.status, self.reason, self.detail, self.evidence, self.effects).to_json()


@dataclass(frozen=True)
class RehearsalRunner:
    services: Services
    origin: Origin
    """Whose job it is, so that the rails judge as they would on the server."""
    scene: Scene
    copy: Copy | None = None
    is_default: bool = False
    audience: Audience = EVERYONE
    """Who may know of the place that was copied."""

    @classmethod
    async def around_the_bot(cls, services: Services, origin: Origin) -> "RehearsalRunner":
        """A copy of its surroundings; off the server, or where someone else sent it in private, the default scene."""
        try:
            if (await services.privacy.look()) != origin.audience:
                await services.privacy.refuse_unless_known_to(origin.shown_to)
            seen = await services.body.observe()
            scene, copy = await copy_scene(services.body, seen), await copy_land(services, seen)
            return cls(services, origin, scene, copy, audience=services.privacy.spots_audience)
        except Ended:
            return cls(services, origin, default_scene(), is_default=True)

    @property
    def name(self) -> str:
        return "a copy of the surroundings" if self.copy else "the default scene" if self.is_default else "its scene"

    async def situation(self) -> Json:
        if self.copy:
            return await queries.situation(self.services, self.origin.shown_to)
        return dict(await self.ask_child("situation"))

    async def objection(self, contract: Contract, arguments: Json) -> str | None:
        if self.copy:
            return await queries.objection(self.services, contract, arguments, self.origin)
        return str(await self.ask_child("objection", contract=contract, arguments=arguments) or "") or None

    async def rehearse(self, skill: Skill, arguments: Json, callees: Mapping[str, Skill], seed: int) -> Outcome:
        """One rehearsal. Seed 0 starts where the scene says, and any other a few steps away."""
        if gap := rules_out(self.copy):
            return Outcome(Status.UNKNOWN, INCONCLUSIVE, gap)
        skills = {name: dict(each.files) for name, each in {**callees, skill.name: skill}.items()}
        request = {"skill": skill.name, "arguments": arguments, "skills": skills, "seed": seed}
        try:
            reply = await self.ask_child("run", **request)
            # A world that a busy machine cannot keep up with refuses steps that it would have allowed.
            if reply["status"] != Status.VERIFIED and reply["evidence"].get("lagged"):
                reply = await self.ask_child("run", **request, speed=SLOW)
        except TimeoutError:
            return Outcome(Status.UNKNOWN, INCONCLUSIVE, f"the rehearsal did not end within {LONGEST_WALL_SECONDS} s")
        if reply["reason"] == USES_VALUABLES and not self.origin.is_off_game_operator:
            return await self._with_approval(skill, arguments, callees, seed)
        ending = (Status(reply["status"]), reply["reason"], reply["detail"], reply["evidence"])
        effects, pictures = map(read_effect, reply["effects"]), map(base64.b64decode, reply["pictures"])
        outcome = RehearsalOutcome(*ending, tuple(effects), tuple(pictures), self.audience)
        if self.is_default and outcome.evidence.get("own_fault") is False and outcome.status is Status.FAILED:
            detail = f"the default scene may lack what it needs: {outcome.detail}"
            return replace(outcome, status=Status.UNKNOWN, reason=INCONCLUSIVE, detail=detail)
        return outcome

    async def _with_approval(self, skill: Skill, arguments: Json, callees: Mapping[str, Skill], seed: int) -> Outcome:
        """No code can make a bucket of the bot's iron without using that up. The operator is asked on the server, and
        here nothing is lost by finding out whether it would work."""
        allowed = replace(self.origin, surface="rehearsal", rank=Rank.OPERATOR, inherited=self.origin.audience)
        rehearsal = await replace(self, origin=allowed).rehearse(skill, arguments, callees, seed)
        return replace(rehearsal, detail=f"{rehearsal.detail}, given the operator's approval to use up my valuables")

    async def ask_child(self, ask: Literal["situation", "objection", "run"], **fields: Any) -> Any:
        settings, last_output = self.services.settings, list[str]()
        request = RehearsalRequest(
            ask=ask,
            scene=self.scene,
            copied=self.copy,
            rules_file=Home(self.services.folders.home).rules_file,
            username=self.services.body.name if self.services.body.name.isidentifier() else "Crofter",
            max_travel_blocks=settings.max_travel_blocks,
            origin=self.origin,
            **fields,
        )
        # With -P, nothing in the home can pose as a module.
        command, environment = [sys.executable, "-P", "-m", "crofter.stage"], without_secrets(os.environ)
        child = await Child.start("stage", command, environment, lambda event: last_output.append(event["output"]))
        try:
            async with Clock.wall_timeout(LONGEST_WALL_SECONDS):
                return await child.request("play", rehearsal=await asyncio.to_thread(request.model_dump_json))
        except (ChildGone, ChildRefused) as error:
            raise CrofterError(f"The rehearsal could not run: {error} {''.join(last_output)[-300:]}".strip()) from None
        finally:
            await child.stop(grace=10)
