"""Speaking to players and handing them things."""

import asyncio

from pydantic import Field

from crofter.actions.action import Action, Context, GameName, ItemCount, PlayerName
from crofter.body.outbox import ECHO_SECONDS
from crofter.core.values import Effect, Ended, Event, Outcome, Status
from crofter.rails.intents import HandOver, Intent, Travel


class Say(Action):
    """Say a line in the game's chat."""

    verb = "say"
    effects = frozenset({Effect.CHAT})

    text: str = Field(min_length=1, max_length=1000)

    async def run(self, context: Context) -> Outcome:
        echoes: asyncio.Queue[str] = asyncio.Queue()

        def keep_echo(event: Event) -> None:
            # In a chat format that is not known, its own line comes as a notice.
            if event.kind == "echo" or (event.kind == "notice" and context.body.name in event.data["text"]):
                echoes.put_nowait(event.data["text"])

        with context.body.listeners.during(keep_echo):
            letters = context.body.outbox.say(self.text)
            if not letters:
                raise Ended(Status.FAILED, "nothing_to_say", "that text has nothing that chat can show")
            if not all(await asyncio.gather(*(letter.sent for letter in letters))):
                raise Ended(Status.FAILED, "rate_limited", "I had too much to say, and the line went stale")
            try:
                async with context.means.clock.timeout(ECHO_SECONDS):
                    while not f" {await echoes.get()}".endswith(f" {letters[-1].text}"):
                        pass
            except TimeoutError:
                raise Ended(Status.UNKNOWN, "no_echo", "the server did not show my line") from None
        return Outcome(Status.VERIFIED, "said", "said it", {"lines": [letter.text for letter in letters]})


class Give(Action):
    """Walk to a player and throw them carried items."""

    verb = "give"
    effects = frozenset({Effect.MOVE, Effect.GIVE})
    is_tool = True

    player: PlayerName
    item: GameName
    count: ItemCount = 1

    async def intents(self, context: Context) -> list[Intent]:
        await context.body.check_name("item", self.item)
        gift = HandOver(self.player, self.item, self.count)
        # Someone out of sight may be near by the time the operator decides.
        players = (await context.body.observe()).players
        position = next((at for name, at in players.items() if name.lower() == self.player.lower()), None)
        return [Travel(position), gift] if position else [gift]

    async def run(self, context: Context) -> Outcome:
        player, _ = (await context.body.observe()).find_player(self.player)
        return await context.work("give", player=player, item=self.item, count=self.count)
