"""When others want the night skipped, the bot does not hold it up: it sleeps, or says why not, or steps out."""

import asyncio
import contextlib
import re

from crofter.body.operations import NightQuery
from crofter.body.presence import Presence
from crofter.core.audience import EVERYONE
from crofter.core.prompts import Prompts
from crofter.core.values import Call, Ended, Event, Origin, Rank, Status
from crofter.kernel.gate import Gate
from crofter.store.base import HOUSE

# The game's own count, which also tells of sleepers who are out of sight. It is shown from 1.17 on.
_COUNT = re.compile(r"(\d+)/\d+ players sleeping")
_SKIPPING = "Sleeping through this night"
_ENDLESS = ("follow", "guard")
# Where one sleeper is enough, the night is gone after five seconds.
MOMENT_SECONDS = 2
LOOK_AGAIN_SECONDS = 5
# It gets up now and then, to see whether anyone else is still in bed.
NAP_SECONDS = 60
MOST_FAILURES = 3


class Bedtime:
    def __init__(self, gate: Gate, presence: Presence, prompts: Prompts) -> None:
        self._gate = gate
        self._services = gate.services
        self._presence = presence
        self._prompts = prompts
        self._in_bed = 0
        self._skipping = False
        self._someone_lay_down = asyncio.Event()
        self._said_until: dict[str, float] = {}

    def follow(self, event: Event) -> None:
        """Listens to the body."""
        if event.kind == "player_sleeps":
            self._someone_lay_down.set()
        elif event.kind == "spawned":
            self._in_bed, self._skipping = 0, False
        elif event.kind == "notice" and event.data["action_bar"]:
            if counted := _COUNT.fullmatch(event.data["text"]):
                self._in_bed, self._skipping = int(counted[1]), False
                self._someone_lay_down.set()
            elif event.data["text"] == _SKIPPING:
                self._in_bed, self._skipping = 0, True

    async def run(self) -> None:
        """Runs until it is cancelled."""
        while True:
            await self._someone_lay_down.wait()
            await self._services.clock.sleep(MOMENT_SECONDS)
            with contextlib.suppress(Ended):
                await self._let_the_night_pass()
            self._someone_lay_down.clear()

    async def _let_the_night_pass(self) -> None:
        services, failures = self._services, 0
        while True:
            night = await services.body.ask(NightQuery())
            left = night["seconds_to_dawn"]
            if not left or self._skipping or not (self._in_bed or night["sleepers"]):
                self._in_bed, self._skipping = 0, False
                return
            if failures < MOST_FAILURES and await self._free_the_body(night["sleepers"], left):
                origin = Origin("bedtime", services.body.name, Rank.IDLE)
                outcome = await (await self._gate.submit(Call("sleep", {"seconds": NAP_SECONDS}), origin)).finished()
                if outcome.status is Status.CANCELLED:
                    failures += 1
                elif not outcome.verified and outcome.reason not in ("night_not_skipped", "busy", "still_busy"):
                    failures = failures + 1 if outcome.reason in ("monsters_nearby", "woken") else MOST_FAILURES
                    if failures >= MOST_FAILURES:
                        await self._excuse(outcome.detail, left)
            await services.clock.sleep(LOOK_AGAIN_SECONDS)

    async def _free_the_body(self, sleepers: list[str], left: float) -> bool:
        jobs = self._services.jobs
        if not (owner := jobs.owner):
            return True
        house = self._services.base.plots.get(HOUSE)
        furniture = self._services.ledger.holdings.own.within("overworld", house.box).values() if house else ()
        # It is in its bed or on its way there, and the game's count of sleepers takes it in.
        if owner.call.action == "night-shelter" and any(name.endswith("_bed") for name in furniture):
            return False
        escorts_a_sleeper = owner.call.action in _ENDLESS and owner.call.args.get("player") in sleepers
        if owner.origin.surface == "idle" or escorts_a_sleeper:
            await owner.cancel("bedtime")
            return True
        if owner.origin.rank is not Rank.IDLE and owner.call.action != "sleep":
            self._say_once("bedtime.busy", left, doing=await jobs.describe(owner, EVERYONE))
        return False

    async def _excuse(self, why: str, left: float) -> None:
        controls = self._services.jobs.controls
        if not self._services.settings.leave_for_the_night or controls.paused or controls.driver == "operator":
            self._say_once("bedtime.cannot", left, detail=why)
            return
        self._say_once("bedtime.leaving", left, detail=why)
        await self._services.clock.sleep(MOMENT_SECONDS)
        self._presence.step_out(left)

    def _say_once(self, phrase: str, left: float, **values: str) -> None:
        now = self._services.clock.monotonic()
        if now >= self._said_until.get(phrase, 0):
            self._said_until[phrase] = now + left
            self._services.body.outbox.say(self._prompts.phrase(phrase, **values), EVERYONE)
