"""Plans how to get an item: from what is carried, then from store, then from the world. A new plan is made after each
of its steps, so it need only be right about what comes next and about how much to gather."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from crofter.game.item_data import ItemData
from crofter.game.recipes import Choice, Recipe, is_dyed
from crofter.game.smelting import SECONDS_TO_SMELT
from crofter.game.sources import Source, why_beyond_reach

TABLE, FURNACE = "crafting_table", "furnace"
CRAFT_SECONDS = 2
SEARCH_SECONDS = 120
STAIR_SECONDS = 3
SEA_LEVEL = 64
_TRIED = 2
# Plans are made on the event loop. The largest that the game's own recipes give looks at a few hundred needs.
_MOST_NEEDS = 5000
_DYEING = "something dyed"
_FUELS = (("coal",), ("charcoal",))
_TIERS = ("stone", "wooden", "iron", "diamond")


@dataclass(frozen=True)
class Step:
    verb: Literal["withdraw", "gather", "craft", "smelt"]
    item: str
    """What is taken, gathered or crafted; for smelting, what goes in."""
    count: int
    source: Source | None = None
    fuel: str | None = None


@dataclass(frozen=True)
class Plan:
    steps: list[Step] = field(default_factory=list)
    uses: Counter[str] = field(default_factory=Counter)
    """All that goes into it, whether carried already or still to be got, and what is wanted."""

    @property
    def sources(self) -> list[Source]:
        return [step.source for step in self.steps if step.source]

    @property
    def gathers(self) -> int:
        return sum(step.count for step in self.steps if step.source)


@dataclass(frozen=True)
class Holdings:
    stock: Mapping[str, int]
    """What may be used up."""
    kit: frozenset[str] = frozenset()
    """Tools and stations that it has besides."""
    stored: Mapping[str, int] = field(default_factory=dict)
    distances: Mapping[Source, float] = field(default_factory=dict)
    """To what is in sight."""
    barred: frozenset[Source] = frozenset()


class Impossible(Exception):
    def __init__(self, item: str, *, circular: bool = False) -> None:
        super().__init__(item)
        self.item = item
        """What it has no way to get."""
        self.circular = circular


@dataclass(frozen=True)
class _Smelting:
    source: str


_Way = Recipe | _Smelting | Source


@dataclass
class _Draft:
    stock: Counter[str]
    stored: Counter[str]
    kit: set[str]
    steps: list[Step] = field(default_factory=list)
    seconds: float = 0
    used: Counter[str] = field(default_factory=Counter)

    def copy(self) -> "_Draft":
        stock, stored, used = self.stock.copy(), self.stored.copy(), self.used.copy()
        return _Draft(stock, stored, set(self.kit), list(self.steps), self.seconds, used)

    def add(self, step: Step, gives: str, seconds: float) -> None:
        self.steps.append(step)
        self.stock[gives] += step.count
        self.seconds += seconds

    def take(self, choice: Choice, count: int) -> int:
        """Returns how many are still lacking."""
        for item in sorted(choice, key=lambda item: -self.stock[item]):
            taken = min(count, self.stock[item])
            self.stock[item] -= taken
            self.used[item] += taken
            count -= taken
        return count


def plan(item_data: ItemData, wanted: Choice, count: int, holdings: Holdings) -> Plan:
    """No steps when the stock covers it. Raises `Impossible`."""
    draft = _Draft(Counter(holdings.stock), Counter(holdings.stored), {*holdings.kit, *+Counter(holdings.stock)})
    if not draft.copy().take(wanted, count):
        return Plan()
    draft = _Planner(item_data, holdings, wanted).need(draft, wanted, count, frozenset())
    return Plan(draft.steps, +draft.used)


def lacking(item_data: ItemData, wanted: Choice, stock: Mapping[str, int]) -> str | None:
    """What stands in the way of ever getting one of these, wherever it might look; None when nothing does."""
    try:
        plan(item_data, wanted, 1, Holdings(stock))
    except Impossible as impossible:
        return impossible.item
    return None


def ways_to(item_data: ItemData, item: str) -> list[_Way]:
    return [*item_data.sources.get(item, ()), *item_data.recipes(item), *map(_Smelting, item_data.smelted_from(item))]


def ingredients_for(item_data: ItemData, wanted: Choice) -> list[str]:
    """Every item that could go into one of these, and wood and stone for tools, fuel and stations."""
    found = dict.fromkeys((*wanted, "stick", FURNACE, "bucket"))
    waiting = list(found)
    while waiting:
        for way in ways_to(item_data, waiting.pop()):
            fresh = [item for choice in _inputs(way) for item in choice if item not in found]
            found.update(dict.fromkeys(fresh))
            waiting += fresh
    return list(found)


def _inputs(way: _Way) -> Counter[Choice]:
    if isinstance(way, Source):
        return Counter([("bucket",)] if way.way in ("scoop", "milk") else [])
    return way.ingredients if isinstance(way, Recipe) else Counter([(way.source,)])


def _is_redyeing(item: str, way: _Way) -> bool:
    family = f"_{item.rpartition('_')[2]}"
    return is_dyed(item) and any(each[0].endswith(family) for each in _inputs(way))


class _Planner:
    def __init__(self, item_data: ItemData, holdings: Holdings, wanted: Choice) -> None:
        self._item_data = item_data
        self._holdings = holdings
        self._needs = 0
        items = ingredients_for(item_data, wanted)
        self._ways = {item: self._open_ways(item) for item in items}
        at_hand = {item for item in items if holdings.stock.get(item) or holdings.stored.get(item)}
        # A little in stock makes a way look cheap that may not be, so the best from scratch is always tried too.
        self._guesses = (self._costs(at_hand), self._costs(set()))

    def _open_ways(self, item: str) -> list[_Way]:
        return [way for way in ways_to(self._item_data, item) if way not in self._holdings.barred]

    def _costs(self, at_hand: set[str]) -> dict[str, float]:
        """Seconds for one of each item, roughly."""
        costs, changed = dict.fromkeys(at_hand, 0.1), True
        while changed:
            changed = False
            for item, ways in self._ways.items():
                cheapest = min((self._guess(way, costs) for way in ways), default=math.inf)
                if cheapest < costs.get(item, math.inf) - 0.01:
                    costs[item], changed = cheapest, True
        return costs

    def _guess(self, way: _Way, costs: Mapping[str, float]) -> float:
        inputs = sum(
            count * min(costs.get(item, math.inf) for item in choice) for choice, count in _inputs(way).items()
        )
        if isinstance(way, Source):
            return inputs + way.seconds + self._approach(way)
        return (inputs + CRAFT_SECONDS) / way.count if isinstance(way, Recipe) else inputs + SECONDS_TO_SMELT

    def _approach(self, source: Source) -> float:
        if source.way == "mine":
            return 15 if source.depth is None else STAIR_SECONDS * (SEA_LEVEL - source.depth)
        distance = self._holdings.distances.get(source)
        return SEARCH_SECONDS if distance is None else distance / 4

    def need(self, draft: _Draft, choice: Choice, count: int, making: frozenset[str]) -> _Draft:
        """Sets that many aside. `making` is what they are for, of which nothing may be made in turn."""
        choice = tuple(item for item in choice if item not in making) or choice[:1]
        self._needs += 1
        if choice[0] in making or self._needs > _MOST_NEEDS:
            raise Impossible(choice[0], circular=True)
        count = self._use_what_there_is(draft, choice, count, making)
        if not count:
            return draft
        drafts, failures = [], []
        for item, way in self._likeliest(choice):
            try:
                drafts.append(self._follow(draft.copy(), item, way, count, making | {item}))
            except Impossible as failure:
                failures.append(failure)
        if not drafts:
            raise _best_cause(choice[0], failures)
        best = min(drafts, key=lambda each: each.seconds)
        best.take(choice, count)
        return best

    def _use_what_there_is(self, draft: _Draft, choice: Choice, count: int, making: frozenset[str]) -> int:
        count = draft.take(choice, count)
        for item in choice:
            if taken := min(count, draft.stored[item]):
                draft.stored[item] -= taken
                draft.add(Step("withdraw", item, taken), item, 1)
                count = draft.take(choice, count)
        # One birch log and two of oak make twelve planks, which no single recipe shows.
        for recipe in (recipe for item in choice if len(choice) > 1 for recipe in self._item_data.recipes(item)):
            while count and not recipe.needs_table and (grid := recipe.fill(draft.stock)) and not making & {*grid}:
                if set(grid) & set(choice):
                    break
                draft.stock.subtract(filter(None, grid))
                draft.used.update(filter(None, grid))
                draft.add(Step("craft", recipe.result, recipe.count), recipe.result, CRAFT_SECONDS)
                count = draft.take(choice, count)
        return count

    def _likeliest(self, choice: Choice) -> Iterator[tuple[str, _Way]]:
        options = [(item, way) for item in choice for way in self._ways.get(item) or self._open_ways(item)]
        ranked = []
        for costs in self._guesses:
            guesses = [self._guess(way, costs) for _, way in options]
            order = sorted(range(len(options)), key=guesses.__getitem__)
            ranked += [index for index in order if guesses[index] < math.inf][:_TRIED]
        # With nothing that can work, the first few still show what is lacking.
        return (options[index] for index in dict.fromkeys(ranked or range(min(len(options), 3))))

    def _follow(self, draft: _Draft, item: str, way: _Way, count: int, making: frozenset[str]) -> _Draft:
        if _is_redyeing(item, way):
            # Any colour can be dyed any other, and trying every chain of sixteen would never end.
            if _DYEING in making:
                raise Impossible(item, circular=True)
            making |= {_DYEING}
        times = math.ceil(count / way.count) if isinstance(way, Recipe) else count
        if isinstance(way, Source) and way.tools:
            draft = self._equip(draft, way.tools, making)
        for choice, each in _inputs(way).items():
            draft = self.need(draft, choice, each * times, making)
        if isinstance(way, Source):
            approach = 0 if any(step.source == way for step in draft.steps) else self._approach(way)
            draft.add(Step("gather", item, count, way), item, approach + count * way.seconds)
        elif isinstance(way, Recipe):
            draft = self._equip(draft, (TABLE,), making) if way.needs_table else draft
            draft.add(Step("craft", item, times * way.count), item, CRAFT_SECONDS)
        else:
            draft, fuel = self._fuel(self._equip(draft, (FURNACE,), making), count)
            draft.add(Step("smelt", way.source, count, fuel=fuel), item, count * SECONDS_TO_SMELT)
        return draft

    def _equip(self, draft: _Draft, tools: Choice, making: frozenset[str]) -> _Draft:
        if draft.kit & set(tools):
            return draft
        stored = [tool for tool in tools if draft.stored[tool]]
        plain = [tool for tier in _TIERS for tool in tools if tool.startswith(tier)][:1] or [tools[0]]
        wooden = [tool for tool in tools if tool.startswith("wooden")]
        stone = sum(draft.stock[item] + draft.stored[item] for item in ("cobblestone", "cobbled_deepslate"))
        tool = (stored or (wooden if stone < 3 else []) or plain)[0]
        # A table is of planks even when it is planks' slabs that are being made.
        draft = self.need(draft, (tool,), 1, making & {tool})
        draft.kit.add(tool)
        return draft

    def _fuel(self, draft: _Draft, count: int) -> tuple[_Draft, str]:
        for fuel in _FUELS:
            if draft.stock[fuel[0]] + draft.stored[fuel[0]] >= (lumps := math.ceil(count / 8)):
                return self.need(draft, fuel, lumps, frozenset()), fuel[0]
        planks = tuple(item for item in self._item_data.meanings("planks") if item in self._item_data.fuels)
        return self.need(draft, planks, math.ceil(count / self._item_data.fuels[planks[0]]), frozenset()), "planks"


def _best_cause(item: str, failures: list[Impossible]) -> Impossible:
    causes = [failure for failure in failures if not failure.circular]
    if why_beyond_reach(item) or not causes:
        return Impossible(item, circular=bool(failures) and not why_beyond_reach(item) and not causes)
    return max(causes, key=lambda failure: bool(why_beyond_reach(failure.item)))


def next_step(steps: list[Step]) -> Step:
    """Work on the surface comes before any mine, and all of one thing is got in one go."""

    def is_on_the_surface(step: Step) -> bool:
        return bool(step.source and step.source.way in ("fell", "forage", "hunt", "reap") and not step.source.tools)

    first = next((step for step in steps if step.verb == "withdraw"), None) or next(
        filter(is_on_the_surface, steps), steps[0]
    )
    alike = [step for step in steps if (step.verb, step.item, step.source) == (first.verb, first.item, first.source)]
    is_free = first.verb in ("withdraw", "gather") or first.item.endswith("_planks")
    return replace(first, count=sum(step.count for step in alike)) if is_free else first
