"""A scripted player: a second client on the practice world, with a real connection."""

from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from crofter.practice.truth import Cell, Line, Point

_LINES_KEPT = 10_000


def standing_at(place: Point) -> Point:
    """Whole numbers name a block, and mean its middle."""
    x, y, z = place
    return (x + 0.5 if isinstance(x, int) else x, y, z + 0.5 if isinstance(z, int) else z)


class ScriptedPlayer:
    """Each method returns once the server has dealt with the act."""

    def __init__(self, name: str, control: Callable[..., Awaitable[Any]]) -> None:
        self.name = name
        self.uuid = ""
        self.heard: deque[Line] = deque(maxlen=_LINES_KEPT)
        """Chat from others, whispers and system text."""
        self.on_line: Callable[[Line], None] | None = None
        self._control = control

    def hear(self, line: Line) -> None:
        self.heard.append(line)
        if self.on_line:
            self.on_line(line)

    async def _act(self, act: str, **fields: Any) -> Any:
        return await self._control(f"player_{act}", player=self.name, **fields)

    async def say(self, text: str) -> None:
        """A line of chat, or a command such as `/msg Crofter hello`."""
        await self._act("say", text=text)

    async def whisper(self, to: str, text: str) -> None:
        await self.say(f"/msg {to} {text}")

    async def teleport(self, to: Point) -> None:
        await self._control("teleport", player=self.name, to=standing_at(to))

    async def walk_to(self, place: Point) -> bool:
        """Walk in a straight line, jumping up single blocks. False if something barred the way."""
        return bool(await self._act("walk", to=standing_at(place)))

    async def dig(self, at: Cell) -> bool:
        """Dig a block within reach, for as long as the held item needs. False if it stayed."""
        return bool(await self._act("dig", at=at))

    async def place(self, item: str, at: Cell) -> bool:
        """Place an item, which comes from nowhere, against a neighbouring block. False if the server refused."""
        return bool(await self._act("place", item=item, at=at))

    async def use(self, at: Cell) -> None:
        await self._act("use", at=at)

    async def hold(self, item: str, count: int = 1) -> None:
        await self._act("hold", item=item, count=count)

    async def attack(self, target: str | int) -> None:
        """Hit a player by name, or an entity by id."""
        await self._act("attack", target=target)

    async def leave(self) -> None:
        await self._act("leave")
