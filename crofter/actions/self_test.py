"""The self-test of `doctor --live`: a few real calls through the gate, which leave the world as it was.

An action adds a step of its own by putting `@step` on a function beside it.
"""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from crofter.actions.survey import survey
from crofter.core.boxes import UP, moved
from crofter.core.values import Call, Ended, Event, Json, Origin, Outcome, Position, Status

if TYPE_CHECKING:
    from crofter.actions.gate import Gate

WHO = "doctor"
WALK_BLOCKS = 5
SEARCH_RADIUS = 10
MOST_TRIES = 4
# What needs no tool, and what then goes back in its place. Grass grows over dirt again.
_PUT_BACK_AS = {"dirt": "dirt", "grass_block": "dirt", "sand": "sand", "red_sand": "red_sand", "podzol": "dirt"}


class CannotTry(Exception):
    """The step has nothing to work with here. Its message says what is missing."""


class Trial:
    """What a step works with. Its calls pass the same rails as any other."""

    def __init__(self, gate: "Gate", origin: Origin) -> None:
        self.means = gate.means
        self.body = gate.means.body
        self.calls: list[Json] = []
        self._gate = gate
        self._origin = origin

    async def do(self, action: str, /, **args: Any) -> Outcome:
        """Raises `Ended` unless it is verified."""
        job = await self._gate.submit(Call(action, args), self._origin)
        try:
            outcome = await job.finished()
        finally:
            await job.cancel(WHO)
        self.calls.append({"call": str(job.call), "status": outcome.status.value, "reason": outcome.reason})
        if held := outcome.evidence.get("escalation"):
            # Nobody wants this done, so it must not wait for the operator.
            escalations = self.means.escalations
            escalations.decide(escalations.get(held), "denied", WHO)
        if not outcome.verified:
            raise Ended(outcome.status, outcome.reason, outcome.detail)
        return outcome

    async def do_at_one_of(self, action: str, places: Iterable[Position]) -> Position:
        """Goes on to the next place after a failure, but not when the result is unknown or someone stopped it."""
        *others, last = list(places)[:MOST_TRIES]
        for place in others:
            try:
                await self.do(action, **place._asdict())
                return place
            except Ended as ended:
                if ended.outcome.status in (Status.UNKNOWN, Status.CANCELLED):
                    raise
        await self.do(action, **last._asdict())
        return last


Run = Callable[[Trial], Awaitable[str]]


@dataclass(frozen=True)
class Step:
    name: str
    remedy: str
    run: Run
    """Returns what it did, as a clause that follows "I"."""


STEPS: list[Step] = []


def step(name: str, *, remedy: str) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        STEPS.append(Step(name, remedy, run))
        return run

    return register


async def run_self_test(gate: "Gate", origin: Origin) -> list[Json]:
    results = []
    for each in STEPS:
        trial = Trial(gate, origin)
        try:
            status, detail = "ok", f"I {await each.run(trial)}"
        except CannotTry as lack:
            status, detail = "warning", f"Not tried: {lack}"
        except Ended as ended:
            status, detail = "failed", f"{ended.outcome.detail} ({ended.outcome.reason})"
        remedy = None if status == "ok" else each.remedy
        results.append({"name": each.name, "status": status, "detail": detail, "remedy": remedy, "calls": trial.calls})
    return results


@step("walk", remedy="bring the bot to open ground; if an anti-cheat plugin pulls it back, have the bot exempted")
async def _walk(trial: Trial) -> str:
    start = (await trial.body.observe()).position
    offsets = ((WALK_BLOCKS, 0), (0, WALK_BLOCKS), (-WALK_BLOCKS, 0), (0, -WALK_BLOCKS))
    there = await trial.do_at_one_of("goto", (Position(start.x + dx, start.y, start.z + dz) for dx, dz in offsets))
    await trial.do("goto", **start._asdict())
    return f"walked to {there} and back"


@step("dig", remedy="bring the bot to bare grass, dirt or sand, away from builds, claims and spawn protection")
async def _dig_and_put_back(trial: Trial) -> str:
    if not (ground := await _bare_ground(trial)):
        raise CannotTry(f"there is no bare ground within {SEARCH_RADIUS} blocks")
    at = await trial.do_at_one_of("dig", ground)
    item = _PUT_BACK_AS[ground[at]]
    try:
        await trial.do("place", item=item, **at._asdict())
    except Ended as ended:
        outcome = ended.outcome
        raise Ended(outcome.status, outcome.reason, f"I left a hole at {at}, since {outcome.detail}") from None
    return f"dug the {ground[at]} at {at} and put back {item}"


async def _bare_ground(trial: Trial) -> dict[Position, str]:
    """Blocks with nothing on top, so that digging one takes nothing else with it."""
    bare: dict[Position, str] = {}
    for name in _PUT_BACK_AS:
        found = (await trial.do("find_blocks", name=name, radius=SEARCH_RADIUS, count=16)).evidence["blocks"]
        for cell in ((block["x"], block["y"], block["z"]) for block in found if block["exposed"]):
            site = await survey(trial.means, cell)
            if site and site.block(moved(cell, UP)).name == "air":
                bare[Position(*cell)] = name
            if len(bare) == MOST_TRIES:
                return bare
    return bare


@step("chat", remedy="check that the bot is not muted, and that the server shows players their own lines")
async def _chat(trial: Trial) -> str:
    events: list[Event] = []
    with trial.body.listeners.during(events.append):
        await trial.do("say", text="Self-test done.")
    echoes = [event.data for event in events if event.kind == "echo"]
    if not echoes:
        return "spoke, but do not know this server's chat format: add it under chat.formats in rules.yaml"
    if not echoes[-1]["verified"]:
        return "spoke and heard it; chat here names no sender, so OPERATOR_USERNAMES gives no priority"
    return "spoke and heard it, with a verified sender"
