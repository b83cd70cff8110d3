"""Speaking to players and handing them things."""

import asyncio
from collections import Counter

from pydantic import Field, PrivateAttr

from crofter.actions.action import Action, Context, GameName, ItemCount, PlayerName
from crofter.actions.belongings import share_out
from crofter.body.outbox import ECHO_SECONDS
from crofter.core.audience import EVERYONE
from crofter.core.values import Effect, Ended, Event, Outcome, Rank, Status
from crofter.core.veiling import veiled
from crofter.game.almanac import spoken_counts
from crofter.rails.intents import HandOver, Intent, Travel


class Say(Action):
    """Say a line in the game's chat."""

    verb = "say"
    effects = frozenset({Effect.CHAT})
    intents = Action.touches_nothing

    text: str = Field(min_length=1, max_length=1000)

    def speech(self) -> str:
        return self.text

    async def run(self, context: Context) -> Outcome:
        echoes: asyncio.Queue[str] = asyncio.Queue()
        origin = context.job.origin
        # An operator may whisper words for everyone. For anyone else, a whisper gets a whisper.
        audience = EVERYONE if origin.rank is Rank.OPERATOR and not origin.inherited else origin.shown_to
        # A skill gets the true coordinates, which it needs for its work.
        is_veiled = context.allowed is not None and not (await context.means.trail.look()).admits(origin.audience)

        def keep_echo(event: Event) -> None:
            # In a chat format that is not known, its own line comes as a notice.
            if event.kind == "echo" or (event.kind == "notice" and context.body.name in event.data["text"]):
                echoes.put_nowait(event.data["text"])

        with context.body.listeners.during(keep_echo):
            letters = context.body.outbox.say(veiled(self.text) if is_veiled else self.text, audience)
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
    _gifts: dict[str, int] = PrivateAttr(default_factory=dict)
    _to: str = PrivateAttr("")

    async def intents(self, context: Context) -> list[Intent]:
        seen, items = await context.body.observe(), (await context.body.almanac()).meanings(self.item)
        stock, due = Counter(seen.inventory), context.job.gathered + context.means.dues.to(context.job.requester)
        # Of "logs" it hands over the kinds that it gathered for them.
        shares = (share_out(items, self.count, each) for each in (stock & due, stock))
        self._gifts = next((share for share in shares if sum(share.values()) == self.count), {})
        self._gifts = self._gifts or {max(items, key=stock.__getitem__): self.count}
        self._to = self.player if context.job.requester.is_exactly(self.player) else ""
        to = self._to or seen.exact_name(self.player)
        gifts: list[Intent] = [
            HandOver(self.player, item, count, item in seen.special and count > seen.plain[item], to)
            for item, count in self._gifts.items()
        ]
        # Someone out of sight may be near by the time the operator decides.
        position = seen.players.get(to)
        return [Travel(position), *gifts] if position else gifts

    async def run(self, context: Context) -> Outcome:
        player, _ = (await context.body.observe()).find_player(self.player)
        if self._to not in ("", player):
            raise Ended(Status.FAILED, "unknown_player", f"{self._to} is not online")
        with context.body.reserves.holding(self._gifts):
            for item, count in self._gifts.items():
                if not (outcome := await context.work("give", player=player, item=item, count=count)).verified:
                    return outcome
        detail = f"gave {spoken_counts(self._gifts)} to {player}"
        return Outcome(Status.VERIFIED, "delivered", detail, {"player": player, "spent": self._gifts})
