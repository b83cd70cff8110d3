"""One run of one version of a skill: its code runs in the sandbox, each call passes the gate, and the goal decides."""

import asyncio
import time
from contextvars import ContextVar
from typing import Any

from crofter.body.reserves import ALL
from crofter.core.effects import Gained, summed
from crofter.core.tasks import Tasks, first_of
from crofter.core.values import Call, Ended, Json, Outcome, Status
from crofter.kernel.action import Action, Context
from crofter.kernel.goals.goal import shortfalls
from crofter.kernel.goals.history import RunHistory
from crofter.kernel.registry import Registry
from crofter.kernel.sizes import TOO_LARGE
from crofter.learning import api, sandbox
from crofter.learning.code import CALL_SKILL
from crofter.learning.ingredients import food_needed
from crofter.learning.rehearsal.rewind import Rewind
from crofter.learning.skill import Program, Skill
from crofter.learning.spinning import Spin

CALLERS: ContextVar[tuple[str, ...]] = ContextVar("callers", default=())
"""The skills that the present call is made from, outermost first."""

ALREADY_MET = "goal_already_met"
WAIT = "wait"
LOOK_EVERY_SECONDS = 2
STEPS_SHOWN, FAILURES_SHOWN, PRINTED_SHOWN, CALL_SHOWN = 20, 8, 1000, 300
# A skill cannot catch these and go on.
_FINAL_REASONS = (
    *("effect_not_allowed", "action_budget", "skill_cycle", "skills_too_deep", TOO_LARGE),
    *("disconnected", "not_connected", "died", "world_changed"),
)


class Trial:
    def __init__(self, skill: Skill, program: Program, arguments: Json, registry: Registry) -> None:
        """Raises `UsageError` when the arguments do not fit the goal."""
        self.skill = skill
        self.arguments = arguments
        self.chosen = [arguments[each.name] for each in program.parameters if arguments[each.name] != each.default]
        """The values that the caller gave in place of the skill's own."""
        self.effects = program.contract.effects
        self.steps: list[tuple[Call, Outcome]] = []
        self.rewind: Rewind
        """What the world was like when the run began. Only a run sets it."""
        self.in_company = False
        """Whether a player was in sight at any time."""
        self.is_disturbed = False
        """Whether something else changed blocks nearby, moved the bot, or put things in its way to pick up."""
        self._goals = program.contract.goals(arguments)
        self._program = program
        self._registry = registry
        self._chain = (*CALLERS.get(), skill.name)
        self._printed = sandbox.printer()
        self._spin = Spin()
        self._calls = Tasks()
        self._one_at_a_time = asyncio.Lock()
        self._final: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()

    async def begin(self, context: Context) -> RunHistory:
        """Only looks. Raises `Ended` when the goal names something that the game lacks."""
        history = RunHistory(context.services, context.job, await context.body.observe())
        for goal in self._goals:
            await goal.begin(history)
        return history

    async def run(self, context: Context) -> Outcome:
        """Raises `Ended` when there is nothing to try."""
        name, history = self.skill.name, await self.begin(context)
        if not await shortfalls(self._goals, history):
            raise Ended(Status.UNKNOWN, ALREADY_MET, f"the goal of {name} holds already")
        wanted = (getattr(goal, "item", None) for goal in self._goals)
        food = food_needed(self._program, self.arguments.values(), wanted, await context.body.almanac())
        self.rewind, earlier_effects = await Rewind.begin(context), len(context.job.effects)
        with history.kept(), self.rewind.following(), context.body.reserves.holding(dict.fromkeys(food, ALL)):
            outcome = await self._execute(context, history) or await self._judge(history)
        self.steps = list(history.steps)
        finds = (each for each in history.effects if isinstance(each, Gained) and each.source in ("player", "ground"))
        self.is_disturbed = self.rewind.is_disturbed or bool(history.landings) or any(finds)
        self.in_company = any(at for seen in history.observations for at in seen.players.values())
        failures = [(call, step) for call, step in history.steps if not step.verified]
        evidence = {
            **outcome.evidence,
            "skill": name,
            "digest": self.skill.digest,
            "goal": [{goal.word: goal.shown()} for goal in self._goals],
            "steps": [f"{_shown(call)}: {step.status}, {step.detail}" for call, step in history.steps[-STEPS_SHOWN:]],
            "failed_steps": [
                f"{_shown(call)}: {step.reason}, {step.detail}" for call, step in failures[:FAILURES_SHOWN]
            ],
            "printed": self._printed.output[-PRINTED_SHOWN:],
            "setbacks": sorted({step.reason for _, step in failures}),
            "seconds": round(history.seconds),
        }
        return Outcome(
            outcome.status, outcome.reason, outcome.detail, evidence, summed(context.job.effects[earlier_effects:])
        )

    async def _judge(self, history: RunHistory) -> Outcome:
        await history.look()
        if missing := await shortfalls(self._goals, history):
            return Outcome(Status.FAILED, "goal_not_met", f"{self.skill.name} ended, but I {' and '.join(missing)}")
        return Outcome(Status.VERIFIED, "goal_met", f"finished {self.skill.name}")

    async def _execute(self, context: Context, history: RunHistory) -> Outcome | None:
        """None when the code ran to its end."""
        minutes = self._program.contract.minutes
        running = sandbox.run(self._program.code, self.arguments, self._functions(context), self._printed)
        try:
            async with context.deadline(60 * minutes):
                ended = await first_of(running, asyncio.shield(self._final), self._watch(history))
        except sandbox.SandboxLost:
            ended = Outcome(Status.UNKNOWN, "sandbox_lost", f"the process that ran {self.skill.name} was killed")
        except sandbox.SkillError as error:
            ended = Outcome(Status.FAILED, "skill_error", f"{self.skill.name} stopped at {error}")
        except TimeoutError:
            ended = Outcome(Status.FAILED, "timed_out", f"{self.skill.name} took more than its {minutes} minutes")
        finally:
            # Monty does not cancel a host call that is in flight, so the body would walk on.
            self._final.cancel()
            await self._calls.cancel_all()
        return ended if self._final.cancelled() else self._final.result()

    async def _watch(self, history: RunHistory) -> Outcome:
        """Ends only with the connection."""
        try:
            while True:
                await history.services.clock.sleep(LOOK_EVERY_SECONDS)
                await history.look()
                for goal in self._goals:
                    await goal.watch(history)
        except Ended as ended:
            return ended.outcome

    def _functions(self, context: Context) -> dict[str, sandbox.HostFunction]:
        async def through_gate(call: Call) -> Outcome:
            outcome = await self._calls.start(self._call(context, call))
            if not outcome.verified and outcome.reason != ALREADY_MET:
                raise RuntimeError(f"{outcome.reason}: {outcome.detail}")
            return outcome

        def function_for(action: type[Action]) -> sandbox.HostFunction:
            async def function(*positional: Any, **named: Any) -> Any:
                return api.result_of(action, await through_gate(api.call_from(action, positional, named)))

            return function

        async def call_skill(name: Any, /, **arguments: Any) -> Json:
            # By this door a skill could otherwise reach the actions that are kept from skills.
            if not isinstance(name, str) or self._registry.get(name):
                raise TypeError(f"{CALL_SKILL}() takes the name of a skill")
            return {"already_met": not (await through_gate(api.plain_call(name, arguments))).verified}

        return {**{action.verb: function_for(action) for action in api.offered(self._registry)}, CALL_SKILL: call_skill}

    async def _call(self, context: Context, call: Call) -> Outcome:
        CALLERS.set(self._chain)
        async with self._one_at_a_time:
            if self._final.done():
                return Outcome(Status.CANCELLED, "stopped", "the run is over")
            began, action = time.monotonic(), self._registry.get(call.action)
            outcome = await context.call(call, self.effects)
            only_looks = bool(action and not action.effects and call.action != WAIT)
            self._spin.note(only_looks=only_looks, verified=outcome.verified, wall_seconds=time.monotonic() - began)
            if complaint := self._spin.complaint:
                outcome = Outcome(Status.REFUSED, "action_budget", f"{self.skill.name} {complaint}")
            if (outcome.status is Status.ESCALATED or outcome.reason in _FINAL_REASONS) and not self._final.done():
                self._final.set_result(outcome)
            return outcome


def _shown(call: Call) -> str:
    return str(call)[:CALL_SHOWN]
