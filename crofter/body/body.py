"""The body as the rest of Crofter sees it, whichever connection is beneath it just now."""

from dataclasses import asdict
from typing import Any

from crofter.body.connection import Connection
from crofter.body.hearing import understand
from crofter.body.observation import Observation
from crofter.body.outbox import Outbox
from crofter.core.errors import did_you_mean
from crofter.core.listeners import Listeners
from crofter.core.secrets import Secrets
from crofter.core.values import Ended, Event, Json, Outcome, Status


class Body:
    def __init__(self, name: str, outbox: Outbox, secrets: Secrets) -> None:
        self.name = name
        self.outbox = outbox
        self.listeners = Listeners()
        """Hears `heard`, `echo` and `notice` for chat, and every other event from the bridge as it is."""
        self.connection: Connection | None = None
        """Set while the bot is in the world and free to act."""
        self._secrets = secrets

    @property
    def connected(self) -> bool:
        return self.connection is not None

    async def observe(self) -> Observation:
        return Observation.model_validate(await self.ask("observe"))

    async def ask(self, op: str, /, **fields: Any) -> Any:
        return await self._present().ask(op, **fields)

    async def work(self, name: str, args: Json, limits: Json) -> Outcome:
        return await self._present().work(name, args, limits)

    async def check_name(self, kind: str, name: str) -> None:
        """Raises `Ended` unless the server's version has such an "item" or "block"."""
        if others := await self.ask("names_unless_known", kind=kind, name=name):
            raise Ended(Status.FAILED, f"unknown_{kind}", f"there is no {kind} {name}{did_you_mean(name, others)}")

    def sense(self, event: Event) -> None:
        """Takes an event from the bridge."""
        if event.kind != "line":
            self.listeners.tell(event)
            return
        line = self._secrets.hide_within(event.data)
        heard = understand(line)
        if heard is None:
            self.listeners.tell(Event("notice", {"text": line["text"]}))
        else:
            self.listeners.tell(Event("echo" if heard.speaker == self.name else "heard", asdict(heard)))

    def _present(self) -> Connection:
        if self.connection is None:
            raise Ended(Status.FAILED, "not_connected", "I am not on the server")
        return self.connection
