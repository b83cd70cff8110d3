"""One mind for every surface. Typed commands skip the model; every other line gets a turn, in the order it came."""

import asyncio
import contextlib
from collections.abc import Callable

from crofter.actions.gate import Gate
from crofter.actions.places import HOME, OVERWORLD, SPAWN
from crofter.body.hearing import Heard
from crofter.core.errors import CrofterError, UsageError
from crofter.core.listeners import Listeners
from crofter.core.prompts import Prompts
from crofter.core.tasks import Tasks
from crofter.core.values import Call, Ended, Event, Origin, Rank
from crofter.learning.library import Library
from crofter.mind import commands
from crofter.mind.backlog import Backlog
from crofter.mind.context import Briefing
from crofter.mind.model import ModelUnavailable
from crofter.mind.reports import report
from crofter.mind.request import Request
from crofter.mind.thinking import Thinking
from crofter.store.journal import Journal

SLOW_FAILURE_SECONDS = 30
MODEL_REST_SECONDS = 120


class Mind:
    def __init__(
        self,
        gate: Gate,
        thinking: Thinking | None,
        briefing: Briefing,
        library: Library,
        prompts: Prompts,
        journal: Journal,
    ) -> None:
        self.thinking = thinking
        self.engaged = Listeners()
        """Told `engaged` (who, surface) when a line is addressed to the bot, and when the bot answers or acts on one."""
        self._gate = gate
        self._body = gate.means.body
        self._briefing = briefing
        self._library = library
        self._prompts = prompts
        self._journal = journal
        self._backlog = Backlog()
        self._tasks = Tasks()
        self._model_rests_until = 0.0

    async def run(self) -> None:
        """Gives out turns until it is cancelled."""
        try:
            if self.thinking:
                await self.thinking.turn()
            while True:
                request, under_way = await self._backlog.take()
                self._start(request, None, under_way)
                await under_way.wait()
        finally:
            await self._tasks.cancel_all()

    def listen(self, event: Event) -> None:
        """Listens to the body."""
        if event.kind != "heard":
            return
        heard = Heard(**event.data)
        operators = {name.lower() for name in self._gate.means.settings.operator_usernames}
        rank = Rank.OPERATOR if heard.verified and heard.speaker.lower() in operators else Rank.SUMMONS
        words = f"* {heard.speaker} {heard.text}" if heard.emote else heard.text
        origin = Origin("whisper" if heard.private else "chat", heard.speaker, rank, words, heard.verified)
        if not self._gate.means.jobs.owner:
            self._body.face(heard.speaker)
        self.hear(origin, lambda text: self._body.outbox.say(text, to=heard.speaker if heard.private else None))

    def hear(self, origin: Origin, speak: Callable[[str], object]) -> tuple[Request, asyncio.Event]:
        """The event is set once the request is answered or its job is under way; more may be said later."""

        def answer(text: str) -> None:
            if text:
                self._briefing.remember(request, self._body.name, text)
                self._engage(origin)
                speak(text)

        request, under_way = Request(origin, answer), asyncio.Event()
        if origin.surface != "chat" or commands.mentions(origin.words, self._body.name):
            self._engage(origin)
        try:
            if call := commands.parse_command(origin.words, origin.who):
                self._start(request, call, under_way)
            elif crowded_out := self._backlog.add(request, under_way):
                self._journal.note("overwhelmed", speaker=crowded_out.origin.who)
        except UsageError as error:
            answer(str(error))
            under_way.set()
        return request, under_way

    def _engage(self, origin: Origin) -> None:
        self.engaged.tell(Event("engaged", {"who": origin.who, "surface": origin.surface}))

    def _start(self, request: Request, command: Call | None, under_way: asyncio.Event) -> None:
        earlier = self._briefing.recent_lines(request)
        self._briefing.remember(request, request.origin.label, request.origin.words)
        work = self._obey(request, command, under_way) if command else self._consider(request, earlier, under_way)
        self._tasks.start(work).add_done_callback(lambda _: under_way.set())

    async def _consider(self, request: Request, earlier: list[str], under_way: asyncio.Event) -> None:
        clock = self._gate.means.clock
        if self.thinking and (began := clock.monotonic()) >= self._model_rests_until:
            with contextlib.suppress(CrofterError):
                await self._library.refresh()
            with contextlib.suppress(ModelUnavailable):
                await (await self.thinking.turn()).run(request, earlier, under_way.set)
                return
            # A provider that hangs must not cost each waiting line a time-out of its own.
            if not request.jobs and clock.monotonic() - began > SLOW_FAILURE_SECONDS * clock.speed:
                self._model_rests_until = clock.monotonic() + MODEL_REST_SECONDS
        origin, name = request.origin, self._body.name
        addressed = origin.surface != "chat" or commands.mentions(origin.words, name)
        places = [SPAWN, HOME, *(place.name for place in self._gate.means.places.all())]
        if request.jobs:
            request.answer(report(request.jobs[-1], self._prompts))
        elif call := commands.look_up(origin.words, origin.who, name, self._prompts, places, addressed=addressed):
            await self._obey(request, call, under_way)
        elif addressed:
            lack = "model_down" if self.thinking else "no_model"
            request.answer(self._prompts.phrase(lack if origin.in_game else f"{lack}.operator"))

    async def _obey(self, request: Request, call: Call, under_way: asyncio.Event) -> None:
        if call == commands.HELP:
            verbs = [*(action.verb for action in self._gate.registry), *self._library.names()[:10]]
            request.answer(self._prompts.phrase("help", actions=", ".join(verbs)))
        elif call == commands.WHERE:
            request.answer(await self._where())
        else:
            job = await self._gate.submit(call, request.origin)
            request.jobs.append(job)
            if not job.outcome:
                request.answer(report(job, self._prompts))
                under_way.set()
                await job.finished()
            request.answer(report(job, self._prompts))

    async def _where(self) -> str:
        try:
            seen, jobs = await self._body.observe(), self._gate.means.jobs
            position = str(seen.position) if seen.dimension == OVERWORLD else f"{seen.position} in {seen.dimension}"
            if jobs.owner:
                return self._prompts.phrase("where.busy", position=position, doing=await jobs.describe(jobs.owner))
            return self._prompts.phrase("where", position=position)
        except Ended as ended:
            return f"{ended.outcome.detail}."
