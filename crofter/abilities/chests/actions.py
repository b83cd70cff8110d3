"""Chests and barrels."""

import contextlib
import math
import re
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

from pydantic import Field, PrivateAttr

from crofter.abilities.chests.records import Chests, Contents
from crofter.abilities.items.actions import from_inventory, share_out
from crofter.abilities.items.free_slots import throw_rubble
from crofter.body.operations import Work
from crofter.body.reserves import ALL
from crofter.core.boxes import Cell, cell_of, format_cell
from crofter.core.values import Effect, Ended, Json, Outcome, Position, Status
from crofter.game import traits
from crofter.game.item_data import format_counts
from crofter.game.recipes import Choice
from crofter.kernel.action import Action, Context, MaybeAtBlock
from crofter.kernel.arguments import Axis, Coordinate, ItemCount, game_name
from crofter.kernel.permits import site_of_exposed, touch
from crofter.kernel.survey import is_for_itself, own_nearby, survey
from crofter.rails.belongings import halves
from crofter.rails.intents import Intent, LeaveBehind, Open, Travel
from crofter.rails.site import Site

# What an interrupted firing left can be looked at and taken out.
_CHEST_OR_FURNACE = re.compile(rf"{traits.CHEST.pattern}|{traits.FURNACE.pattern}")
_COUNTED = re.compile(r"([1-9]\d{0,3}) +(.+)")
_STORING = frozenset({Effect.MOVE, Effect.STORE})
_TRY_ANOTHER = ("path_blocked", "out_of_range", "not_exposed", "did_not_open", "unexpected_window")


class Taking(TypedDict):
    items: Sequence[str]
    most: int | None


class ChestWork(Work):
    """Opens a container, moves what it can, and reports what the server then shows."""

    position: Cell
    put: Mapping[str, int]
    take: Sequence[Taking]


async def chests_nearby(context: Context) -> list[Cell]:
    """Its own and the listed ones, nearest first. One that it built for a player is theirs."""
    dimension = (await context.body.observe()).dimension
    listed = tuple(cell_of(chest.at) for chest in context.services.rules.chests if chest.dimension == dimension)
    near = await own_nearby(context.services, traits.CHEST, listed)
    return [at for at in near if at in listed or is_for_itself(context.services, dimension, at)]


class _OpenChest:
    """Opening one container for one purpose."""

    def __init__(self, context: Context, at: Cell, purpose: str, kinds: re.Pattern[str]) -> None:
        self._context = context
        self._at = at
        self._purpose = purpose
        self._kinds = kinds

    async def intents(self) -> list[Intent]:
        return [Travel(Position(*self._at)), self._opening(await site_of_exposed(self._context, self._at))]

    def _opening(self, site: Site) -> Open:
        if not self._kinds.fullmatch(name := site.block(self._at).name):
            self._context.services.get(Chests).note(site.dimension, [self._at], None)
            raise Ended(Status.FAILED, "not_a_chest", f"there is {name} at {format_cell(self._at)}, not a chest")
        return Open(self._at, site, self._purpose)

    async def make(self, put: Mapping[str, int] | None = None, take: Sequence[Taking] = ()) -> Outcome:
        context, at = self._context, self._at
        outcome = await touch(context, ChestWork(position=at, put=put or {}, take=take), at, self._opening)
        site = await survey(context.services, at) if outcome.verified else None
        # A stranger's chest that the operator let it open once is not one to plan with.
        if site and traits.CHEST.fullmatch(site.block(at).name) and not await context.objection([Open(at, site)]):
            context.services.get(Chests).note(site.dimension, halves(site, at), outcome.evidence["items"])
        return outcome


class ListChest(Action):
    """Open one of its chests, and tell how many of each item it holds."""

    verb = "list_chest"
    effects = _STORING
    answers_with = ("items", "dict[str, int]")

    x: Coordinate
    y: Coordinate
    z: Coordinate

    def _open_chest(self, context: Context) -> _OpenChest:
        return _OpenChest(context, (self.x, self.y, self.z), "look inside", _CHEST_OR_FURNACE)

    async def intents(self, context: Context) -> list[Intent]:
        return await self._open_chest(context).intents()

    async def run(self, context: Context) -> Outcome:
        outcome = await self._open_chest(context).make()
        if not outcome.verified:
            return outcome
        detail = f"found {format_counts(outcome.evidence['items'])} at {self.x} {self.y} {self.z}"
        return Outcome(Status.VERIFIED, "listed", detail, outcome.evidence)


@dataclass(frozen=True)
class _Share:
    """One entry of a list such as `20 dirt, logs`."""

    word: str
    count: int | None
    items: Choice

    def lacking(self, moved: Counter[str]) -> int | None:
        return self.count and self.count - sum(moved[item] for item in self.items)


class _Transfer(MaybeAtBlock):
    effects = _STORING
    deadline = 600

    item: str = Field(min_length=1, max_length=2000)
    count: ItemCount | None = None
    x: Axis = None
    y: Axis = None
    z: Axis = None
    _shares: list[_Share] = PrivateAttr(default_factory=list)
    _setback: Outcome | None = PrivateAttr(None)

    @property
    def _items(self) -> list[str]:
        return [item for share in self._shares for item in share.items]

    def _open_chest(self, context: Context, at: Cell) -> _OpenChest:
        kinds = traits.CHEST if self.verb == "deposit" else _CHEST_OR_FURNACE
        listed = ", ".join(f"{share.count or 'all'} {share.word}" for share in self._shares)
        return _OpenChest(context, at, f"{self.verb} {listed}", kinds)

    async def intents(self, context: Context) -> list[Intent]:
        item_data = await context.body.item_data()
        for entry in filter(str.strip, self.item.split(",")):
            counted = _COUNTED.fullmatch(entry.strip())
            count, word = (int(counted[1]), game_name(counted[2])) if counted else (self.count, game_name(entry))
            self._shares.append(_Share(word, count, item_data.meanings(word[:80])))
        if not self._shares or len(set(self._items)) < len(self._items):
            raise Ended(Status.REFUSED, "bad_arguments", "name each item once, as in `20 dirt, logs`")
        return await self._open_chest(context, self.at).intents() if self.at else []

    async def _rounds(self, context: Context, move: Callable[[_OpenChest], Awaitable[Outcome]]) -> AsyncIterator[Json]:
        """Goes from chest to chest, and gives the evidence of each. `_setback` keeps why the last one failed."""
        for at in [self.at] if self.at else await self._chests(context):
            outcome = await move(self._open_chest(context, at))
            if outcome.verified:
                yield outcome.evidence
            elif self.at or outcome.reason not in _TRY_ANOTHER:
                raise Ended(outcome.status, outcome.reason, outcome.detail)
            else:
                self._setback = outcome

    async def _chests(self, context: Context) -> list[Cell]:
        """Those that it may open: first the ones that held the item, then the ones that it has not looked into."""
        dimension = (await context.body.observe()).dimension
        known, usable = context.services.get(Chests).contents(dimension), dict[Cell, Contents | None]()
        for at in await chests_nearby(context):
            site = await survey(context.services, at)
            is_there = site and traits.CHEST.fullmatch(site.block(at).name)
            if site and is_there and not await context.objection([Travel(Position(*at)), Open(at, site)]):
                usable.setdefault(first := halves(site, at)[0], known.get(first))
        if not usable:
            raise Ended(Status.FAILED, "no_chest", "I have no chest nearby")
        return sorted(usable, key=lambda at: (not set(self._items) & set(usable[at] or ()), usable[at] is not None))


class Deposit(_Transfer):
    """Put `count` of a carried item, or all of it, in the chest at x y z, or else in its own chests nearby. `item` may
    be a list, such as `20 dirt, logs`."""

    verb = "deposit"
    returns = "{spent}, a dict of counts by item"
    bare_argument = "item"

    async def intents(self, context: Context) -> list[Intent]:
        intents = await super().intents(context)
        # What it lacks is told when it runs, after whatever the rails have to say of the chest.
        with contextlib.suppress(Ended):
            intents += _leaving(await self._wanted(context))
        return intents

    async def _wanted(self, context: Context) -> Counter[str]:
        wanted = Counter[str]()
        for share in self._shares:
            wanted.update(await from_inventory(context, share.word, share.count))
        return wanted

    async def run(self, context: Context) -> Outcome:
        wanted, moved = await self._wanted(context), Counter[str]()
        await context.judge(_leaving(wanted))
        with context.body.reserves.holding(wanted):
            async for seen in self._rounds(context, lambda visit: visit.make(put=wanted - moved)):
                moved.update(seen["moved"])
                if moved == wanted:
                    detail = f"put {format_counts(moved)} in the chest at {format_cell(seen['position'])}"
                    return Outcome(Status.VERIFIED, "deposited", detail, {"spent": dict(moved)})
        if self._setback and not moved:
            return self._setback
        detail = f"there was no room for {format_counts(wanted - moved)}"
        return Outcome(Status.FAILED, "chest_full", detail, {"spent": dict(moved)})


def _leaving(items: Counter[str]) -> list[Intent]:
    return [LeaveBehind(item, count, "in a chest") for item, count in items.items()]


class Withdraw(_Transfer):
    """Take `count` of an item, or all of it, from the chest at x y z, or else from its own chests nearby. `item` may
    be a list, such as `20 dirt, logs`."""

    verb = "withdraw"
    returns = "{withdrawn}, a dict of counts by item"
    bare_argument = "item"

    async def run(self, context: Context) -> Outcome:
        moved, is_full = Counter[str](), False

        def unmet() -> list[_Share]:
            return [share for share in self._shares if share.lacking(moved) != 0]

        async def take(visit: _OpenChest) -> Outcome:
            return await visit.make(take=[Taking(items=share.items, most=share.lacking(moved)) for share in unmet()])

        def left_in(chest: Json) -> dict[str, int]:
            shares = (share_out(share.items, share.lacking(moved), chest["items"]) for share in unmet())
            return {item: count for share in shares for item, count in share.items()}

        sizes = (await context.body.item_data()).stack_sizes
        with context.body.reserves.holding(dict.fromkeys(self._items, ALL)):
            async for seen in self._rounds(context, take):
                moved.update(seen["moved"])
                slots = sum(math.ceil(count / sizes[item]) for item, count in left_in(seen).items())
                if await throw_rubble(context, slots):
                    again = await take(self._open_chest(context, cell_of(seen["position"])))
                    moved.update(again.evidence.get("moved", {}))
                    seen = again.evidence if again.verified else seen
                if (is_full := bool(left_in(seen))) or not unmet():
                    break
        # Not `picked_up`: what comes from its chests was not gathered for whoever asked.
        evidence = {"withdrawn": dict(moved)}
        if is_full:
            return Outcome(Status.FAILED, "inventory_full", f"I had room for only {moved.total()}", evidence)
        for share in self._shares:
            if (taken := sum(moved[item] for item in share.items)) < (share.count or 1):
                if self._setback and not moved:
                    return self._setback
                found = f"only {taken}" if taken else "no"
                return Outcome(Status.FAILED, "not_in_chest", f"I found {found} {share.word} in store", evidence)
        return Outcome(Status.VERIFIED, "withdrew", f"took out {format_counts(moved)}", evidence)


class Stores(Action):
    """How many of each item the chests of its base held when it last looked."""

    verb = "stores"
    intents = Action.touches_nothing
    answers_with = ("items", "dict[str, int]")
    is_same_anywhere = True

    async def run(self, context: Context) -> Outcome:
        dimension = (await context.body.observe()).dimension
        chests, grounds = context.services.get(Chests).contents(dimension), context.services.base.grounds(dimension)
        items = sum((Counter(held) for at, held in chests.items() if grounds and at in grounds), Counter[str]())
        return Outcome(Status.VERIFIED, "looked", f"last had {format_counts(items)} in store", {"items": dict(items)})
