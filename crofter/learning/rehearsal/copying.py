"""Copies the bot's surroundings into a scene: as they are now, or as they were when a run began.

It only looks, a chunk at a time, so the body goes on with its work.
"""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Self

from crofter.abilities.animals.actions import WIDEST_SEARCH
from crofter.abilities.chests.records import Chests
from crofter.blueprints.states import State
from crofter.body.body import Body
from crofter.body.observation import Observation
from crofter.body.operations import AnimalsQuery, DropsQuery, SurveyQuery, VersionQuery
from crofter.body.senses import BlocksChanged
from crofter.core.boxes import Box, Cell, cell_of
from crofter.core.effects import Stored, Withdrew, WorldEffect
from crofter.core.values import Event
from crofter.game import nature
from crofter.game.farming import FARM_ANIMALS
from crofter.kernel.action import Context
from crofter.kernel.services import Services
from crofter.learning.rehearsal.scene import REMEMBERED, Copy, Creature, Drop, Fill, Scene

CHUNKS_AROUND = 3
BELOW, ABOVE = 96, 48
LOWEST, HIGHEST = -64, 319
NEARBY = 32


def extent_around(start: Cell) -> Box:
    x, y, z = start
    west, north = (((axis >> 4) - CHUNKS_AROUND) * 16 for axis in (x, z))
    across = (2 * CHUNKS_AROUND + 1) * 16 - 1
    return Box((west, max(y - BELOW, LOWEST), north), (west + across, min(y + ABOVE, HIGHEST), north + across))


async def copy_scene(body: Body, seen: Observation) -> Scene:
    """All but the land, which takes far longer."""
    body, start = body, cell_of(seen.position)
    extent = extent_around(start)
    animals = [each for kind in FARM_ANIMALS for each in await body.ask(AnimalsQuery(kind=kind, radius=WIDEST_SEARCH))]
    creatures = (
        Creature(
            kind=each["kind"],
            at=cell_of(each["position"]),
            baby=each["baby"],
            colour=each["wool"],
            sheared=not each["wool"],
        )
        for each in animals
    )
    return Scene(
        start=start,
        time=seen.time_of_day % 24000,
        health=min(max(round(seen.health), 1), 20),
        food=round(seen.food),
        inventory=seen.inventory,
        animals=tuple(each for each in creatures if each.at in extent),
        drops=tuple(
            Drop(item=each["item"], at=cell_of(each["position"]), count=each["count"])
            for each in await body.ask(DropsQuery(radius=32))
        ),
        players={name: cell_of(at) for name, at in seen.players.items() if at and cell_of(at) in extent},
    )


async def copy_land(services: Services, seen: Observation) -> Copy:
    """Around where it stood then."""
    extent, columns = extent_around(start := cell_of(seen.position)), []
    (left, bottom, back), (right, top, front) = extent.low, extent.high
    for west, north in itertools.product(range(left, right, 16), range(back, front, 16)):
        box = Box((west, bottom, north), (west + 15, top, north + 15))
        found = await services.body.ask(SurveyQuery(at=(west, start[1], north), boxes=[box.to_json()]))
        columns.append(
            {**box.to_json(), "palette": found["palette"], "text": found["boxes"][0], "biome": found["biome"]}
        )
    return Copy(
        version=await services.body.ask(VersionQuery()),
        dimension=seen.dimension,
        spawn=cell_of(seen.spawn),
        extent=extent,
        columns=columns,
        chests=[(at, items) for at, items in services.get(Chests).contents(seen.dimension).items() if at in extent],
        memory=services.folders.world,
    )


class StartSnapshot:
    """The world as it was when a run began. The land is too large to copy each time, so its changes are followed."""

    def __init__(self, context: Context, seen: Observation, scene: Scene) -> None:
        self.seen = seen
        self.scene = scene
        self.blocks: dict[Cell, State] = {}
        """What first stood in each cell that has changed since, whoever changed it."""
        self.edited: set[Cell] = set()
        """Those that the run itself changed."""
        self.is_disturbed = False
        """Whether anything else changed one of those, or a block nearby."""
        self._services, self._job = context.services, context.job.id
        self._just_edited: set[Cell] = set()
        self._chests = self._services.get(Chests).contents(seen.dimension)
        self._memory_until = dict.fromkeys(REMEMBERED, 0)
        for name in REMEMBERED:
            with contextlib.suppress(OSError):
                self._memory_until[name] = (self._services.folders.world / name).stat().st_size

    @classmethod
    async def begin(cls, context: Context) -> Self:
        seen = await context.body.observe()
        return cls(context, seen, await copy_scene(context.services.body, seen))

    @contextlib.contextmanager
    def following(self) -> Iterator[None]:
        with (
            self._services.body.listeners.during(self._follow),
            self._services.ledger.listeners.during(self._follow_ledger),
        ):
            yield

    async def rebuild(self, effects: Sequence[WorldEffect]) -> tuple[Scene, Copy]:
        """`effects` are the run's. Every change must have been followed until this returns."""
        chests = self._chests_before(effects)
        copy = await copy_land(self._services, self.seen)
        fills = tuple(
            Fill(block=state.name, at=at, properties=dict(state.properties))
            for at, state in self.blocks.items()
            if at in copy.extent
        )
        past = {"chests": [each for each in chests.items() if each[0] in copy.extent]}
        past_copy = copy.model_copy(update={**past, "memory_until": self._memory_until})
        return self.scene.model_copy(update={"blocks": fills}), past_copy

    def _chests_before(self, effects: Sequence[WorldEffect]) -> dict[Cell, dict[str, int]]:
        """Its last look into each, with its own moves taken back. One that was broken holds what it remembered."""
        known = self._chests | self._services.get(Chests).contents(self.seen.dimension)
        held = {at: Counter(items) for at, items in known.items()}
        for effect in effects:
            if isinstance(effect, Stored | Withdrew) and effect.within:
                # A double chest is filed under one of its halves.
                opened = effect.within[0]
                if at := next((each for each in (opened, *Box.around(opened, 1)) if each in held), None):
                    held[at][effect.name] += effect.count if isinstance(effect, Withdrew) else -effect.count
        return {at: dict(+items) for at, items in held.items()}

    def _follow(self, event: Event) -> None:
        if event.kind != BlocksChanged.kind or event.data["dimension"] != self.seen.dimension:
            return
        nearby = Box.around(self.scene.start, NEARBY)
        for change in event.data["changes"]:
            self.blocks.setdefault(at := cell_of(change["position"]), State(change["before"]))
            if at in self._just_edited:
                self._just_edited.remove(at)
            elif not nature.same_block(change["before"], change["after"]):
                self.is_disturbed |= at in self.edited or at in nearby

    def _follow_ledger(self, event: Event) -> None:
        """It tells of an edit before the body does, and knows the old block's properties too."""
        edit = event.data
        if event.kind == "done" and edit["dimension"] == self.seen.dimension:
            at = cell_of(edit["position"])
            self.blocks.setdefault(at, State.of(edit["before"], edit.get("properties", {})))
            if edit["job"] == self._job:
                self.edited.add(at)
                self._just_edited.add(at)
