"""The account of one run: what the server showed from its beginning until now."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from crofter.actions.action import Means
from crofter.actions.job import Job
from crofter.body.observation import Observation
from crofter.body.senses import Died
from crofter.core.boxes import Cell, cell_of
from crofter.core.errors import did_you_mean
from crofter.core.values import Call, Ended, Event, Json, Outcome, Status
from crofter.game import everyday


@dataclass(frozen=True)
class NetEdit:
    """What a block was before the bot first touched it, and what it is now."""

    before: str
    after: str
    placed: bool
    """Whether the bot put there what stands now."""


class Account:
    def __init__(self, means: Means, job: Job, before: Observation) -> None:
        self.means = means
        self.before = before
        self.now = before
        self.trail = [before]
        """An observation every few seconds."""
        self.edits: dict[Cell, NetEdit] = {}
        self.deaths = 0
        self.job = job
        self._first_step = len(job.steps)
        self._began = means.clock.monotonic()
        self._names: dict[tuple[str, str], frozenset[str]] = {}

    @property
    def steps(self) -> list[tuple[Call, Outcome]]:
        """The calls of this run, at any depth, and none that its caller made earlier."""
        return self.job.steps[self._first_step :]

    @property
    def seconds(self) -> float:
        return self.means.clock.monotonic() - self._began

    def verified(self, action: str) -> list[tuple[Json, Json]]:
        """The arguments and the evidence of each verified call of the action."""
        return [(call.args, step.evidence) for call, step in self.steps if call.action == action and step.verified]

    def moved(self, action: str, key: str) -> Counter[str]:
        """The items under `key` in that action's evidence. A call that failed half-way has moved some too."""
        return sum(
            (Counter(step.evidence.get(key, {})) for call, step in self.steps if call.action == action), Counter()
        )

    async def look(self) -> None:
        self.now = await self.means.body.observe()
        self.trail.append(self.now)

    @contextlib.contextmanager
    def kept(self) -> Iterator[None]:
        """Edits come from the ledger, so those made inside `obtain` or `build` count like any other."""
        with self.means.ledger.listeners.during(self._follow_ledger), self.means.body.listeners.during(self._follow):
            yield

    async def names(self, kind: str, word: str) -> frozenset[str]:
        """The items or blocks that a name, an everyday word or a pattern stands for. Raises `Ended` when none."""
        if (kind, word) not in self._names:
            known = await self.means.body.ask("names_unless_known", kind=kind, name=word)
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

    def _follow_ledger(self, event: Event) -> None:
        edit, at = event.data, cell_of(event.data["position"])
        earlier = self.edits.get(at)
        if event.kind == "done" and edit["job"] == self.job.id:
            self.edits[at] = NetEdit(earlier.before if earlier else edit["before"], edit["after"], bool(edit["item"]))
        elif event.kind == "lost" and earlier and not _grew(earlier.after, edit["after"]):
            self.edits[at] = replace(earlier, after=edit["after"], placed=False)


def _variants(block: str) -> set[str]:
    """What a player would call the same block."""
    if block == "air":
        return {"cave_air"}
    if block.endswith("_ore"):
        return {f"deepslate_{block}"}
    kind, _, last = block.rpartition("_")
    return {f"{kind}_wall_{last}".lstrip("_")}


def _grew(before: str, after: str) -> bool:
    return before.endswith("_sapling") and after.endswith("_log")
