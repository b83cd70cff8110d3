"""The self-test of `doctor --live`: a few real calls through the gate, which leave the land as it was.

An action adds a step of its own by putting `@step` on a function beside it.
"""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from crofter.abilities.blocks.leftovers import Leftovers, Mark
from crofter.core.boxes import SIDEWAYS, UP, cell_of, moved
from crofter.core.values import Call, Ended, Event, Json, Origin, Outcome, Position, Status
from crofter.game import traits
from crofter.kernel.survey import is_for_itself, own_nearby, survey

if TYPE_CHECKING:
    from crofter.kernel.gate import Gate

WHO = "doctor"
LINE = "Self-test done."
WALK_BLOCKS = 5
SEARCH_RADIUS = 10
MOST_TRIES = 4
# Eight for the chest, and four for the table that it is made at.
PLANKS_FOR_A_CHEST = 12
PLANKS_IN_A_LOG = 4
_GIVE_IT_WOOD = "throw it four logs, or run `crofter do obtain item=log count=4`, and test again"
_FREE_SLOTS = "free three slots of the bot's inventory, with `crofter do deposit` or `crofter do discard`"
_CHANGE_BLOCKS = ("dig", "place", "craft")
# What needs no tool, and what then goes back in its place. Grass grows over dirt again.
_PUT_BACK_AS = {"dirt": "dirt", "grass_block": "dirt", "sand": "sand", "red_sand": "red_sand", "podzol": "dirt"}


class Unconfirmed(Exception):
    """The step neither failed nor showed that all is well."""

    def __init__(self, detail: str, remedy: str | None = None) -> None:
        super().__init__(detail)
        self.remedy = remedy


class CannotTry(Unconfirmed):
    """The step has nothing to work with here."""

    def __init__(self, lack: str, remedy: str | None = None) -> None:
        super().__init__(f"Not tried: {lack}", remedy)


class Trial:
    """What a step works with. Its calls pass the same rails as any other."""

    def __init__(self, gate: "Gate", origin: Origin) -> None:
        self.services = gate.services
        self.body = gate.services.body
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
        if action in _CHANGE_BLOCKS:
            # The test takes its changes back itself, so `undo` must pass over them.
            self.services.builds.note(job.id, state="undone")
        if held := outcome.evidence.get("escalation"):
            # Nobody wants this done, so it must not wait for the operator.
            escalations = self.services.escalations
            escalations.decide(escalations.get(held), "denied", WHO)
        if not outcome.verified:
            raise Ended(outcome.status, outcome.reason, outcome.detail, **outcome.evidence)
        return outcome

    async def do_at_one_of(self, action: str, places: Iterable[Position], **args: Any) -> Position:
        """Goes on to the next place after a failure, but not when the result is unknown or someone stopped it."""
        *others, last = list(places)[:MOST_TRIES]
        for place in others:
            try:
                await self.do(action, **place._asdict(), **args)
                return place
            except Ended as ended:
                if ended.outcome.status in (Status.UNKNOWN, Status.CANCELLED):
                    raise
        await self.do(action, **last._asdict(), **args)
        return last

    async def carried(self, word: str) -> int:
        """Plain ones only: a test must not use up what someone has named."""
        plain = (await self.body.observe()).plain
        return sum(plain[item] for item in (await self.body.item_data()).meanings(word))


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
            status, detail, remedy = "ok", f"I {await each.run(trial)}", None
        except Unconfirmed as doubt:
            status, detail, remedy = "warning", str(doubt), doubt.remedy or each.remedy
        except Ended as ended:
            outcome = ended.outcome
            status, detail = "failed", f"{outcome.detail} ({outcome.reason})"
            remedy = outcome.evidence.get("remedy", _FREE_SLOTS if outcome.reason == "inventory_full" else each.remedy)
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
    await _mend(trial, f"a hole at {at}", "place", item=item, **at._asdict())
    return f"dug the {ground[at]} at {at} and put back {item}"


async def _bare_ground(trial: Trial) -> dict[Position, str]:
    """Blocks with nothing on top, so that digging one takes nothing else with it."""
    bare: dict[Position, str] = {}
    for name in _PUT_BACK_AS:
        found = (await trial.do("find_blocks", name=name, radius=SEARCH_RADIUS, count=16)).evidence["blocks"]
        for cell in ((block["x"], block["y"], block["z"]) for block in found if block["exposed"]):
            site = await survey(trial.services, cell)
            if site and site.block(moved(cell, UP)).name == "air":
                bare[Position(*cell)] = name
            if len(bare) == MOST_TRIES:
                return bare
    return bare


@step("craft", remedy="check whether a plugin changes recipes, or limits clicks in the inventory")
async def _craft(trial: Trial) -> str:
    """Only wood is used, since it is cheap and stays of use. Felling a tree for it would change the world."""
    if await trial.carried("log"):
        return (await trial.do("craft", item="planks")).detail
    if await trial.carried("planks") >= 2:
        return (await trial.do("craft", item="stick")).detail
    raise CannotTry("I carry no plain logs or planks to craft with", _GIVE_IT_WOOD)


@step("chest", remedy="bring the bot to open ground outside claims, and check that no plugin locks its chests")
async def _open_chest(trial: Trial) -> str:
    if own := await _own_chests(trial):
        return f"opened my chest at {await trial.do_at_one_of('list_chest', own)}"
    if not (spots := await _room_for_a_chest(trial)):
        raise CannotTry(f"I have no chest nearby, and no open ground for one within {SEARCH_RADIUS} blocks")
    if not await trial.carried("chest"):
        await _make_chest(trial)
    at = await trial.do_at_one_of("place", spots, item="chest")
    # Marked, so that `tidy_up` takes it along if the test ends here.
    dimension, cell = (await trial.body.observe()).dimension, cell_of(at)
    trial.services.get(Leftovers).mark(dimension, cell, Mark("station", "chest"))
    try:
        await trial.do("list_chest", **at._asdict())
    finally:
        await _mend(trial, f"my chest at {at}", "dig", **at._asdict())
        trial.services.get(Leftovers).mark(dimension, cell, None)
    return f"set down a chest at {at}, opened it and took it along"


async def _own_chests(trial: Trial) -> list[Position]:
    """Not one that it built for a player, nor one of theirs that rules.yaml lets it use."""
    dimension = (await trial.body.observe()).dimension
    placed = await own_nearby(trial.services, traits.CHEST)
    return [Position(*at) for at in placed if is_for_itself(trial.services, dimension, at)]


async def _room_for_a_chest(trial: Trial) -> list[Position]:
    """With no chest beside it, since the two would open as one."""
    spots = []
    for cell in (moved(cell_of(ground), UP) for ground in await _bare_ground(trial)):
        site = await survey(trial.services, cell)
        if site and not any(traits.CHEST.fullmatch(site.block(moved(cell, side)).name) for side in SIDEWAYS):
            spots.append(Position(*cell))
    return spots


async def _make_chest(trial: Trial) -> None:
    wanted = PLANKS_FOR_A_CHEST - (PLANKS_IN_A_LOG if await trial.carried("crafting_table") else 0)
    short = wanted - await trial.carried("planks")
    if short > PLANKS_IN_A_LOG * await trial.carried("log"):
        raise CannotTry("I have no chest of my own nearby, and too little wood to make one", _GIVE_IT_WOOD)
    if short > 0:
        await trial.do("craft", item="planks", count=short)
    await trial.do("craft", item="chest")


async def _mend(trial: Trial, change: str, action: str, /, **args: Any) -> None:
    """Takes back a change to the world, or says what is left."""
    try:
        await trial.do(action, **args)
    except Ended as ended:
        outcome = ended.outcome
        raise Ended(outcome.status, outcome.reason, f"I left {change}, since {outcome.detail}") from None


@step("chat", remedy="check that the bot is not muted, and that the server shows players their own lines")
async def _chat(trial: Trial) -> str:
    events: list[Event] = []

    def notices() -> list[str]:
        return [event.data["text"] for event in events if event.kind == "notice"]

    try:
        with trial.body.listeners.during(events.append):
            await trial.do("say", text=LINE)
    except Ended as ended:
        outcome = ended.outcome
        if outcome.reason != "no_echo" or not notices():
            raise
        # A server that drops a line usually says why.
        raise Ended(outcome.status, outcome.reason, f'{outcome.detail}, and said "{notices()[0]}"') from None
    echoes = [event.data for event in events if event.kind == "echo"]
    if not echoes:
        # A refusal that quotes the line looks the same as a chat format that is not known.
        shown = next(text for text in notices() if text.endswith(LINE))
        remedy = "if that is how players' chat looks here, add its format under chat.formats in rules.yaml"
        raise Unconfirmed(f'I cannot tell whether I was heard: the server showed "{shown}"', remedy)
    if not echoes[-1]["verified"]:
        return "spoke and heard it; chat here names no sender, so OPERATOR_USERNAMES gives no priority"
    return "spoke and heard it, with a verified sender"
