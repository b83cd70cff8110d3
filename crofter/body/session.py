"""One session on a server, from a started bridge to its end: a state machine with a deadline on every step."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from crofter.body import versions
from crofter.body.body import Body
from crofter.body.chat_text import clean
from crofter.body.connection import Connection
from crofter.body.failures import KICKED, ConnectionFailure, explain, why_mute
from crofter.body.hearing import Line
from crofter.body.login import Login
from crofter.body.operations import ChatCommand, ConnectCommand, Heartbeat, ReadyCommand, SubmitDialogCommand
from crofter.body.outbox import OutgoingLine
from crofter.body.ping import ServerStatus
from crofter.body.watchdog import watch
from crofter.core.address import Address
from crofter.core.audience import EVERYONE, Audience
from crofter.core.clock import Clock
from crofter.core.settings import Settings
from crofter.core.tasks import Tasks, first_of
from crofter.core.values import Ended, Event, Json
from crofter.store.journal import Journal


class Step(StrEnum):
    STARTING = "starting"
    SIGNING_IN = "signing_in"
    AWAITING_CODE = "awaiting_code"
    CONNECTING = "connecting"
    CONFIGURING = "configuring"
    LOGGING_IN = "logging_in"
    LOADING = "loading"
    RECOGNISING = "recognising"
    PRESENT = "present"


# Wall seconds, since a fast world starts no process and loads no chunk sooner, and what did not happen in them.
DEADLINES: dict[Step, tuple[float, str]] = {
    Step.STARTING: (90, "The bridge did not start"),
    Step.SIGNING_IN: (60, "Microsoft did not answer"),
    Step.AWAITING_CODE: (890, "Nobody entered the sign-in code"),
    Step.CONNECTING: (30, "The server took the connection but did not answer the login"),
    Step.CONFIGURING: (40, "The server did not finish its configuration"),
    Step.LOGGING_IN: (60, "The login plugin did not let the bot in"),
    Step.LOADING: (60, "The server did not send the world"),
    Step.RECOGNISING: (60, "The bot did not find out which world it is in"),
}

_UNREAD_INVENTORY = (
    "The server sent an item that I cannot read, so I may carry more than I know of. "
    "Take the unusual item out of my inventory; state/crofter.log names the packet."
)


@dataclass(frozen=True)
class Transfer:
    """The server passes the bot on to another that the operator has listed."""

    address: Address
    cookies: dict[str, str]


class WorldTracker(Protocol):
    """Finds out which world the bot is in. `crofter/sight/worlds/recogniser.py` has the one."""

    async def arrive(self, connection: Connection) -> None: ...
    async def until_open(self) -> None: ...
    async def until_outdated(self) -> None: ...
    def on_heartbeat(self, heartbeat: Heartbeat) -> None: ...
    def leave(self) -> None: ...


class Session:
    def __init__(
        self,
        connection: Connection,
        body: Body,
        settings: Settings,
        journal: Journal,
        may_go: Callable[[Address], bool],
        worlds: WorldTracker | None,
    ) -> None:
        self._connection = connection
        self._body = body
        self._settings = settings
        self._journal = journal
        self._may_go = may_go
        self._worlds = worlds
        self._knows_world = worlds is None
        self._recognising: asyncio.Task[None] | None = None
        self._held: list[Event] = []
        """What happened in a world that is not yet known, and so has no memory to go to."""
        password = settings.mc_authme_password
        self._login = Login(password.get_secret_value() if password else None, body.outbox.command, self._submit)
        self._reported = Step.STARTING
        self._was_admitted = self._has_joined = False
        self._arrival: Json = {}
        self._changed = asyncio.Event()
        self._interrupted: asyncio.Future[ConnectionFailure | Transfer] = asyncio.get_running_loop().create_future()
        self._tasks = Tasks()

    @property
    def step(self) -> Step:
        in_world = self._reported in (Step.LOADING, Step.PRESENT)
        if in_world and self._login.busy_for():
            return Step.LOGGING_IN
        return Step.RECOGNISING if self._reported is Step.PRESENT and not self._knows_world else self._reported

    async def run(
        self, status: ServerStatus, tokens: Path | None, transfer: Transfer | None
    ) -> ConnectionFailure | Transfer:
        """Returns why the session is over. The caller closes the connection."""
        self._connection.on_event = self._on_event
        self._body.inventory_in_doubt = False
        self._body.outbox.hold_chat(True)
        self._tasks.start(self._body.outbox.deliver(self._send))
        try:
            ending: ConnectionFailure | Transfer = await first_of(
                self._connect(status, tokens, transfer), self._keep_deadlines(), self._end(), self._interrupted
            )
        finally:
            self._body.connection = None
            # What the bridge still has to tell of a known world goes to its memory.
            self._leave_world()
            await self._tasks.cancel_all()
        if isinstance(ending, Transfer):
            return ending
        turned_away = not self._was_admitted and ending.reason in ("version", KICKED, "connection_lost")
        if status.server and status.is_newer and turned_away and not ending.wait:
            return versions.unsupported(status.server)
        return self._login.reword(ending)

    async def _connect(self, status: ServerStatus, tokens: Path | None, transfer: Transfer | None) -> ConnectionFailure:
        try:
            await self._connection.ask(ReadyCommand())
        except Ended:
            return await self._end()
        self._set_step(Step.SIGNING_IN if tokens else Step.CONNECTING)
        self._connection.send(
            ConnectCommand(
                host=status.address.host,
                port=status.address.port,
                username=self._settings.mc_username,
                version=status.version.name,
                tokens=str(tokens) if tokens else None,
                cookies=transfer.cookies if transfer else None,
                speed=self._settings.practice_speed,
            )
        )
        return await watch(self._connection, lambda: self.step is Step.PRESENT, self._on_heartbeat)

    async def _end(self) -> ConnectionFailure:
        return explain(await asyncio.shield(self._connection.ended))

    async def _keep_deadlines(self) -> ConnectionFailure:
        step, since = self.step, time.monotonic()
        while True:
            self._changed.clear()
            if self.step is not step:
                step, since = self.step, time.monotonic()
            self._follow_step()
            left = DEADLINES[step][0] - (time.monotonic() - since) if step in DEADLINES else None
            if left is not None and left <= 0:
                return self._overdue(step)
            with contextlib.suppress(TimeoutError):
                async with Clock.wall_timeout(min(filter(None, (left, self._login.busy_for())), default=3600)):
                    await self._changed.wait()

    def _overdue(self, step: Step) -> ConnectionFailure:
        seconds, what = DEADLINES[step]
        if step is Step.AWAITING_CODE:
            return ConnectionFailure("account", f"{what} in time; `crofter join` gets a new one.", fatal=True)
        return self._login.obstacle or ConnectionFailure(f"stuck_{step}", f"{what} within {seconds:g} s.")

    def _follow_step(self) -> None:
        """Only a bot that is present may act and chat."""
        if self._worlds and self.step is Step.RECOGNISING and not self._recognising:
            self._recognising = self._tasks.start(self._recognise(self._worlds))
        present = self.step is Step.PRESENT
        if present == self._body.connected:
            return
        self._body.connection = self._connection if present else None
        self._body.outbox.hold_chat(not present)
        if present:
            self._body.name = self._arrival["name"]
            self._body.sense(Event("spawned", self._arrival))
            self._journal.note("rejoined" if self._has_joined else "joined", **self._arrival)
            self._has_joined = True

    async def _recognise(self, worlds: WorldTracker) -> None:
        try:
            await worlds.arrive(self._connection)
        except Ended as ended:
            if ended.outcome.reason == "disconnected":
                return
            raise
        while True:
            await worlds.until_open()
            self._know_world(True)
            # What it sees later, or the operator's word, may show that this is another world after all.
            await worlds.until_outdated()
            self._know_world(False)

    def _know_world(self, knows: bool) -> None:
        self._knows_world = knows
        self._changed.set()
        self._follow_step()
        while knows and self._held:
            self._body.sense(self._held.pop(0))

    def _leave_world(self) -> None:
        if self._worlds:
            self._worlds.leave()
        if self._recognising:
            self._recognising.cancel()
        held, self._held, self._recognising = self._held, [], None
        for event in held:
            if event.kind == "line":
                self._body.sense(event)

    def _on_heartbeat(self, heartbeat: Heartbeat) -> None:
        if self._worlds and self.step is Step.PRESENT:
            self._worlds.on_heartbeat(heartbeat)

    def _forward(self, event: Event) -> None:
        """A line waits only for the last step, so that a call in it finds the bot ready."""
        if self._knows_world or (event.kind == "line" and self.step is not Step.RECOGNISING):
            self._body.sense(event)
        else:
            self._held.append(event)

    def _set_step(self, step: Step) -> None:
        if self._worlds and step is not Step.PRESENT:
            self._leave_world()
            self._knows_world = False
        self._reported = step
        self._was_admitted |= step in (Step.CONFIGURING, Step.LOADING)
        if step is Step.LOADING:
            self._login.enter()
        self._changed.set()

    def _on_event(self, event: Event) -> None:
        if self._interrupted.done() or self._connection.ended.done():
            # A last edit must still reach the ledger.
            self._forward(event)
            return
        try:
            self._handle(event)
        except ConnectionFailure as failure:
            self._interrupted.set_result(failure)
        # At once, so that nothing is sent or started in a world that the bot has left.
        self._follow_step()

    def _handle(self, event: Event) -> None:
        data = event.data
        match event.kind:
            case "step":
                self._set_step(Step(data.pop("step")))
                self._arrival = data or self._arrival
            case "sign_in":
                self._set_step(Step.AWAITING_CODE)
                self._journal.note("sign_in", **data)
            case "muted":
                text = why_mute(data["key"], signed_in=self._settings.mc_auth_mode == "microsoft")
                self._journal.note("tell_operator", topic="chat", text=text)
            case "line":
                self._forward(event)
                self._login.read(Line(**data), self._body.name)
                self._changed.set()
            case "dialog":
                self._login.see(data, blocking=self._reported is Step.CONFIGURING)
                self._changed.set()
            case "transfer":
                self._on_transfer(Transfer(Address(data["host"], data["port"]), data["cookies"]))
            case "unreadable":
                packet, problem = data["packet"], clean(data["problem"])[:200]
                logging.getLogger(__name__).warning("Skipped a packet that cannot be read (%s): %s", packet, problem)
            case "listener_failed":
                stack = "\n".join(clean(line)[:300] for line in data["problem"].splitlines()[:20])
                logging.getLogger(__name__).error(
                    "A bug in Crofter's bridge, on the packet %s: %s", data["packet"], stack
                )
            case "inventory_doubt":
                self._body.inventory_in_doubt = data["doubt"]
                if data["doubt"]:
                    self._journal.note("tell_operator", topic="inventory", text=_UNREAD_INVENTORY)
            case _:
                self._forward(event)

    def _on_transfer(self, transfer: Transfer) -> None:
        if self._may_go(transfer.address):
            self._interrupted.set_result(transfer)
        else:
            self._journal.note("transfer_refused", address=clean(str(transfer.address))[:300])

    def _submit(self, click: str, values: dict[str, str]) -> None:
        self._connection.send(SubmitDialogCommand(click=click, values=values))

    def _send(self, outgoing: OutgoingLine) -> None:
        self._connection.send(ChatCommand(line=outgoing.line))
        audience = Audience.of("whisper", outgoing.to) if outgoing.to else EVERYONE
        self._journal.note("said", text=outgoing.text, private=outgoing.to is not None, audience=audience)
