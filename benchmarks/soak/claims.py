"""What the bot says that it did, read from its journal as it is written, and whether the server saw the same."""

import json
import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from benchmarks.soak.server import Account
from crofter.core.boxes import Box, cell_of
from crofter.core.values import Json
from crofter.practice.truth import Change, Doing, Hurt, Point

Timed = TypeVar("Timed", Change, Doing, Hurt)

_WALKS = ("goto", "explore", "burrow", "climb_out", "climb_home", "follow", "guard")
_GAINS = ("picked_up", "withdrawn", "gained")
# The server's positions are kept block by block, and a walk ends within a few blocks of its goal.
_BESIDE, _ARRIVED = 1.8, 4.5


@dataclass(frozen=True)
class Claim:
    """A verified outcome, between two ticks that enclose its call."""

    action: str
    args: Json
    evidence: Json
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.action} {self.args} between ticks {self.first} and {self.last}"


class Claims:
    def __init__(self, journal: Path) -> None:
        self.made: list[Claim] = []
        self.records: list[Json] = []
        self._journal = journal
        self._read: Counter[Path] = Counter()
        self._open: defaultdict[str, list[int]] = defaultdict(list)

    @property
    def unanswered(self) -> list[str]:
        """Calls that have no outcome."""
        return [call for call, ticks in self._open.items() for _ in ticks]

    def read_on(self) -> list[Json]:
        news = []
        for path in sorted(self._journal.glob("????-??-??.jsonl")):
            with path.open("rb") as file:
                file.seek(self._read[path])
                whole = b"".join(line for line in file if line.endswith(b"\n"))
            self._read[path] += len(whole)
            news += [json.loads(line) for line in whole.splitlines()]
        return news

    def take(self, news: list[Json], after: int, before: int) -> None:
        """`news` were written between these two ticks."""
        for record in news:
            key = json.dumps([record.get(field) for field in ("job", "root", "action")])
            if record["kind"] == "call":
                self._open[key].append(after)
            elif record["kind"] != "outcome":
                self.records.append(record)
            elif self._open.get(key):
                first = self._open[key].pop()
                if record["status"] == "verified":
                    self.made.append(Claim(record["action"], record["args"], record["evidence"], first, before))


class Auditor:
    def __init__(self, account: Account, player: str) -> None:
        self._account = account
        self._player = player

    def findings(self, claim: Claim) -> dict[str, bool]:
        """Each part of the claim that the server can speak to, and whether it bears that out."""
        return dict([*self._blocks(claim), *self._walk(claim), *self._items(claim), *self._goals(claim)])

    def _blocks(self, claim: Claim) -> Iterator[tuple[str, bool]]:
        evidence, edits = claim.evidence, self._edits(claim)
        if {"position", "before", "after"} <= evidence.keys():
            told = (cell_of(evidence["position"]), evidence["before"], evidence["after"])
            yield "block", any((each.position, each.before, each.after) == told for each in edits)
        if claim.action == "fell":
            yield "log", any(each.position == cell_of([claim.args[axis] for axis in "xyz"]) for each in edits)
        if claim.action == "build" and evidence.get("blocks"):
            box = Box(cell_of(evidence["from"]), cell_of(evidence["to"]))
            upto = _between(self._account.changes, 0, claim.last)
            last = {each.position: each.after for each in upto if each.position in box}
            yield "blocks of a build", sum(name != "air" for name in last.values()) >= evidence["right"]
        if claim.action == "hunt":
            hurts = _between(self._account.hurts, claim.first, claim.last)
            kills = sum(each.fatal and each.attacker == self._player for each in hurts)
            yield "kills", kills >= claim.args.get("count", 1)

    def _walk(self, claim: Claim) -> Iterator[tuple[str, bool]]:
        if claim.action not in _WALKS or not (end := claim.evidence.get("position")):
            return
        if claim.action == "burrow":
            # Its position is the cell of its lid, two above the feet.
            end = (end[0] + 0.5, end[1] - 2, end[2] + 0.5)
        yield "position", any(math.dist(end, at) <= _BESIDE for at in self._track(self._player, claim))
        if claim.action != "goto":
            return
        if player := claim.args.get("player"):
            yield "arrival", any(math.dist(end, at) <= _ARRIVED for at in self._track(player, claim))
        elif claim.args.get("x") is not None:
            yield "arrival", math.dist(end[::2], (claim.args["x"] + 0.5, claim.args["z"] + 0.5)) <= _ARRIVED

    def _items(self, claim: Claim) -> Iterator[tuple[str, bool]]:
        evidence, (gained, lost) = claim.evidence, self._turnover(self._player, claim)
        for key, turnover in (*((key, gained) for key in _GAINS), ("spent", lost)):
            if evidence.get(key):
                yield key, Counter(evidence[key]) <= turnover
        if carried := Counter(evidence.get("carried")):
            doings = self._account.doings[self._player]
            before = next((each for each in reversed(_between(doings, 0, claim.first)) if each.held is not None), None)
            during = _between(doings, claim.first, claim.last)
            yield "carried", any(carried <= Counter(each.held) for each in (before, *during) if each)
        if claim.action == "give":
            yield "received", Counter(evidence["spent"]) <= self._turnover(evidence["player"], claim)[0]

    def _goals(self, claim: Claim) -> Iterator[tuple[str, bool]]:
        """Those of a skill that count blocks or items. Its steps are claims of their own."""
        edits = self._edits(claim)
        counts = {
            "dug": sum(each.after in ("air", "water") for each in edits),
            "placed": sum(each.after != "air" for each in edits),
            "gained": self._turnover(self._player, claim)[0].total(),
        }
        for goal in claim.evidence.get("goal", ()):
            for word in goal.keys() & counts:
                yield f"goal {word}", counts[word] >= goal[word]["count"]

    def _edits(self, claim: Claim) -> list[Change]:
        return [each for each in _between(self._account.changes, claim.first, claim.last) if each.by == self._player]

    def _track(self, player: str, claim: Claim) -> list[Point]:
        doings = self._account.doings[player]
        start = max(0, bisect_left(doings, claim.first, key=_tick) - 1)
        return [each.position for each in doings[start : bisect_right(doings, claim.last, key=_tick)]]

    def _turnover(self, player: str, claim: Claim) -> tuple[Counter[str], Counter[str]]:
        gained, lost = Counter[str](), Counter[str]()
        for doing in _between(self._account.doings[player], claim.first, claim.last):
            # Each way apart: what it gains in a call may be spent or given before the call's last tick.
            gained += +Counter(doing.gained)
            lost += -Counter(doing.gained)
        return gained, lost


def forged(claim: Claim) -> Claim:
    """The same claim, a thousand blocks away and with a thousand more of everything. An audit must catch it."""

    def inflated(value: object) -> object:
        if isinstance(value, dict):
            return {key: inflated(each) for key, each in value.items()}
        if isinstance(value, list):
            return [inflated(each) for each in value]
        return value + 1000 if isinstance(value, int | float) else value

    evidence = {key: inflated(value) for key, value in claim.evidence.items()}
    return replace(claim, args={key: inflated(value) for key, value in claim.args.items()}, evidence=evidence)


def _tick(fact: Change | Doing | Hurt) -> int:
    return fact.tick


def _between(facts: Sequence[Timed], first: int, last: int) -> Sequence[Timed]:
    return facts[bisect_left(facts, first, key=_tick) : bisect_right(facts, last, key=_tick)]
