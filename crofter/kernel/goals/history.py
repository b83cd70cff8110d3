"""What the server showed from the beginning of one run until now."""

import contextlib
import math
from collections.abc import Iterator, Mapping

from crofter.body.observation import Observation
from crofter.body.operations import NamesUnlessKnownQuery
from crofter.body.senses import Died
from crofter.core.effects import Gained, WorldEffect, read_effect
from crofter.core.errors import did_you_mean
from crofter.core.values import Call, Ended, Event, Json, Outcome, Position, Status
from crofter.game import everyday
from crofter.kernel.goals.earnings import Earnings
from crofter.kernel.goals.edits import Edits
from crofter.kernel.job import Job
from crofter.kernel.services import Services

# A server that refuses a step sets the bot back by less than this.
SHORTEST_TELEPORT = 4


class RunHistory:
    def __init__(self, services: Services, job: Job, before: Observation) -> None:
        self.services = services
        self.before = before
        self.now = before
        self.observations = [before]
        """An observation every few seconds."""
        self.edits = Edits(services.ledger, job.id)
        self.landings: list[Position] = []
        """Where the server teleported the bot to."""
        self.to_win: set[str] = set()
        """The items that a goal wants won by work, and so not taken from a chest."""
        self.deaths = 0
        self.job = job
        self._first_step = len(job.steps)
        self._first_effect = len(job.effects)
        self._late_drops: list[WorldEffect] = []
        self._began = services.clock.monotonic()
        self._names: dict[tuple[str, str], frozenset[str]] = {}

    @property
    def steps(self) -> list[tuple[Call, Outcome]]:
        """The calls of this run, at any depth, and none that its caller made earlier."""
        return self.job.steps[self._first_step :]

    @property
    def seconds(self) -> float:
        return self.services.clock.monotonic() - self._began

    def verified(self, action: str) -> list[tuple[Json, Json]]:
        """The arguments and the evidence of each verified call of the action."""
        return [(call.args, step.evidence) for call, step in self.steps if call.action == action and step.verified]

    @property
    def effects(self) -> list[WorldEffect]:
        """Of this run's calls, in order."""
        return [*self.job.effects[self._first_effect :], *self._late_drops]

    async def earnings(self) -> Earnings:
        return Earnings(self.effects, await self.services.body.item_data(), self.edits.taken_back, self.edits.loosened)

    async def look(self) -> None:
        self.now = await self.services.body.observe()
        self.observations.append(self.now)

    @contextlib.contextmanager
    def kept(self) -> Iterator[None]:
        """For as long as the run lasts."""
        callers, self.job.to_win = self.job.to_win, self.job.to_win | self.to_win
        try:
            with (
                self.services.ledger.listeners.during(self.edits.follow),
                self.services.body.listeners.during(self._follow),
            ):
                yield
        finally:
            self.job.to_win = callers

    async def names(self, kind: str, word: str) -> frozenset[str]:
        """The items or blocks that a name, an everyday word or a pattern stands for. Raises `Ended` when none."""
        if (kind, word) not in self._names:
            known = await self.services.body.ask(NamesUnlessKnownQuery(kind=kind, name=word)) or []
            found = everyday.matches(word, known) if known else (word,)
            if not found:
                raise Ended(Status.FAILED, f"unknown_{kind}", f"there is no {kind} {word}{did_you_mean(word, known)}")
            self._names[kind, word] = frozenset(found).union(*map(_variants, found if kind == "block" else ()))
        return self._names[kind, word]

    async def total(self, word: str, counts: Mapping[str, int]) -> int:
        names = await self.names("item", word)
        return sum(count for item, count in counts.items() if item in names)

    def _follow(self, event: Event) -> None:
        self.deaths += event.kind == Died.kind
        if event.kind == "set_back" and math.dist(event.data["from"], event.data["to"]) >= SHORTEST_TELEPORT:
            self.landings.append(Position(*event.data["to"]))
        # What a call dug or killed may reach the bot only between two calls.
        if event.kind == "confirmed" and event.data["job"] is None:
            find = read_effect(event.data["effect"])
            if isinstance(find, Gained) and find.source in ("dug", "animal"):
                self._late_drops.append(find)


def _variants(block: str) -> set[str]:
    """What a player would call the same block."""
    if block == "air":
        return {"cave_air"}
    if block.endswith("_ore"):
        return {f"deepslate_{block}"}
    kind, _, last = block.rpartition("_")
    return {f"{kind}_wall_{last}".lstrip("_")}
