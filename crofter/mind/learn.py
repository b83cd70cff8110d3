"""The `learn` action: draft a skill, commit it for review, and try it once for whoever asked."""

import asyncio
from typing import ClassVar

from pydantic import Field

from crofter.actions.action import Action, Context, Means
from crofter.actions.gate import Gate
from crofter.core.values import Call, Ended, Origin, Outcome, Status
from crofter.learning.library import Library
from crofter.mind.model import ModelUnavailable
from crofter.mind.thinking import Thinking


class Learner:
    def __init__(self, thinking: Thinking | None, library: Library, gate: Gate) -> None:
        self._thinking = thinking
        self._library = library
        self._gate = gate
        self._drafting = asyncio.Lock()

    def action(self) -> type[Action]:
        class LearnHere(Learn):
            learner = self

        return LearnHere

    def hindrance(self) -> Outcome | None:
        if not self._thinking:
            return Outcome(Status.FAILED, "no_model", "I need a model to learn; `skills keep` works without one")
        if self._drafting.locked():
            return Outcome(Status.REFUSED, "busy", "I'm still learning something else")
        return None

    async def learn(self, request: str, origin: Origin) -> Outcome:
        """Verified once the draft is committed; the detail and the evidence say how its first run went."""
        name, commit = await self._draft(request, origin)
        evidence = {"skill": name, "branch": f"skill/{name}", "commit": commit}
        if origin.in_game and self._library.serving(name).reviewed:
            detail = f"drafted a new version of {name}, which waits for review"
            return Outcome(Status.VERIFIED, "drafted", detail, evidence)
        trial = await self._gate.submit(Call(name), origin)
        try:
            tried = await trial.finished()
        finally:
            await trial.cancel(origin.who)
        how = "and it worked" if tried.verified else f"but it is not proven: {tried.detail}"
        detail = f"drafted the skill {name}, {how}"
        return Outcome(Status.VERIFIED, "drafted", detail, {**evidence, "trial": trial.to_json()})

    async def _draft(self, request: str, origin: Origin) -> tuple[str, str]:
        assert self._thinking
        async with self._drafting:
            # A home that is no repository fails here, before anything is paid for.
            await self._library.refresh()
            # A player must not be able to swap the code that the operator is reading.
            in_review = frozenset(entry.skill.name for entry in self._library.entries() if not entry.reviewed)
            try:
                drafter = await self._thinking.drafter()
                skill = await drafter.draft(origin.who, request, in_review if origin.in_game else frozenset())
            except ModelUnavailable as error:
                raise Ended(Status.FAILED, "model_unavailable", "I can't think just now", error=str(error)) from None
            return skill.name, await self._library.propose(skill, f"Draft the skill {skill.name}")


class Learn(Action):
    """Write a new skill for a harmless request that no action or skill covers, and try it."""

    verb = "learn"
    needs_world = False
    deadline = None
    is_tool = True
    in_skills = False
    learner: ClassVar[Learner]

    request: str = Field(min_length=1, max_length=1000)

    @classmethod
    def hindrance(cls, means: Means) -> Outcome | None:
        return cls.learner.hindrance()

    async def run(self, context: Context) -> Outcome:
        return await self.learner.learn(self.request, context.job.origin)
