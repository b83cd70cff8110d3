"""What building asks of the bridge."""

from crofter.blueprints.placing import ClickJson
from crofter.body.operations import Query, Work
from crofter.core.boxes import BoxJson, Cell


class HeightsQuery(Query[list[int]]):
    """The lowest and the highest y of the dimension."""


class StandWork(Work):
    """Walks to the middle of a cell."""

    position: Cell
    max_drop: int


class StandWithinWork(Work):
    """Walks to anywhere well inside a box."""

    box: BoxJson


class SetBlockWork(Work):
    """Places a block from where the bot stands."""

    item: str
    position: Cell
    click: ClickJson


class TakeDownWork(Work):
    """Digs a block from where the bot stands, and leaves the drop where it falls."""

    position: Cell


class SwingWork(Work):
    """Opens or shuts a door, a trapdoor or a gate from where the bot stands."""

    position: Cell
