"""The operator's service. Every surface is a thin layer on `Operator.perform` and `Operator.listeners`.

The surfaces outlive a move to another server, and none of them can take the bot down.
"""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any

from pydantic import ValidationError

from crofter.core.documents import explain
from crofter.core.errors import CrofterError, UsageError, did_you_mean
from crofter.core.listeners import Listeners
from crofter.core.tasks import Tasks
from crofter.core.text import well_formed
from crofter.core.values import Event, Json
from crofter.kernel.services import Services
from crofter.operator.bot import Bot
from crofter.operator.http.client import NotRunning
from crofter.operator.http.limits import check_nesting
from crofter.operator.verb import Actor, VerbCall
from crofter.operator.verbs import VERBS
from crofter.store import modes


class Moves:
    """Moves to another server. Each has its own memory, so a whole new bot is built and handed to the main loop."""

    def __init__(self, assemble: Callable[[str], Bot]) -> None:
        self._assemble = assemble
        self._asked: asyncio.Queue[Bot] = asyncio.Queue()
        self._under_way = False

    def ask(self, present: Bot, profile: str) -> Bot:
        """The bot that will live on `profile`. When this raises, the present one stays where it is."""
        if self._under_way:
            raise CrofterError("The bot is on its way to another server; try again in a moment.")
        bot = self._assemble(profile)
        if bot.services.settings.profile == present.services.settings.profile:
            return present
        # Two profiles may name one server, and then they need the same claim.
        present.presence.release()
        try:
            bot.presence.claim()
        except CrofterError:
            present.presence.claim()
            raise
        self._under_way = True
        self._asked.put_nowait(bot)
        return bot

    async def next(self) -> Bot:
        self._under_way = False
        return await self._asked.get()


class Operator:
    def __init__(self, bot: Bot, *, running: bool, moves: Moves | None = None) -> None:
        self.bot = bot
        """Another one after `join PROFILE`, so read it at each use."""
        self.listeners = Listeners()
        """They hear the journal of whichever bot is the present one."""
        self.moves = moves
        self._running = running
        self._secrets: list[str] = []
        if not running and bot.home.state.is_dir():
            modes.make_private(bot.home.state)
        bot.journal.listeners.add(self.listeners.tell)

    @property
    def services(self) -> Services:
        """Those of the present bot."""
        return self.bot.services

    def move_to(self, bot: Bot) -> None:
        self.bot = bot
        for secret in self._secrets:
            bot.secrets.add(secret)
        bot.journal.listeners.add(self.listeners.tell)
        moved = {"ts": self.services.clock.stamp(), "server": self.services.settings.server_key}
        self.listeners.tell(Event("moved", moved))

    def keep_secret(self, secret: str) -> None:
        self._secrets.append(secret)
        self.bot.secrets.add(secret)

    async def perform(self, name: str, params: Json, actor: Actor) -> Any:
        """Returns plain JSON data, or raises `CrofterError`."""
        bot = self.bot
        if not (verb := VERBS.get(name)):
            raise UsageError(f"There is no verb {name[:40]}{did_you_mean(name, VERBS)}.")
        if verb.live and not self._running:
            raise NotRunning(bot.home)
        check_nesting(params)
        # Hidden on the way in too, so that a pasted secret reaches no job, no file and no shortened message.
        params = bot.secrets.hide_within(well_formed(params))
        if not verb.reads:
            noted = {**params, verb.upload: "(a file)"} if verb.upload else params
            bot.journal.note("operator", verb=name, params=noted, by=actor.label, surface=actor.surface)
        try:
            return bot.secrets.hide_within(await verb.checked(VerbCall(self, actor), **params))
        except ValidationError as error:
            raise UsageError(f"{name}: {explain(error)}.") from None
        finally:
            if not verb.reads:
                bot.journal.sync()


Surface = Callable[[Operator], Awaitable[None]]
"""Runs until it is cancelled. It returns at once when it is not set up, and raises `CrofterError` to give up."""


@contextlib.asynccontextmanager
async def open_surfaces(operator: Operator, surfaces: Mapping[str, Surface]) -> AsyncIterator[None]:
    tasks = Tasks()
    for name, surface in surfaces.items():
        tasks.start(_keep_running(name, surface, operator))
    # Each gets as far as its first wait, so that it hears the journal from the first record.
    await asyncio.sleep(0)
    try:
        yield
    finally:
        await tasks.cancel_all()


async def _keep_running(name: str, surface: Surface, operator: Operator) -> None:
    """When a surface fails, the others say so."""
    try:
        await surface(operator)
    except CrofterError as error:
        tell_failure(operator, name, str(error))
    except Exception as error:
        logging.getLogger(__name__).exception("%s failed", name)
        tell_failure(operator, name, f"{name} hit a bug ({type(error).__name__}) and is off until the next start.")


def tell_failure(operator: Operator, name: str, sentence: str) -> None:
    operator.bot.journal.note("tell_operator", topic=name.lower(), text=sentence)
