"""When others want the night skipped, the bot does not hold it up: it sleeps, or says why not, or steps out."""

import re
from functools import partial

from crofter.body.operations import NightQuery
from crofter.body.presence import Presence
from crofter.core.audience import EVERYONE
from crofter.core.prompts import Prompts
from crofter.core.values import IDLE, Call, Event, Origin, Outcome, Rank, Status
from crofter.kernel.job import Job
from crofter.kernel.scheduler import Priority, Proposal, Routine, RoutineWork
from crofter.kernel.services import Services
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


class Bedtime(Routine):
    priority = Priority.COURTESY
    asked_while_busy = True

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._someone_lay_down = False
        self._in_bed = 0
        self._skipping = False
        self._failures = 0
        self._seconds_to_dawn = 0.0
        self._is_stepping_out = False
        self._said_until: dict[str, float] = {}

    def on_body_event(self, event: Event) -> None:
        if event.kind == "player_sleeps":
            self._begin()
        elif event.kind == "spawned":
            self._in_bed, self._skipping, self._is_stepping_out = 0, False, False
        elif event.kind == "notice" and event.data["action_bar"]:
            if counted := _COUNT.fullmatch(event.data["text"]):
                self._in_bed, self._skipping = int(counted[1]), False
                self._begin()
            elif event.data["text"] == _SKIPPING:
                self._in_bed, self._skipping = 0, True

    async def propose(self) -> Proposal | None:
        services = self.services
        if self._is_stepping_out:
            self._someone_lay_down = self._is_stepping_out = False
            services.get(Presence).step_out(self._seconds_to_dawn)
        if not self._someone_lay_down:
            return None
        night = await services.body.ask(NightQuery())
        self._seconds_to_dawn = night["seconds_to_dawn"]
        if not self._seconds_to_dawn or self._skipping or not (self._in_bed or night["sleepers"]):
            self._in_bed, self._skipping, self._someone_lay_down = 0, False, False
            return None
        if self._failures >= MOST_FAILURES:
            self.wake(after=LOOK_AGAIN_SECONDS)
            return None
        displaces = partial(self._displaces, night["sleepers"])
        if (holder := services.jobs.body_holder) and not displaces(holder):
            self.wake(after=LOOK_AGAIN_SECONDS)
            if holder.origin.rank is not Rank.IDLE and holder.call.action != "sleep" and not self._is_abed(holder):
                self._say_once("bedtime.busy", doing=await services.jobs.describe(holder, EVERYONE))
            return None
        origin = Origin("bedtime", services.body.name, Rank.IDLE)
        return Proposal(Call("sleep", {"seconds": NAP_SECONDS}), origin, displaces)

    def on_end(self, work: RoutineWork, outcome: Outcome) -> None:
        self.wake(after=LOOK_AGAIN_SECONDS)
        if outcome.status is Status.CANCELLED:
            self._failures += 1
        elif not outcome.verified and outcome.reason not in ("night_not_skipped", "busy", "still_busy"):
            self._failures += 1 if outcome.reason in ("monsters_nearby", "woken") else MOST_FAILURES
            if self._failures >= MOST_FAILURES:
                self._excuse(outcome.detail)

    def _begin(self) -> None:
        if not self._someone_lay_down:
            self._someone_lay_down, self._failures = True, 0
            self.wake(after=MOMENT_SECONDS)

    def _displaces(self, sleepers: list[str], holder: Job) -> bool:
        escorts_a_sleeper = holder.call.action in _ENDLESS and holder.call.args.get("player") in sleepers
        return escorts_a_sleeper or (holder.origin.surface == IDLE and not self._is_abed(holder))

    def _is_abed(self, holder: Job) -> bool:
        """Whether it is in its bed or on its way there, so that the game's count of sleepers takes it in."""
        house = self.services.base.plots.get(HOUSE)
        furniture = self.services.ledger.holdings.own.within("overworld", house.box).values() if house else ()
        return holder.call.action == "night-shelter" and any(name.endswith("_bed") for name in furniture)

    def _excuse(self, why: str) -> None:
        controls = self.services.jobs.controls
        if not self.services.settings.leave_for_the_night or controls.paused or controls.driver == "operator":
            self._say_once("bedtime.cannot", detail=why)
            return
        self._say_once("bedtime.leaving", detail=why)
        self._is_stepping_out = True
        self.wake(after=MOMENT_SECONDS)

    def _say_once(self, phrase: str, **values: str) -> None:
        now = self.services.clock.monotonic()
        if now >= self._said_until.get(phrase, 0):
            self._said_until[phrase] = now + self._seconds_to_dawn
            self.services.body.outbox.say(self.services.get(Prompts).phrase(phrase, **values), EVERYONE)
