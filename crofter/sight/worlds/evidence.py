"""Compares what a world's memory holds with what the bot sees: the shape of the land, and its own work."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from crofter.body.connection import Connection
from crofter.body.operations import Query
from crofter.core.boxes import Box, Cell, cell_of
from crofter.core.values import Json
from crofter.game import nature, traits
from crofter.sight.map.mapper import Charted, paint
from crofter.sight.map.tiles import MapTiles, Spot
from crofter.store import lines
from crofter.store.ledger import Ledger

LandMatch = Literal["same", "plain", "other", "unknown"]
"""`plain` is alike, but so level that another seed might have made it."""
WorkMatch = Literal["stands", "gone", "unknown"]

LEAST_COLUMNS = 64
LEAST_TRACES, MOST_TRACES = 8, 400
SIGHT = 64
# Of the ledger: about a thousand edits.
_LATEST_BYTES = 512 * 1024
_TICKS_A_MINUTE = 1200
_LEAST_MINUTES = 20


class ChartAroundQuery(Query[Charted]):
    pass


class NamesAtQuery(Query[list[str | None]]):
    """None where the chunk is not loaded."""

    cells: Sequence[Cell]


async def look_at_land(connection: Connection) -> dict[Spot, bytes]:
    """A few chunks around the bot, in the form of the map's tiles."""
    seen = await connection.ask(ChartAroundQuery())
    return {(chunk["x"], chunk["z"]): paint(chunk["cells"], seen["names"]) for chunk in seen["chunks"]}


def compare_land(map_tiles: MapTiles, dimension: str, chunks: dict[Spot, bytes]) -> LandMatch:
    """By heights. Building and felling change a few columns in a hundred, and another seed nearly all."""
    pairs = [
        (then, now)
        for spot, chunk in chunks.items()
        for then, now in zip(map_tiles.chunk(dimension, spot)[3::4], chunk[3::4], strict=False)
        if then
    ]
    if len(pairs) < LEAST_COLUMNS:
        return "unknown"
    alike = Counter(then for then, now in pairs if then == now)
    if alike.total() < 0.8 * len(pairs):
        return "other" if alike.total() < 0.5 * len(pairs) else "unknown"
    return "same" if max(alike.values()) < 0.8 * alike.total() else "plain"


@dataclass(frozen=True)
class PastWork:
    """What the bot had left in a world when its ledger was so long: its own blocks, and the holes that it dug last."""

    ledger: Ledger
    dug: set[tuple[str, Cell]]
    touched_since: set[tuple[str, Cell]]
    lost_since: dict[tuple[str, Cell], str]
    """The ledger gives a block up as soon as it is seen to be gone, and that is the very evidence."""
    least_age: int | None
    """An age that the world must have had by then, from the minutes in which the bot worked, with a wide margin."""

    @classmethod
    def read(cls, ledger: Ledger, path: Path, length: int) -> "PastWork":
        latest = _edits(lines.read(path, start=max(0, length - _LATEST_BYTES), end=length))
        minutes = len({str(record.get("ts"))[:16] for record in latest.values()})
        dug = {key for key, record in latest.items() if not record.get("item") and _is_ground(record["before"])}
        least_age = minutes * _TICKS_A_MINUTE // 2 if minutes >= _LEAST_MINUTES else None
        traces = cls(ledger, dug, set(), {}, least_age)
        for record in lines.read(path, start=length):
            traces.follow(record)
        return traces

    def follow(self, record: Json) -> None:
        """Takes each later record of the ledger."""
        if _is(record, "done"):
            self.touched_since.add(_place_of(record))
        elif _is(record, "lost") and _lasts(record["before"]):
            self.lost_since[_place_of(record)] = record["before"]

    @property
    def own(self) -> Iterator[tuple[str, Cell]]:
        """Its blocks of that time that it still holds."""
        held = ((dimension, cell) for dimension, cell, name in self.ledger.holdings.own if _lasts(name))
        return (place for place in held if place not in self.touched_since)

    @property
    def are_few(self) -> bool:
        """Too few ever to tell by."""
        own = [*islice(self.own, LEAST_TRACES)]
        return len((self.dug | self.lost_since.keys()) - self.touched_since) + len(own) < LEAST_TRACES

    async def compare(self, connection: Connection, dimension: str, at: Cell) -> WorkMatch:
        if len(stand := await self.look(connection, dimension, at)) < LEAST_TRACES:
            return "unknown"
        return "stands" if 2 * sum(stand) >= len(stand) else "gone"

    async def look(self, connection: Connection, dimension: str, at: Cell) -> list[bool]:
        """For each trace in sight, whether it is as the bot left it."""
        box = Box.around(at, SIGHT)
        wanted: dict[Cell, str | None] = {cell: None for its, cell in self.dug if its == dimension and cell in box}
        wanted.update({cell: name for (its, cell), name in self.lost_since.items() if its == dimension and cell in box})
        wanted.update(
            {cell: name for cell, name in self.ledger.holdings.own.within(dimension, box).items() if _lasts(name)}
        )
        cells = [cell for cell in wanted if (dimension, cell) not in self.touched_since]
        cells = sorted(cells, key=lambda cell: math.dist(cell, at))[:MOST_TRACES]
        names = await connection.ask(NamesAtQuery(cells=cells)) if cells else []
        return [_stands(wanted[cell], name) for cell, name in zip(cells, names, strict=True) if name]


def done_in_lost_time(ledger: Path, dimension: str, since: float, until: int) -> list[tuple[str, Cell]]:
    """The cells that it last changed from that age on. On Paper, another dimension may be far older than this one."""
    done = (record for record in lines.find(ledger, '"age": ') if _is(record, "done") and "age" in record)
    ages = {_place_of(record): record["age"] for record in done}
    return [place for place, age in ages.items() if since <= age and (place[0] == dimension or age <= until)]


def _edits(records: Iterable[Json]) -> dict[tuple[str, Cell], Json]:
    return {_place_of(record): record for record in records if _is(record, "done")}


def _is(record: Json, stage: str) -> bool:
    return record.get("stage") == stage and record.keys() >= {"dimension", "position", "before"}


def _place_of(record: Json) -> tuple[str, Cell]:
    return record["dimension"], cell_of(record["position"])


def _is_ground(name: str) -> bool:
    """Unlike a tree or a crop, it does not grow back."""
    return bool(traits.EARTH.fullmatch(name) or traits.ROCK.fullmatch(name))


def _lasts(name: str) -> bool:
    """A sapling grows and a field is harvested or trampled, in the same world."""
    return not (traits.SAPLING.fullmatch(name) or nature.CROP.fullmatch(name) or name == "bamboo_sapling")


def _stands(own: str | None, now: str) -> bool:
    return nature.same_block(own, now) if own else not _is_ground(now)
