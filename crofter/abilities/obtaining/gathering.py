"""Gathering one raw thing under the open sky, and seeing what there is to gather."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypedDict

from crofter.abilities.animals.actions import Herd, HuntWork, animal_of
from crofter.abilities.mining.excavation import OVERWORLD, Excavation
from crofter.abilities.mining.fell import fell
from crofter.abilities.mining.operations import ForageWork
from crofter.abilities.mining.tidying import named
from crofter.body.operations import AnimalsQuery, FindBlocksQuery, Query
from crofter.core.boxes import Box, BoxJson, Cell, cell_of
from crofter.core.values import Effect, Json, Outcome, Position, Status
from crofter.game.farming import RIPE_AT
from crofter.game.sources import Source
from crofter.kernel.permits import site_at
from crofter.kernel.survey import is_for_itself, survey
from crofter.rails.intents import Animal, Break, Intent, Kill, Objection, Travel
from crofter.rails.shapes.finding import Shapes
from crofter.rails.trees import joined_logs

SIGHT = 64
MOST_JUDGED = 12
ORE_WITHIN, ORE_WITHIN_HEIGHT = 12, 2
# A giant takes many minutes and a stack of scaffolding.
MOST_LOGS = 40
_ANY = frozenset(Effect)
_kill_wild = partial(Kill, only_wild=True)


class NearestBlock(TypedDict):
    at: list[int]
    distance: float


class SightingsQuery(Query[dict[str, NearestBlock]]):
    """The nearest of each kind that grows or lies under the open sky, within `reach` of `start`."""

    names: Sequence[str]
    radius: int
    skip: Sequence[Cell]
    avoid: Sequence[BoxJson]
    start: Position
    reach: int


class Gatherer:
    def __init__(self, excavation: Excavation) -> None:
        self.excavation = excavation
        self.skipped: set[Cell] = set()
        """What it could not or may not take."""
        self.doubted: dict[Source, tuple[Cell, Objection]] = {}
        self._places: dict[Source, Cell] = {}

    async def look(self, sources: Iterable[Source]) -> dict[Source, float]:
        """How far it is to each that is in sight."""
        context = self.excavation.context
        here, sources = (await context.body.observe()).position, list(sources)
        grown = [source for source in sources if source.way in ("fell", "forage", "scoop")]
        names = sorted({name for source in grown for name in source.names})
        seen = await context.body.ask(
            SightingsQuery(
                names=names,
                radius=SIGHT,
                skip=sorted(self.skipped),
                avoid=self.excavation.avoided(),
                start=context.job.start or here,
                reach=context.max_travel,
            )
        )
        distances, self._places = {}, {}
        for source in grown:
            if found := [seen[name] for name in source.names if name in seen]:
                nearest = min(found, key=lambda each: each["distance"])
                self._places[source], distances[source] = cell_of(nearest["at"]), nearest["distance"]
        herds: dict[str, list[Animal]] = {}
        for source in sources:
            if source.way in ("hunt", "milk"):
                if source.names[0] not in herds:
                    herds[source.names[0]] = await self._wild_animals(source.names[0])
                place = next((each.position for each in herds[source.names[0]] if _yields(each, source)), None)
            else:
                place = await self._ripe(source, here) if source.way == "reap" else None
            if place:
                self._places[source], distances[source] = cell_of(place), math.dist(here, place)
        return distances

    async def bare_ore(self, source: Source) -> Cell | None:
        """One that lies open a few steps away, and that it may take."""
        context = self.excavation.context
        height = (await context.body.observe()).position.y
        for found in await context.body.ask(FindBlocksQuery(names=source.names, radius=ORE_WITHIN, count=MOST_JUDGED)):
            at = (found["x"], found["y"], found["z"])
            if not found["exposed"] or at in self.skipped or abs(at[1] - height) > ORE_WITHIN_HEIGHT:
                continue
            site = await survey(context.services, at)
            if site and not await context.objection([Travel(Position(*at)), Break(at, site)]):
                return at
            self.skipped.add(at)
        return None

    async def _wild_animals(self, kind: str) -> list[Animal]:
        context, game = self.excavation.context, list[Animal]()
        for seen in (await context.body.ask(AnimalsQuery(kind=kind, radius=SIGHT)))[:MOST_JUDGED]:
            animal = animal_of(seen)
            at = cell_of(animal.position)
            is_known = any(animal.wool == other.wool for other in game)
            if is_known or not self._is_wild(animal):
                continue
            site = await survey(context.services, at)
            if site and not await context.objection([Travel(animal.position), _kill_wild(animal, site)]):
                game.append(animal)
        return game

    async def _ripe(self, source: Source, here: Position) -> Position | None:
        services = self.excavation.context.services
        own = services.ledger.holdings.own.within(OVERWORLD, Box.around(cell_of(here), SIGHT))
        sown = [at for at, name in own.items() if name in source.names and at not in self.skipped]
        sown = [at for at in sown if is_for_itself(services, OVERWORLD, at)]
        site = None
        for at in sorted(sown, key=lambda at: math.dist(at, here)):
            if not site or site.block(at).name not in source.names:
                site = await survey(services, at)
            if site and int(str(site.block(at).properties.get("age", 0))) >= RIPE_AT[source.names[0]]:
                return Position(*at)
        return None

    async def gather(self, source: Source, count: int, carried: int) -> Outcome:
        """Some or all of `count`, from where the last look found it."""
        at = self._places[source]
        if source.way == "fell":
            outcome = await self._fell(source, at)
        elif source.way == "forage":
            outcome = await self._forage(source, carried + count)
        elif source.way == "hunt":
            outcome = await self._hunt(source)
        elif source.way == "reap":
            outcome = await self._harvest(source, at)
        else:
            target: Json = named(at) if source.way == "scoop" else {"animal": source.names[0]}
            if source.way == "milk":
                await self.excavation.call("goto", _ANY, **named(at))
            outcome = await self.excavation.call("use", _ANY, item="bucket", **target)
        if not outcome.verified:
            self.skipped.update(Box.around(at, 2) if source.way in ("forage", "scoop") else [at])
        return outcome

    async def _fell(self, source: Source, at: Cell) -> Outcome:
        context = self.excavation.context
        site = await site_at(context, at)
        logs = joined_logs(site, at)
        self.skipped.update(logs)
        intents: list[Intent] = [Travel(Position(*at)), Break(at, site)]
        if objection := await context.objection(intents):
            self.doubted.setdefault(source, (at, objection))
        is_giant = len(logs) > MOST_LOGS and source.item not in ("dark_oak_log", "pale_oak_log", "mangrove_log")
        if objection or site.is_own(at) or is_giant:
            return Outcome(Status.FAILED, "passed_over", "that is no tree for me to fell")
        return await fell(self.excavation, at)

    async def _forage(self, source: Source, until: int) -> Outcome:
        self.excavation.vetoed.clear()
        outcome = await self.excavation.work(
            ForageWork(blocks=source.names, items=[source.item], until=until, radius=SIGHT, skip=sorted(self.skipped))
        )
        for at, objection in self.excavation.vetoed.items():
            self.doubted.setdefault(source, (at, objection))
            # The whole of a house, so that it does not try each block of the roof in turn.
            if at not in self.skipped and (site := await survey(self.excavation.context.services, at)):
                self.skipped.update(Shapes(site).cells())
            self.skipped.add(at)
        return outcome

    async def _hunt(self, source: Source) -> Outcome:
        """`hunt` would take the nearest, which may be one that it keeps."""
        context = self.excavation.context
        herd = Herd(
            context, source.names[0], SIGHT, _kill_wild, lambda each: _yields(each, source) and self._is_wild(each)
        )
        if objection := await context.objection((await herd.choose())[1]):
            return Outcome(Status.REFUSED, objection.reason, objection.detail)
        outcome = await herd.work_on_one(lambda animal: HuntWork(id=animal))
        context.note("fieldwork", work="hunt", **outcome.to_json())
        return outcome

    def _is_wild(self, animal: Animal) -> bool:
        grounds, at = self.excavation.context.services.base.grounds(OVERWORLD), cell_of(animal.position)
        return not (grounds and at in grounds) and at not in self.skipped

    async def _harvest(self, source: Source, at: Cell) -> Outcome:
        outcome = await self.excavation.call("harvest", _ANY, **named(at))
        if outcome.verified:
            await self.excavation.call("sow", _ANY, item=source.item, **named(at))
        return outcome


def _yields(animal: Animal, source: Source) -> bool:
    return not source.item.endswith("_wool") or source.item == f"{animal.wool}_wool"
