"""Speaking to players."""

import asyncio

from pydantic import Field

from crofter.body.outbox import ECHO_SECONDS
from crofter.core.audience import EVERYONE
from crofter.core.coordinates import hide_coordinates
from crofter.core.values import Effect, Ended, Event, Outcome, Rank, Status
from crofter.kernel.action import Action, Context


class Say(Action):
    """Say a line in the game's chat."""

    verb = "say"
    outlives_a_stop = True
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
        is_veiled = context.allowed is not None and not (await context.services.privacy.look()).admits(origin.audience)

        def keep_echo(event: Event) -> None:
            # In a chat format that is not known, its own line comes as a notice.
            if event.kind == "echo" or (event.kind == "notice" and context.body.name in event.data["text"]):
                echoes.put_nowait(event.data["text"])

        with context.body.listeners.during(keep_echo):
            letters = context.body.outbox.say(hide_coordinates(self.text) if is_veiled else self.text, audience)
            if not letters:
                raise Ended(Status.FAILED, "nothing_to_say", "that text has nothing that chat can show")
            if not all(await asyncio.gather(*(letter.sent for letter in letters))):
                raise Ended(
                    Status.FAILED, "rate_limited", "I had too much to say, and the line waited too long to be sent"
                )
            try:
                async with context.services.clock.timeout(ECHO_SECONDS):
                    while not f" {await echoes.get()}".endswith(f" {letters[-1].text}"):
                        pass
            except TimeoutError:
                raise Ended(Status.UNKNOWN, "no_echo", "the server did not show my line") from None
        return Outcome(Status.VERIFIED, "said", "said it", {"lines": [letter.text for letter in letters]})
