"""The worlds that the bot has met at one address. Each has its memory in a folder of its own."""

from operator import itemgetter
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from crofter.store import lines
from crofter.store.table import Table

Sign = Literal["name", "seed", "age", "land", "work", "things", "word"]
"""What told a world from another: the level's name, seed or age, the map, the bot's work or things, the operator."""


class Level(BaseModel, frozen=True):
    """One dimension of a world, as the server last described it."""

    name: str | None = None
    """None before Minecraft 1.16."""
    seed: str | None = None
    """Hashed. None before 1.15, and where the server sends 0."""
    age: int | None = None
    """In ticks."""
    has_things: bool | None = None
    """Whether the bot carried anything."""
    seen: AwareDatetime


class World(BaseModel, frozen=True):
    number: int
    levels: dict[str, Level] = {}
    """By dimension."""
    seed_is: Literal["untried", "steady", "random"] = "untried"
    told_by: Sign | None = None
    excused: tuple[Sign, ...] = ()
    """Each sign that the operator has overruled."""
    closed: bool = False
    """The operator has said that the bot is in another, so it is taken up again only on their word."""
    unproven: int | None = None
    """While the world may have been reset unseen: the length of the ledger whose work the bot has yet to see again."""

    def trusts(self, sign: Sign) -> bool:
        """Once may have been a restored backup. Twice, this server makes the sign worthless."""
        return self.excused.count(sign) < 2 and not (sign == "seed" and self.seed_is == "random")


class Worlds:
    def __init__(self, server: Path) -> None:
        self.age: int | None = None
        """Of the level that the bot is in, a moment ago."""
        self._server = server
        self._table = Table(server / "worlds.jsonl", World, itemgetter("number"), newest_last=True, most_stale=100)

    def all(self) -> list[World]:
        """The present one is last. A home that has recorded none may have the memory of one all the same."""
        return list(self._table.values()) or [World(number=1, unproven=lines.end_of_last(self.ledger_of(1)))]

    @property
    def present(self) -> World:
        """The one that the bot is in, or was last in."""
        return self.all()[-1]

    def folder(self, number: int | None = None) -> Path:
        """The first world's files lie among the server's own."""
        number = number or self.present.number
        return self._server if number == 1 else self._server / "worlds" / str(number)

    def folders(self) -> list[Path]:
        """All that are on disk, even one whose record was damaged."""
        return [self._server, *sorted(path for path in self._server.glob("worlds/*") if path.name.isdecimal())]

    def ledger_of(self, number: int) -> Path:
        return self.folder(number) / "ledger.jsonl"

    def next_number(self) -> int:
        on_disk = (int(folder.name) for folder in self.folders()[1:])
        return max([*on_disk, *(world.number for world in self.all())]) + 1

    def enter(self, world: World, *, sync: bool = True) -> None:
        """Records it, as the present one."""
        if not self._table and world.number != 1:
            self._table.note(self.present)
        self._table.note(world, sync=sync)
