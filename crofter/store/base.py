"""The bot's base: plots of land in the Overworld, each kept for one purpose. The last line with a name counts."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from crofter.core.boxes import Box, Cell, cell_of, moved
from crofter.core.clock import Clock
from crofter.core.values import Json
from crofter.store import json_file
from crofter.store.table import Table

HOUSE = "house"
# A path round each plot, the ground that bears it, and the room above it.
_AROUND, _BENEATH, _ABOVE = 2, 4, 8


@dataclass(frozen=True)
class Plot:
    corner: Cell
    """The north-west corner, at the height of the feet of one who stands there."""
    width: int
    depth: int

    @property
    def box(self) -> Box:
        return Box(self.corner, moved(self.corner, (self.width - 1, 0, self.depth - 1)))

    @property
    def middle(self) -> Cell:
        return moved(self.corner, (self.width // 2, 0, self.depth // 2))

    def to_json(self) -> Json:
        return {**dict(zip("xyz", self.corner, strict=True)), "width": self.width, "depth": self.depth}


class _Burrow(BaseModel):
    top: Cell | None = None


class Base:
    def __init__(self, path: Path, clock: Clock) -> None:
        self._plots = Table(path, Plot, _key, gone=lambda line: line.get("left"), clock=clock)
        self._burrow_file = path.with_name("burrow.json")

    @cached_property
    def burrow(self) -> Cell | None:
        """The top block of the hole that the bot may be spending the night in."""
        return json_file.read(self._burrow_file, _Burrow).top

    def note_burrow(self, top: Cell | None) -> None:
        self.burrow = top
        json_file.write(self._burrow_file, _Burrow(top=top))

    @property
    def plots(self) -> dict[str, Plot]:
        return {name: plot for (name,), plot in self._plots.items()}

    @property
    def centre(self) -> Cell | None:
        """The middle of the house's plot, which is always the first."""
        return self.plots[HOUSE].middle if HOUSE in self.plots else None

    def grounds(self, dimension: str) -> Box | None:
        """All the plots and the land between them, where it neither mines nor hunts."""
        boxes = [plot.box for plot in self.plots.values()]
        if not boxes or dimension != "overworld":
            return None
        low = [min(box.low[axis] for box in boxes) for axis in range(3)]
        high = [max(box.high[axis] for box in boxes) for axis in range(3)]
        return Box(
            moved(cell_of(low), (-_AROUND, -_BENEATH, -_AROUND)), moved(cell_of(high), (_AROUND, _ABOVE, _AROUND))
        )

    def claim(self, name: str, plot: Plot) -> None:
        self._plots.put({"name": name, "corner": plot.corner, "width": plot.width, "depth": plot.depth})

    def leave(self) -> None:
        """Forgets every plot. What stands on them stays, and is still the bot's own."""
        self._plots.put({"left": True})


def _key(line: Json) -> tuple[str, ...]:
    return () if line.get("left") else (line["name"],)
