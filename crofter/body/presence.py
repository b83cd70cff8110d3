"""Keeps the bot on its server: joins, and joins again within bounds, until the operator or the server says no."""

import asyncio
import hashlib
import logging
import math
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from crofter.body import versions
from crofter.body.backoff import Backoff
from crofter.body.body import Body
from crofter.body.connection import Connection
from crofter.body.failures import ConnectionFailure
from crofter.body.ping import UNREACHABLE, query_server
from crofter.body.profiles import worded_for
from crofter.body.session import Session, Transfer, WorldTracker
from crofter.core.address import Address
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.node import cache_folder
from crofter.core.settings import Settings
from crofter.core.tasks import first_of
from crofter.core.values import Event, Outcome, Status
from crofter.store import modes
from crofter.store.journal import Journal

# A ping that nobody receives troubles nobody, so these are not reconnects.
UNREACHABLE_PAUSES = (3, 5, 10, 15, 30)
# The server that the bot is passed to may share its list of players with the one that it has just left.
TRANSFER_PAUSE_SECONDS = 3
MOST_TRANSFERS, TRANSFERS_SECONDS = 3, 60
TOLD_TO_LEAVE = "The bot was told to leave; `crofter join` brings it back."


class Presence:
    def __init__(self, home: Home, body: Body, settings: Settings, journal: Journal, clock: Clock) -> None:
        self.problem: str | None = None
        """Why the bot is not on the server, as a sentence with the remedy."""
        self.away = False
        """The operator has told it to leave."""
        self._worlds: WorldTracker | None = None
        """Without one, as in a rehearsal, the world is taken for the one that it remembers."""
        self._home = home
        self._body = body
        self._settings = settings
        self._journal = journal
        self._clock = clock
        self._backoff = Backoff(home.state / settings.server_key / "reconnects.json", clock)
        self._lock: BaseFileLock | None = None
        self._bridge: Connection | None = None
        self._session: Session | None = None
        self._state = "pinging"
        self._stepped_out = 0.0
        self._told_to_change = asyncio.Event()
        self._is_out = asyncio.Event()
        self._join_results: list[asyncio.Future[Outcome]] = []
        journal.listeners.add(self._follow)

    @property
    def state(self) -> str:
        """`pinging`, a step of the session, `waiting`, `stopped` by a refusal, or `away` on the operator's word."""
        return self._session.step if self._session else self._state

    def claim(self) -> None:
        """Takes this name on this server for this process; two would throw each other off in turn."""
        versions.pinned(self._settings.mc_version)
        address, name = self._settings.address, self._settings.mc_username
        if not address:
            return
        digest = hashlib.sha256(f"{address.canonical} {name.lower()}".encode()).hexdigest()[:16]
        self._lock = FileLock(cache_folder() / "locks" / f"{digest}.lock", timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise CrofterError(
                f"Another Crofter is already on {address} as {name}; stop it, or set another MC_USERNAME."
            ) from None

    def release(self) -> None:
        if self._lock:
            self._lock.release()

    async def stay(
        self, address: Address, bridge: Connection | None = None, worlds: WorldTracker | None = None
    ) -> None:
        """Runs until it is cancelled. `bridge` was started early; `worlds` tells where each join lands."""
        self._bridge, self._worlds = bridge, worlds
        try:
            while True:
                self._told_to_change.clear()
                if not self.away:
                    self._is_out.clear()
                    await first_of(self._keep_joining(address), self._told_to_change.wait())
                if self.away or not self._told_to_change.is_set():
                    await self._close_bridge()
                if self.away and self._state != "away":
                    self._state, self.problem = "away", TOLD_TO_LEAVE
                    self._journal.note("away", problem=self.problem)
                self._is_out.set()
                await self._told_to_change.wait()
        finally:
            await self._close_bridge()
            self._is_out.set()
            self._answer_joins(Outcome(Status.CANCELLED, "left", "I left before I was in"))

    async def join(self) -> Outcome:
        """The operator's word: try now, whatever wait or refusal came before. Returns how that first try went."""
        if self._body.connected and not self.away:
            return Outcome(Status.VERIFIED, "present", f"was on {self._settings.profile} already")
        result: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._join_results.append(result)
        if self.away or not self._session:
            self.away = False
            self._backoff.attempt()
            self._told_to_change.set()
        return await result

    async def leave(self) -> Outcome:
        if not self.away:
            self.away = True
            self._answer_joins(Outcome(Status.CANCELLED, "left", "I was told to leave before I was in"))
            self._told_to_change.set()
        await self._is_out.wait()
        return Outcome(Status.VERIFIED, "left", f"left {self._settings.profile}")

    def step_out(self, seconds: float) -> None:
        """Leaves of its own accord, and comes back after so long or at the operator's word."""
        if self._body.connected and not self.away:
            self._stepped_out = seconds
            self._told_to_change.set()

    async def _keep_joining(self, address: Address) -> None:
        """Returns at a refusal that no retry can fix."""
        pause, unanswered = self._backoff.remaining(), 0
        self.problem = None
        if self._stepped_out:
            pause, self._stepped_out = self._stepped_out, 0
            self.problem = "The bot has stepped out until dawn, so that the others can sleep."
            self._journal.note("stepped_out", problem=self.problem, retry_in=math.ceil(pause))
        elif pause:
            self._announce(
                "disconnected", ConnectionFailure("waiting", "The last run ended in a wait to reconnect."), pause
            )
        while True:
            failure = worded_for(self._settings.profile, await self._try(address, pause))
            if failure.fatal:
                self._state = "stopped"
                self._announce("stopped", failure)
                return
            if failure.reason in (UNREACHABLE, "closed"):
                pause = UNREACHABLE_PAUSES[min(unanswered, len(UNREACHABLE_PAUSES) - 1)]
                unanswered += 1
                if self.problem != str(failure):
                    self._announce("unreachable", failure)
            else:
                pause, unanswered = self._backoff.fail(failure.wait), 0
                self._announce("disconnected", failure, pause)

    async def _try(self, address: Address, pause: float) -> ConnectionFailure:
        """One attempt, with the transfers that come of it."""
        transfer: Transfer | None = None
        transferred_at: list[float] = []
        try:
            while isinstance(ending := await self._run_session(address, pause, transfer), Transfer):
                now = self._clock.monotonic()
                transferred_at = [*(then for then in transferred_at if now - then < TRANSFERS_SECONDS), now]
                if len(transferred_at) > MOST_TRANSFERS:
                    return ConnectionFailure("transfer_loop", "The servers keep passing the bot on; tell their owner.")
                transfer, pause = ending, TRANSFER_PAUSE_SECONDS
                self._journal.note("transferred", address=str(transfer.address))
            return ending
        except ConnectionFailure as failure:
            # The first server was joined on the way, so this was a reconnect like any other.
            return ConnectionFailure("transfer_failed", str(failure)) if transfer else failure
        except Exception as error:
            logging.getLogger(__name__).exception("Joining failed")
            return ConnectionFailure("bug", f"Joining failed ({type(error).__name__}).")

    async def _run_session(
        self, address: Address, pause: float, transfer: Transfer | None
    ) -> ConnectionFailure | Transfer:
        self._state = "waiting"
        # The bridge loads while the pause runs and the ping is out.
        bridge = self._bridge = self._bridge or await Connection.open(self._clock)
        await self._clock.sleep(pause)
        self._backoff.attempt()
        self._state = "pinging"
        found = await query_server(transfer.address if transfer else address, self._settings.mc_version)
        listed = {each.canonical for each in (address, *self._settings.may_transfer_to)}
        self._session = Session(
            bridge, self._body, self._settings, self._journal, lambda to: to.canonical in listed, self._worlds
        )
        try:
            return await self._session.run(found, self._token_folder(), transfer)
        finally:
            self._session, self._state = None, "waiting"
            await self._close_bridge()

    async def _close_bridge(self) -> None:
        if bridge := self._bridge:
            self._bridge = None
            await bridge.close()

    def _token_folder(self) -> Path | None:
        if self._settings.mc_auth_mode != "microsoft":
            return None
        modes.make_folder(self._home.accounts)
        self._home.accounts.chmod(0o700)
        return self._home.accounts

    def _announce(self, kind: str, failure: ConnectionFailure, pause: float | None = None) -> None:
        self.problem = str(failure)
        retry = {} if pause is None else {"retry_in": math.ceil(pause)}
        self._journal.note(kind, reason=failure.reason, problem=self.problem, **retry)
        self._answer_joins(Outcome(Status.FAILED, failure.reason, self.problem))

    def _follow(self, event: Event) -> None:
        if event.kind == "joined":
            self.problem = None
            self._answer_joins(Outcome(Status.VERIFIED, "joined", f"joined {self._settings.profile}"))
        elif event.kind == "sign_in":
            self.problem = "To sign the bot in, open {page} and enter the code {code}.".format(**event.data)
            self._answer_joins(Outcome(Status.UNKNOWN, "sign_in", self.problem))

    def _answer_joins(self, outcome: Outcome) -> None:
        while self._join_results:
            if not (result := self._join_results.pop()).done():
                result.set_result(outcome)
