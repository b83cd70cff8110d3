"""Goals about animals."""

import math

from pydantic import Field, PrivateAttr

from crofter.abilities.animals.actions import WIDEST_SEARCH, kind_of
from crofter.abilities.places.goals import Located
from crofter.body.operations import AnimalsQuery, SeenAnimal
from crofter.core.values import Effect
from crofter.game.farming import FARM_ANIMALS, YIELDS_TO
from crofter.kernel.arguments import GameName
from crofter.kernel.goals.goal import Counted
from crofter.kernel.goals.history import RunHistory


class _OfAnimals(Counted):
    animal: GameName | None = None

    @property
    def kinds(self) -> tuple[str, ...]:
        return (kind_of(self.animal),) if self.animal else FARM_ANIMALS

    async def in_sight(self, history: RunHistory) -> list[SeenAnimal]:
        ask = history.services.body.ask
        return [each for kind in self.kinds for each in await ask(AnimalsQuery(kind=kind, radius=WIDEST_SEARCH))]

    def pairs_fed(self, history: RunHistory) -> int:
        meals = [args for args, _ in history.verified("use") if args.get("item") not in YIELDS_TO.values()]
        return sum(kind_of(args.get("animal") or "") in self.kinds for args in meals) // 2


class Animals(_OfAnimals, Located):
    """At least `count` animals of that kind, or of any farm kind, are within `radius` of x y z, of the named place, or
    else of where the run began. Only as many count as were there before, or as the bot led by `lure` or bred."""

    word = "animals"
    radius: int = Field(8, ge=1, le=48)
    _before: int = PrivateAttr(0)

    async def begin(self, history: RunHistory) -> None:
        await super().begin(history)
        self._before = len(await self._near(history))

    async def _near(self, history: RunHistory) -> list[SeenAnimal]:
        point = self.point(history)
        seen = await self.in_sight(history)
        return [each for each in seen if point and math.dist(each["position"], point) <= self.radius]

    async def shortfall(self, history: RunHistory) -> str | None:
        if not (point := self.point(history)):
            return f"know no place called {self.place}"
        near, led = await self._near(history), {id_ for _, seen in history.verified("lure") for id_ in seen["ids"]}
        born = min(sum(each["baby"] for each in near), self.pairs_fed(history))
        earned = self._before + born + sum(each["id"] in led for each in near)
        verb = "see" if earned >= len(near) else "brought"
        return self.short_of(min(len(near), earned), f"{self.animal or 'animals'} near {point}", verb)


class Bred(_OfAnimals):
    """At least `count` young were born, with two animals fed by the bot for each. A birth takes a few seconds."""

    word = "bred"
    needs = frozenset({Effect.FARM})
    _known: set[int] = PrivateAttr(default_factory=set)

    async def begin(self, history: RunHistory) -> None:
        self._known = {each["id"] for each in await self.in_sight(history)}

    async def shortfall(self, history: RunHistory) -> str | None:
        young = sum(each["baby"] and each["id"] not in self._known for each in await self.in_sight(history))
        return self.short_of(min(young, self.pairs_fed(history)), self.animal or "animals")


class Tended(_OfAnimals):
    """The bot fed, sheared or milked such animals at least `count` times, with that item or with any."""

    word = "tended"
    needs = frozenset({Effect.FARM})
    item: GameName | None = None

    async def shortfall(self, history: RunHistory) -> str | None:
        uses = [args for args, _ in history.verified("use") if self.item in (None, args.get("item"))]
        tended = sum(kind_of(args.get("animal") or "") in self.kinds for args in uses)
        return self.short_of(tended, self.animal or "animals")


class Hunted(_OfAnimals):
    """The bot killed at least `count` such animals."""

    word = "hunted"
    needs = frozenset({Effect.HUNT})

    async def shortfall(self, history: RunHistory) -> str | None:
        hunts = [(call.args, step.evidence) for call, step in history.steps if call.action == "hunt"]
        killed = sum(seen.get("killed", 0) for args, seen in hunts if kind_of(str(args.get("animal"))) in self.kinds)
        return self.short_of(killed, self.animal or "animals")
