"""Moving to another server. Each has its own memory, so the whole bot is built anew and handed to the main loop."""

import asyncio
from collections.abc import Callable

from crofter.core.errors import CrofterError
from crofter.operator.bot import Bot


class Moves:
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
