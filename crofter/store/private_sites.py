"""Where whispered jobs have placed blocks. The bot's own records of those would else lead anyone there."""

from operator import itemgetter
from pathlib import Path

from pydantic import BaseModel

from crofter.core.audience import OPERATOR, Audience
from crofter.core.boxes import Box, Cell
from crofter.store.table import Table


class _Site(BaseModel, frozen=True):
    low: Cell
    high: Cell
    audience: Audience = OPERATOR


class PrivateSites:
    def __init__(self, path: Path) -> None:
        self._table = Table(path, _Site, lambda line: str(itemgetter("low", "high")(line)))

    def note(self, box: Box, audience: Audience) -> None:
        self._table.note(_Site(low=box.low, high=box.high, audience=audience))

    def hidden_from(self, listeners: Audience) -> list[Box]:
        return [Box(site.low, site.high) for site in self._table.values() if not site.audience.admits(listeners)]
