"""Asks a server what it runs, as the game's server list does. Nothing here logs in or starts Node."""

import asyncio
import contextlib
import errno
import os
import socket
from dataclasses import dataclass

from crofter.body import versions
from crofter.body.setback import Setback
from crofter.body.versions import Version
from crofter.body.wording import clean
from crofter.core.address import DEFAULT_PORT, Address
from crofter.core.clock import Clock
from crofter.core.tasks import first_of

SRV_WALL_SECONDS = 3
PING_WALL_SECONDS = 15
UNREACHABLE = "unreachable"

_NOBODY_THERE = (errno.ECONNREFUSED, errno.EHOSTUNREACH, errno.ENETUNREACH, errno.EADDRNOTAVAIL)


@dataclass(frozen=True)
class Survey:
    address: Address
    """Where to connect: the target of an SRV record, if there is one."""
    server: Version | None
    """What the server says that it runs; None when it answers no ping and the version is pinned."""
    version: Version
    """What to join as."""

    @property
    def is_newer(self) -> bool:
        """The server is ahead of Mineflayer, so joining is worth one try and no more."""
        return self.server is not None and versions.is_newer(self.server)


async def survey(address: Address, mc_version: str) -> Survey:
    """Raises `Setback` when nobody answers or the versions cannot meet, and `UsageError` for a bad MC_VERSION."""
    pin = await asyncio.to_thread(versions.pinned, mc_version)
    # Each in a task of its own: mcstatus uses `wait_for`, which on Python 3.11 can swallow a cancellation, and the bot
    # would then join after it was told to stop.
    target = await first_of(_follow_srv(address))
    server = await first_of(_ping(target, pin or versions.newest()))
    if server:
        return Survey(target, server, versions.choose(server, pin))
    if pin:
        return Survey(target, None, pin)
    raise Setback(
        UNREACHABLE,
        f"{target} does not answer a ping; check that a Minecraft Java server is up there and no firewall is in the "
        "way, or set MC_VERSION if it hides its status.",
    )


async def _follow_srv(address: Address) -> Address:
    """As in the game, only a name with the usual port is looked up, and a failed look-up changes nothing."""
    # These two are slow to import, and most commands ping nothing.
    from dns.exception import DNSException
    from mcstatus import JavaServer

    if address.port == DEFAULT_PORT and not (address.is_numeric or address.is_local):
        with contextlib.suppress(DNSException, ValueError):
            found = (await JavaServer.async_lookup(address.host, SRV_WALL_SECONDS)).address
            return Address(found.host, found.port)
    return address


async def _ping(address: Address, asking_as: Version) -> Version | None:
    from mcstatus import JavaServer

    try:
        async with Clock.wall_timeout(PING_WALL_SECONDS):
            server = JavaServer(address.host, address.port, PING_WALL_SECONDS)
            answer = (await server.async_status(tries=1, version=asking_as.protocol)).version
    except (socket.gaierror, UnicodeError):
        raise _unreachable(address, "no such host", "check the spelling of MC_HOST, and your network") from None
    except OSError as error:
        # For a name with several addresses, asyncio joins the errors into one that has no number.
        if code := next((code for code in _NOBODY_THERE if f"[Errno {code}]" in str(error)), None):
            remedy = "check that the server is running, and that MC_HOST and MC_PORT are right"
            raise _unreachable(address, os.strerror(code).lower(), remedy) from None
        return None
    except (ValueError, TypeError, KeyError, AttributeError, EOFError):
        # Whatever listens there is no Minecraft server.
        return None
    return Version(clean(answer.name)[:80] or f"protocol {answer.protocol}", answer.protocol)


def _unreachable(address: Address, cause: str, remedy: str) -> Setback:
    return Setback(UNREACHABLE, f"Cannot reach {address} ({cause}); {remedy}.")
