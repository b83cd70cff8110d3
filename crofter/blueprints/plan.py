"""A plan: what is there, what should be there, and for how long that may be relied on."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from types import MappingProxyType

from crofter.blueprints.shapes import bounds
from crofter.blueprints.states import AIR, Blocks, State
from crofter.core.boxes import Box, Cell
from crofter.core.values import Json

HOLDS_FOR = timedelta(hours=6)


@dataclass(frozen=True)
class Plan:
    id: str
    name: str
    dimension: str
    wanted: Mapping[Cell, State]
    before: Mapping[Cell, State]
    """Of the same cells, without air."""
    expires: datetime

    @classmethod
    def draw(cls, name: str, dimension: str, wanted: Blocks, there: Mapping[Cell, State], now: datetime) -> "Plan":
        before = {cell: there[cell] for cell in wanted if cell in there}
        views = MappingProxyType(dict(wanted)), MappingProxyType(before)
        return cls(identify(dimension, wanted), name, dimension, *views, now + HOLDS_FOR)

    @cached_property
    def box(self) -> Box:
        return bounds(self.wanted)

    @cached_property
    def blocks(self) -> int:
        return sum(state != AIR for state in self.wanted.values())

    def differences(self, there: Mapping[Cell, State]) -> list[Cell]:
        """Block by block, states included."""
        verdicts: dict[tuple[State, State], bool] = {}
        wrong = []
        for cell, state in self.wanted.items():
            if (pair := (state, there.get(cell, AIR))) not in verdicts:
                verdicts[pair] = state.is_met_by(pair[1])
            if not verdicts[pair]:
                wrong.append(cell)
        return wrong

    def to_json(self) -> Json:
        cells = {"wanted": _by_state(self.wanted), "before": _by_state(self.before)}
        return {"id": self.id, "name": self.name, "dimension": self.dimension, "expires": str(self.expires), **cells}

    @classmethod
    def from_json(cls, record: Json) -> "Plan":
        wanted, before = (MappingProxyType(_by_cell(record[key])) for key in ("wanted", "before"))
        expires = datetime.fromisoformat(record["expires"])
        return cls(record["id"], record["name"], record["dimension"], wanted, before, expires)


def identify(dimension: str, wanted: Mapping[Cell, State]) -> str:
    """The same blocks in the same place are the same build, however they were asked for."""
    listed = sorted((state, sorted(cells)) for state, cells in _by_state(wanted).items())
    return hashlib.sha256(repr((dimension, listed)).encode()).hexdigest()[:10]


def bill_of(needs: Iterable[tuple[str, int]]) -> dict[str, int]:
    bill = Counter[str]()
    for item, count in needs:
        bill[item] += count
    return dict(bill.most_common())


def _by_state(blocks: Mapping[Cell, State]) -> dict[str, list[Cell]]:
    groups: dict[State, list[Cell]] = {}
    for cell, state in blocks.items():
        groups.setdefault(state, []).append(cell)
    return {str(state): cells for state, cells in groups.items()}


def _by_cell(groups: Mapping[str, list[list[int]]]) -> Blocks:
    states = {text: State.read(text) for text in groups}
    return {(x, y, z): states[text] for text, cells in groups.items() for x, y, z in cells}
