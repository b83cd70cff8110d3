"""The operator's verbs. Every surface is a thin layer on `Operator.perform`."""

import asyncio
import contextlib
import datetime
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Any, Literal, TypeVar

from pydantic import ValidationError, validate_call

from crofter.actions.registry import parameters, summary, usage
from crofter.actions.self_test import run_self_test
from crofter.body.profiles import Whereabouts
from crofter.core.documents import explain
from crofter.core.errors import CrofterError, UsageError, did_you_mean
from crofter.core.values import Call, Ended, Json, Origin, Rank
from crofter.learning import repository
from crofter.learning.check import find_problem
from crofter.learning.keeping import keep
from crofter.learning.skill import check_name
from crofter.mind.reports import report
from crofter.operator.bot import Bot
from crofter.operator.client import NotRunning
from crofter.operator.moves import Moves
from crofter.store.controls import Driver

Verb = TypeVar("Verb", bound=Callable[..., Awaitable[Any]])

WHO = "operator"
VERBS: dict[str, bool] = {}
"""Each verb, and whether it needs a running bot. The others work from the files alone."""


def verb(*, live: bool) -> Callable[[Verb], Verb]:
    def register(method: Verb) -> Verb:
        VERBS[method.__name__] = live
        return validate_call(method)

    return register


class Operator:
    def __init__(self, bot: Bot, *, running: bool, moves: Moves | None = None) -> None:
        self.bot = bot
        self._moves = moves
        self._running = running

    async def perform(self, name: str, params: Json) -> Any:
        """Returns plain JSON data, or raises `CrofterError`."""
        if name not in VERBS:
            raise UsageError(f"There is no verb {name[:40]}{did_you_mean(name, VERBS)}.")
        if VERBS[name] and not self._running:
            raise NotRunning(self.bot.home)
        # Hidden on the way in too, so that a pasted secret reaches no job, no file and no shortened message.
        hide = self.bot.secrets.hide_within
        try:
            return hide(await getattr(self, name)(**hide(params)))
        except ValidationError as error:
            raise UsageError(f"{name}: {explain(error)}.") from None

    @verb(live=True)
    async def status(self) -> Json:
        means = self.bot.gate.means
        seen: Json = {"position": None}
        with contextlib.suppress(Ended):
            seen = (await means.body.observe()).model_dump(mode="json")
        thinking = self.bot.mind.thinking
        return {
            "connected": means.body.connected,
            **seen,
            "mode": "presence",
            "name": means.body.name,
            "server": means.settings.server_key,
            "profile": means.settings.profile,
            "connection": self.bot.presence.state,
            "problem": self.bot.presence.problem,
            "model": thinking.model.name if thinking else None,
            "model_problem": thinking.model.problem if thinking else None,
            "job": means.jobs.owner.to_json() if means.jobs.owner else None,
            **means.jobs.controls.to_json(),
            "pending_escalations": len(means.escalations.pending()),
        }

    @verb(live=True)
    async def join(self, profile: str | None = None) -> Json:
        """Joins at once, and reports how that first try went."""
        bot = self._moves.ask(self.bot, profile) if profile and self._moves else self.bot
        _remember(bot, profile, away=False)
        return (await bot.presence.join()).to_json()

    @verb(live=True)
    async def leave(self) -> Json:
        _remember(self.bot, None, away=True)
        await self.bot.gate.means.jobs.cancel_all(WHO)
        return (await self.bot.presence.leave()).to_json()

    @verb(live=False)
    async def actions(self) -> list[Json]:
        return [
            {
                "name": action.verb,
                "summary": summary(action),
                "usage": usage(action),
                "arguments": parameters(action),
                "effects": sorted(action.effects),
                "ready": not (hindrance := self.bot.gate.hindrance(action)),
                "why_not": hindrance.detail if hindrance else None,
            }
            for action in self.bot.gate.registry
        ]

    @verb(live=True)
    async def do(self, action: str, args: Json | None = None, wait: bool = True) -> Json:
        job = await self.bot.gate.submit(Call(action, args or {}), _origin())
        if wait:
            await job.finished()
        return job.to_json()

    @verb(live=True)
    async def jobs(self, id: str | None = None) -> Json | list[Json]:
        jobs = self.bot.gate.means.jobs
        return jobs.get(id).to_json() if id else [job.to_json() for job in jobs.all()]

    @verb(live=True)
    async def cancel(self, id: str) -> Json:
        job = self.bot.gate.means.jobs.get(id)
        await job.cancel(WHO)
        return job.to_json()

    @verb(live=True)
    async def pause(self) -> Json:
        await self.bot.gate.means.jobs.set_paused(True)
        return await self.driver()

    @verb(live=True)
    async def resume(self) -> Json:
        await self.bot.gate.means.jobs.set_paused(False)
        return await self.driver()

    @verb(live=True)
    async def driver(self, driver: Driver | None = None) -> Json:
        """Hands the body over, if a driver is named, and says how the controls stand."""
        jobs = self.bot.gate.means.jobs
        if driver:
            await jobs.set_driver(driver, WHO)
        return {**jobs.controls.to_json(), "job": jobs.owner.to_json() if jobs.owner else None}

    @verb(live=True)
    async def self_test(self) -> list[Json]:
        return await run_self_test(self.bot.gate, _origin())

    @verb(live=True)
    async def ask(self, text: str) -> Json:
        said: list[str] = []
        returned = False

        def speak(line: str) -> None:
            said.append(line)
            # A late line, such as the end of a trip, still reaches the terminal and the log.
            self.bot.journal.note("answered", text=line, late=returned)

        self.bot.journal.note("asked", text=text)
        request, under_way = self.bot.mind.hear(_origin(text), speak)
        await under_way.wait()
        returned = True
        return {"reply": " ".join(said), "jobs": [job.to_json() for job in request.jobs]}

    @verb(live=False)
    async def escalations(self) -> list[Json]:
        return [asdict(escalation) for escalation in self.bot.gate.means.escalations.pending()]

    @verb(live=False)
    async def decide(self, id: str, decision: Literal["approved", "denied"]) -> Json:
        """Approving carries out the call that the gate held, once. Denying a `!keepout` lifts its area."""
        means = self.bot.gate.means
        escalation = means.escalations.get(id)
        held = Call(**escalation.call) if escalation.call and decision == "approved" else None
        if held and not means.body.connected:
            raise CrofterError(f"Escalation {id} stays pending: approving runs `{held}`, so start the bot first.")
        if held and means.jobs.controls.paused:
            raise CrofterError(f"Escalation {id} stays pending: approving runs `{held}`, so `crofter resume` first.")
        if held and "player" in held.args:
            try:
                (await means.body.observe()).find_player(str(held.args["player"]))
            except Ended as absent:
                raise CrofterError(f"Escalation {id} stays pending until they meet: {absent.outcome.detail}.") from None
        means.escalations.decide(escalation, decision, WHO)
        for area in means.areas.all():
            if area.escalation == escalation.id and decision == "denied":
                means.areas.lift(area.id)

        def tell_requester(text: str) -> None:
            if escalation.surface in ("chat", "whisper"):
                means.body.outbox.say(text, to=escalation.requester if escalation.surface == "whisper" else None)

        tell_requester(self.bot.prompts.phrase(decision, requester=escalation.requester))
        decided = {"id": escalation.id, "decision": decision}
        if not held:
            return decided
        job = await self.bot.gate.submit(held, _origin(), approved=escalation.would_have)
        await job.finished()
        tell_requester(report(job, self.bot.prompts))
        return {**decided, **job.to_json()}

    @verb(live=False)
    async def areas(self) -> list[Json]:
        return [area.to_json() for area in self.bot.gate.means.areas.all()]

    @verb(live=False)
    async def remove_area(self, id: str) -> Json:
        means = self.bot.gate.means
        area = means.areas.lift(id)
        if any(waiting.id == area.escalation for waiting in means.escalations.pending()):
            await self.decide(str(area.escalation), "denied")
        return area.to_json()

    @verb(live=False)
    async def diary(self, date: datetime.date | None = None) -> Json:
        day = date or self.bot.gate.means.clock.now().date()
        return {"date": str(day), "text": self.bot.diary.read(day)}

    @verb(live=False)
    async def skills(self) -> list[Json]:
        await self.bot.library.refresh()
        return [entry.to_json() for entry in self.bot.library.entries()]

    @verb(live=False)
    async def skill(self, name: str) -> Json:
        await self.bot.library.refresh()
        entry = self.bot.library.newest(name)
        runs = [asdict(run) for run in self.bot.library.runs.of(entry.skill)]
        return {**entry.to_json(), "files": dict(entry.skill.files), "runs": runs}

    @verb(live=True)
    async def try_skill(self, name: str, args: Json | None = None) -> Json:
        await self.skill(name)
        return await self.do(name, args)

    @verb(live=False)
    async def check_skill(self, name: str) -> Json:
        await self.bot.library.refresh()
        edited = await asyncio.to_thread(repository.read_uncommitted, self.bot.home, name)
        problem = await find_problem(edited or self.bot.library.newest(name).skill, self.bot.gate.registry)
        return {"name": name, "ok": not problem, "problem": problem, "committed": not edited}

    @verb(live=False)
    async def keep_skill(self, name: str) -> Json:
        await self.bot.library.refresh()
        skill = keep(check_name(name), self.bot.journal.recent())
        if problem := await find_problem(skill, self.bot.gate.registry):
            raise CrofterError(problem)
        await self.bot.library.propose(skill, f"Keep the last work as the skill {name}")
        return self.bot.library.newest(name).to_json()

    @verb(live=False)
    async def approve_skill(self, name: str) -> Json:
        await self.bot.library.refresh()
        if problem := await find_problem(self.bot.library.newest(name).skill, self.bot.gate.registry):
            raise CrofterError(f"{name} is broken, so it was not merged: {problem}")
        await self.bot.library.approve(name, WHO)
        return self.bot.library.newest(name).to_json()


def _remember(bot: Bot, profile: str | None, *, away: bool) -> None:
    Whereabouts(profile=profile or Whereabouts.recall(bot.home).profile, away=away).remember(bot.home)


def _origin(words: str = "") -> Origin:
    return Origin("operator", WHO, Rank.OPERATOR, words)
