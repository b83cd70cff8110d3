"""Where a skill is rehearsed. Each take has a process of its own, `crofter.stage`, so the live bot is not held up."""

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
from crofter.learning.contract import Contract
from crofter.learning.rehearsal import sizing_up
from crofter.learning.rehearsal.copying import copy_land, copy_scene
from crofter.learning.rehearsal.gaps import rules_out
from crofter.learning.rehearsal.scene import Copy, Scene, stock_scene
from crofter.learning.skill import Skill
from crofter.rails.losses import USES_VALUABLES

FAST, UNHURRIED = 10, 3
LONGEST_WALL_SECONDS = 240
INCONCLUSIVE = "inconclusive"


class Cue(BaseModel):
    """All that the stage is told. It gets no key, and no address but its own world's."""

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
class Take(Outcome):
    """How a rehearsal ended, and what only its record may hold."""

    pictures: tuple[bytes, ...] = field(default=(), repr=False)
    audience: Audience = EVERYONE
    """Who may know of the place."""

    def to_json(self) -> Json:
        return Outcome(self.status, self.reason, self.detail, self.evidence, self.effects).to_json()


@dataclass(frozen=True)
class RehearsalRunner:
    home: Home
    services: Services
    origin: Origin
    """Whose job it is, so that the rails judge as they would on the server."""
    scene: Scene
    copy: Copy | None = None
    is_stock: bool = False
    audience: Audience = EVERYONE
    """Who may know of the place that was copied."""

    @classmethod
    async def around_the_bot(cls, home: Home, services: Services, origin: Origin) -> "RehearsalRunner":
        """A copy of its surroundings; off the server, or where someone else sent it in private, the stock scene."""
        try:
            if (await services.privacy.look()) != origin.audience:
                await services.privacy.refuse_unless_known_to(origin.shown_to)
            seen = await services.body.observe()
            scene, copy = await copy_scene(services, seen), await copy_land(services, seen)
            return cls(home, services, origin, scene, copy, audience=services.privacy.spots_audience)
        except Ended:
            return cls(home, services, origin, stock_scene(), is_stock=True)

    @property
    def name(self) -> str:
        return "a copy of the surroundings" if self.copy else "the stock scene" if self.is_stock else "its scene"

    async def situation(self) -> Json:
        if self.copy:
            return await sizing_up.situation(self.services, self.origin.shown_to)
        return dict(await self.on_stage("situation"))

    async def objection(self, contract: Contract, arguments: Json) -> str | None:
        if self.copy:
            return await sizing_up.objection(self.services, contract, arguments, self.origin)
        return str(await self.on_stage("objection", contract=contract, arguments=arguments) or "") or None

    async def rehearse(self, skill: Skill, arguments: Json, callees: Mapping[str, Skill], seed: int) -> Outcome:
        """One take. Seed 0 starts where the scene says, and any other a few steps away."""
        if gap := rules_out(self.copy):
            return Outcome(Status.UNKNOWN, INCONCLUSIVE, gap)
        skills = {name: dict(each.files) for name, each in {**callees, skill.name: skill}.items()}
        cue = {"skill": skill.name, "arguments": arguments, "skills": skills, "seed": seed}
        try:
            taken = await self.on_stage("run", **cue)
            # A world that a busy machine cannot keep up with refuses steps that it would have allowed.
            if taken["status"] != Status.VERIFIED and taken["evidence"].get("lagged"):
                taken = await self.on_stage("run", **cue, speed=UNHURRIED)
        except TimeoutError:
            return Outcome(Status.UNKNOWN, INCONCLUSIVE, f"the rehearsal did not end within {LONGEST_WALL_SECONDS} s")
        if taken["reason"] == USES_VALUABLES and not self.origin.is_off_game_operator:
            return await self._with_leave(skill, arguments, callees, seed)
        ending = (Status(taken["status"]), taken["reason"], taken["detail"], taken["evidence"])
        effects, pictures = map(read_effect, taken["effects"]), map(base64.b64decode, taken["pictures"])
        outcome = Take(*ending, tuple(effects), tuple(pictures), self.audience)
        if self.is_stock and outcome.evidence.get("own_fault") is False and outcome.status is Status.FAILED:
            detail = f"the stock scene may lack what it needs: {outcome.detail}"
            return replace(outcome, status=Status.UNKNOWN, reason=INCONCLUSIVE, detail=detail)
        return outcome

    async def _with_leave(self, skill: Skill, arguments: Json, callees: Mapping[str, Skill], seed: int) -> Outcome:
        """No code can make a bucket of the bot's iron without using that up. The operator is asked on the server, and
        here nothing is lost by finding out whether it would work."""
        allowed = replace(self.origin, surface="rehearsal", rank=Rank.OPERATOR, inherited=self.origin.audience)
        take = await replace(self, origin=allowed).rehearse(skill, arguments, callees, seed)
        return replace(take, detail=f"{take.detail}, given the operator's leave to use up my valuables")

    async def on_stage(self, ask: Literal["situation", "objection", "run"], **fields: Any) -> Any:
        settings, last_words = self.services.settings, list[str]()
        cue = Cue(
            ask=ask,
            scene=self.scene,
            copied=self.copy,
            rules_file=self.home.rules_file,
            username=self.services.body.name if self.services.body.name.isidentifier() else "Crofter",
            max_travel_blocks=settings.max_travel_blocks,
            origin=self.origin,
            **fields,
        )
        # With -P, nothing in the home can pose as a module.
        command, environment = [sys.executable, "-P", "-m", "crofter.stage"], without_secrets(os.environ)
        child = await Child.start("stage", command, environment, lambda event: last_words.append(event["output"]))
        try:
            async with Clock.wall_timeout(LONGEST_WALL_SECONDS):
                return await child.request("play", cue=await asyncio.to_thread(cue.model_dump_json))
        except (ChildGone, ChildRefused) as error:
            raise CrofterError(f"The rehearsal could not run: {error} {''.join(last_words)[-300:]}".strip()) from None
        finally:
            await child.stop(grace=10)
