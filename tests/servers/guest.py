"""A second client, which stands where it is put, talks and listens."""

import asyncio
from pathlib import Path

from crofter.core.child import Child
from crofter.core.node import node_binary, node_environment
from tests.support.scene import PATIENCE, Listener


class Guest(Listener):
    def __init__(self, name):
        self.name = name
        self.heard = []
        """Each line as {sender, text, whispered}."""

    @classmethod
    async def join(cls, name, port, version):
        guest = cls(name)
        command = [node_binary(), Path(__file__).with_name("guest.js")]
        guest._child = await Child.start("guest", command, node_environment("bridge"), guest._hear)
        try:
            await guest._ask("join", name=name, port=port, version=version)
        except BaseException:
            await guest.leave()
            raise
        return guest

    async def say(self, text):
        """A line of chat, or a command such as `/msg Crofter hello`."""
        await self._ask("say", text=text)

    async def send(self, *packets):
        """Sends packets between two ticks, each as (name, fields) or (name, fields, extra bytes in hex)."""
        await self._ask("send", packets=packets)

    async def hears(self, text, *, sender, within=PATIENCE):
        """Waits for a line after the one that was last waited for."""

        def fits(line):
            return text in line["text"] and line["sender"] == sender

        return await self._next_line(fits, text, within)

    async def leave(self):
        await self._child.stop()

    def _ask(self, op, **fields):
        return asyncio.wait_for(self._child.request(op, **fields), PATIENCE)

    def _hear(self, event):
        if event.get("name") == "line":
            self.heard.append({key: event[key] for key in ("sender", "text", "whispered")})
