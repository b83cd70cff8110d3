"""The `learn` action: draft a skill, commit it for review, and try it once for whoever asked."""

import asyncio

from pydantic import Field

from crofter.actions.action import Action, Context, Means
from crofter.actions.gate import Gate
from crofter.core.values import Call, Ended, Outcome, Status
from crofter.learning.library import Library
from crofter.mind.model import Model, ModelUnavailable
from crofter.mind.thinking import Thinking


def learn_action(thinking: Thinking | None, library: Library, gate: Gate) -> type[Action]:
    drafting = asyncio.Lock()

    class Learn(Action):
        """Write a new skill for a harmless request that no action or skill covers, and try it."""

        verb = "learn"
        needs_world = False
        deadline = None
        is_tool = True
        in_skills = False

        request: str = Field(min_length=1, max_length=1000)

        @classmethod
        def hindrance(cls, means: Means) -> Outcome | None:
            if not Model.is_set_up(means.settings):
                return Outcome(Status.FAILED, "no_model", "I need a model to learn; `skills keep` works without one")
            if drafting.locked():
                return Outcome(Status.REFUSED, "busy", "I'm still learning something else")
            return None

        async def run(self, context: Context) -> Outcome:
            assert thinking
            origin = context.job.origin
            async with drafting:
                await library.refresh()
                try:
                    skill = await (await thinking.drafter()).draft(origin.who, self.request)
                except ModelUnavailable as error:
                    raise Ended(
                        Status.FAILED, "model_unavailable", "I can't think just now", error=str(error)
                    ) from None
                commit = await library.propose(skill, f"Draft the skill {skill.name}")
            evidence = {"skill": skill.name, "branch": f"skill/{skill.name}", "commit": commit}
            if origin.in_game and library.serving(skill.name).reviewed:
                detail = f"drafted a new version of {skill.name}, which waits for review"
                return Outcome(Status.VERIFIED, "drafted", detail, evidence)
            trial = await gate.submit(Call(skill.name), origin)
            try:
                tried = await trial.finished()
            finally:
                await trial.cancel(context.job.stopped_by or origin.who)
            how = "and it worked" if tried.verified else f"but it is not proven: {tried.detail}"
            detail = f"drafted the skill {skill.name}, {how}"
            return Outcome(Status.VERIFIED, "drafted", detail, {**evidence, "trial": trial.to_json()})

    return Learn
