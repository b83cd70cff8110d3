"""A whole bot in the test's own process, with a stand-in for the bridge."""

import asyncio
from unittest.mock import patch

from crofter.abilities import all_actions
from crofter.assembly import assemble
from crofter.body.operations import ObservationQuery
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.core.values import Effect
from crofter.kernel.action import Action


class Linger(Action):
    """Keeps the body until it is stopped."""

    verb = "linger"
    effects = frozenset({Effect.USE})
    intents = Action.step_by_step

    label: str = ""

    async def run(self, context):
        await asyncio.Event().wait()


class StillConnection:
    """The bot stands alone at the origin."""

    def send(self, command):
        pass

    async def ask(self, query):
        assert isinstance(query, ObservationQuery), query
        seen = {"position": (0, 64, 0), "dimension": "overworld", "health": 20, "food": 20, "is_day": True}
        return {**seen, "inventory": {}, "players": {}}


def connected_bot(home, **settings):
    with patch("crofter.assembly.all_actions", lambda: [*all_actions(), Linger]):
        bot = assemble(Home(home.root), Settings.model_validate(settings))
    bot.services.body.connection = StillConnection()
    return bot
