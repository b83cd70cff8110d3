"""The operator's service. Every surface is a thin layer on `Operator.perform` and `Operator.listeners`."""

from typing import Any

from pydantic import ValidationError

from crofter.core.documents import explain
from crofter.core.errors import UsageError, did_you_mean
from crofter.core.listeners import Listeners
from crofter.core.text import well_formed
from crofter.core.values import Event, Json
from crofter.operator.bot import Bot
from crofter.operator.client import NotRunning
from crofter.operator.limits import check_nesting
from crofter.operator.moves import Moves
from crofter.operator.verb import Actor, VerbCall
from crofter.operator.verbs import VERBS
from crofter.store import modes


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
            modes.close_off(bot.home.state)
        bot.journal.listeners.add(self.listeners.tell)

    def move_to(self, bot: Bot) -> None:
        self.bot = bot
        for secret in self._secrets:
            bot.secrets.add(secret)
        bot.journal.listeners.add(self.listeners.tell)
        services = bot.services
        self.listeners.tell(Event("moved", {"ts": services.clock.stamp(), "server": services.settings.server_key}))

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
