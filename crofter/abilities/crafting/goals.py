"""The goal of making an item."""

from crofter.abilities.items.goals import Acquired
from crofter.kernel.goals.history import RunHistory


class Made(Acquired):
    """The bot crafted or smelted at least `count` of the item, and has that many more than before, or stored or
    delivered them. Unpacking counts here, so it proves no gathering."""

    word = "made"

    async def begin(self, history: RunHistory) -> None:
        history.to_win |= await history.names("item", self.item)

    async def shortfall(self, history: RunHistory) -> str | None:
        return self.short_of(await self.kept(history, (await history.earnings()).made), self.item)
