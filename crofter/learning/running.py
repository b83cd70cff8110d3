"""A skill as an action: its code runs in the sandbox, each call passes the gate, and the goal decides the outcome."""

import asyncio
from typing import Any

from pydantic import PrivateAttr

from crofter.actions.action import Action, Context
from crofter.actions.goals import Account, Goal, shortfalls
from crofter.actions.registry import Registry
from crofter.core.errors import CrofterError, UsageError
from crofter.core.tasks import Tasks, first_of
from crofter.core.values import Call, Effect, Ended, Json, Origin, Outcome, Status
from crofter.learning import api, sandbox
from crofter.learning.check import find_problem
from crofter.learning.code import bind
from crofter.learning.library import Library
from crofter.learning.runs import Run
from crofter.learning.skill import Program, Skill
from crofter.rails.intents import Intent

# A candidate with one of these runs for players only after review.
RISKY = frozenset({Effect.GIVE})
# A skill cannot catch these and go on.
_FINAL_REASONS = ("effect_not_allowed", "action_budget", "disconnected", "not_connected", "died", "world_changed")


class SkillActions:
    """Lets the registry reach skills by name."""

    def __init__(self, library: Library, registry: Registry) -> None:
        self._library = library
        self._registry = registry

    def names(self) -> list[str]:
        return self._library.names()

    async def action_for(self, call: Call, origin: Origin) -> Action | None:
        try:
            await self._library.refresh()
        except CrofterError:
            return None
        if call.action not in self.names():
            return None
        # The operator tries the newest version; players get the reviewed one.
        entry = self._library.serving(call.action) if origin.in_game else self._library.newest(call.action)
        skill, program = entry.skill, entry.skill.program
        if problem := await find_problem(skill, self._registry):
            raise Ended(Status.FAILED, "broken_skill", f"the skill {skill.name} is broken: {problem.rstrip('.')}")
        if not program:
            raise Ended(Status.REFUSED, "guidance_only", f"{skill.name} is guidance, with no code to run")
        if origin.in_game and not entry.reviewed and program.contract.effects & RISKY:
            raise Ended(Status.REFUSED, "awaits_review", f"my operator must review {skill.name} first")
        try:
            arguments = bind(program.parameters, call.args)
            goals = program.contract.goals(arguments)
        except UsageError as error:
            raise Ended(Status.REFUSED, "bad_arguments", f"{str(error).rstrip('.')}; use {skill.usage}") from None
        action = RunSkill()
        action._trial = Trial(skill, program, arguments, goals, self._library, self._registry)
        return action


class Trial:
    """One run of one version."""

    def __init__(
        self, skill: Skill, program: Program, arguments: Json, goals: list[Goal], library: Library, registry: Registry
    ) -> None:
        self.effects = program.contract.effects
        self._skill = skill
        self._program = program
        self._arguments = arguments
        self._goals = goals
        self._library = library
        self._registry = registry
        self._calls = Tasks()
        self._one_at_a_time = asyncio.Lock()
        self._final: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()

    async def check_goals(self, context: Context) -> None:
        for goal in self._goals:
            for kind in ("item", "block"):
                if name := getattr(goal, kind, None):
                    await context.body.check_name(kind, name)

    async def run(self, context: Context) -> Outcome:
        skill = self._skill
        before = await context.body.observe()
        if not shortfalls(self._goals, Account(before, before, [])):
            raise Ended(Status.UNKNOWN, "goal_already_met", f"the goal of {skill.name} holds already")
        outcome = await self._execute(context)
        if outcome is None:
            account = Account(before, await context.body.observe(), context.job.steps)
            missing = shortfalls(self._goals, account)
            outcome = (
                Outcome(Status.FAILED, "goal_not_met", f"{skill.name} ended, but I {' and '.join(missing)}")
                if missing
                else Outcome(Status.VERIFIED, "goal_met", f"finished {skill.name}")
            )
        ts, server = context.means.clock.stamp(), self._library.runs.server
        verdict = (outcome.status.value, outcome.reason, outcome.detail)
        await self._library.record(
            skill, Run(ts, skill.name, skill.digest, server, context.job.id, self._arguments, *verdict)
        )
        evidence = {
            **outcome.evidence,
            "skill": skill.name,
            "digest": skill.digest,
            "goal": [{goal.word: goal.model_dump()} for goal in self._goals],
            "steps": [f"{call}: {step.status}, {step.detail}" for call, step in context.job.steps[-20:]],
            "verified_runs": len(self._library.runs.verified(skill)),
        }
        return Outcome(outcome.status, outcome.reason, outcome.detail, evidence)

    async def _execute(self, context: Context) -> Outcome | None:
        """None when the code ran to its end."""
        running = sandbox.run(self._program.code, self._arguments, self._functions(context))
        try:
            ended = await first_of(running, asyncio.shield(self._final))
        except sandbox.SkillError as error:
            ended = Outcome(Status.FAILED, "skill_error", f"{self._skill.name} stopped at {error}")
        finally:
            # Monty does not cancel a host call that is in flight, so the body would walk on.
            self._final.cancel()
            await self._calls.cancel_all()
        return ended if self._final.cancelled() else self._final.result()

    def _functions(self, context: Context) -> dict[str, sandbox.HostFunction]:
        def through_gate(action: type[Action]) -> sandbox.HostFunction:
            async def function(*positional: Any, **named: Any) -> Any:
                outcome = await self._calls.start(self._call(context, api.call_from(action, positional, named)))
                if not outcome.verified:
                    raise RuntimeError(f"{outcome.reason}: {outcome.detail}")
                return api.result_of(action, outcome)

            return function

        return {action.verb: through_gate(action) for action in api.offered(self._registry)}

    async def _call(self, context: Context, call: Call) -> Outcome:
        async with self._one_at_a_time:
            if self._final.done():
                return Outcome(Status.CANCELLED, "stopped", "the run is over")
            outcome = await context.call(call, self.effects)
            if (outcome.status is Status.ESCALATED or outcome.reason in _FINAL_REASONS) and not self._final.done():
                self._final.set_result(outcome)
            return outcome


class RunSkill(Action):
    verb = "skill"
    deadline = 1200

    _trial: Trial = PrivateAttr()

    def own_effects(self) -> frozenset[Effect]:
        return self._trial.effects

    def needs_body(self) -> bool:
        # Even with no effects: what another job gains meanwhile must not count as this one's.
        return True

    async def intents(self, context: Context) -> list[Intent]:
        await self._trial.check_goals(context)
        return []

    async def run(self, context: Context) -> Outcome:
        return await self._trial.run(context)
