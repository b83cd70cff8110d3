"""Asks a server what it runs, as the game's server list does. Nothing here logs in or starts Node."""

import asyncio
import contextlib
import errno
import json
import os
import socket
from dataclasses import dataclass

from crofter.body import versions
from crofter.body.chat_text import clean
from crofter.body.failures import ConnectionFailure
from crofter.body.versions import Version
from crofter.core.address import DEFAULT_PORT, Address
from crofter.core.clock import Clock
from crofter.core.tasks import first_of
from crofter.core.values import Json

SRV_WALL_SECONDS = 3
PING_WALL_SECONDS = 15
UNREACHABLE = "unreachable"

_TO_STATUS = b"\1"
_STATUS_REQUEST = b"\1\0"
_NOBODY_THERE = (errno.ECONNREFUSED, errno.EHOSTUNREACH, errno.ENETUNREACH, errno.EADDRNOTAVAIL)


@dataclass(frozen=True)
class ServerStatus:
    address: Address
    """Where to connect: the target of an SRV record, if there is one."""
    server: Version | None
    """What the server says that it runs, if it does."""
    version: Version
    """What to join as."""
    answered: bool = True
    """False when it answers no ping and the version is pinned."""

    @property
    def is_newer(self) -> bool:
        """The server is ahead of the bot, so joining is worth one try and no more."""
        return self.server is not None and versions.is_newer(self.server)


async def query_server(address: Address, mc_version: str) -> ServerStatus:
    """Raises `ConnectionFailure` when nobody answers or no version fits, and `UsageError` for a bad MC_VERSION."""
    pin = await asyncio.to_thread(versions.pinned, mc_version)
    # In a task of its own: mcstatus uses `wait_for`, which on Python 3.11 can swallow a cancellation, and the bot
    # would then join after it was told to stop.
    target = await first_of(_follow_srv(address))
    asking_as = pin or versions.newest()
    status = await _ping(target, asking_as)
    if status is not None:
        server = _version_in(status)
        return ServerStatus(target, server, versions.choose(server, pin) if server else asking_as)
    if pin:
        return ServerStatus(target, None, pin, answered=False)
    raise ConnectionFailure(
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


async def _ping(address: Address, asking_as: Version) -> Json | None:
    try:
        async with Clock.wall_timeout(PING_WALL_SECONDS):
            status = await _ask_status(address, asking_as.protocol)
    except (socket.gaierror, UnicodeError):
        raise _unreachable(address, "no such host", "check the spelling of MC_HOST, and your network") from None
    except OSError as error:
        # For a name with several addresses, asyncio joins the errors into one that has no number.
        if code := next((code for code in _NOBODY_THERE if f"[Errno {code}]" in str(error)), None):
            remedy = "check that the server is running, and that MC_HOST and MC_PORT are right"
            raise _unreachable(address, os.strerror(code).lower(), remedy) from None
        return None
    except (ValueError, EOFError, RecursionError):
        # Whatever listens there is no Minecraft server.
        return None
    return status if isinstance(status, dict) else None


async def _ask_status(address: Address, protocol: int) -> object:
    """mcstatus insists on parts of the reply that the game can do without, so the exchange is made here."""
    host = address.host.encode()
    handshake = b"\0" + _varint(protocol) + _varint(len(host)) + host + address.port.to_bytes(2) + _TO_STATUS
    reader, writer = await asyncio.open_connection(address.host, address.port)
    with contextlib.closing(writer):
        writer.write(_varint(len(handshake)) + handshake + _STATUS_REQUEST)
        _, packet_id, length = [await _read_varint(reader) for _ in range(3)]
        if packet_id != 0:
            raise ValueError("not a status")
        return json.loads((await reader.readexactly(length)).decode(errors="replace"), strict=False)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)


async def _read_varint(reader: asyncio.StreamReader) -> int:
    """No packet is longer than three such bytes can say."""
    number = 0
    for shift in (0, 7, 14):
        [byte] = await reader.readexactly(1)
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number
    raise ValueError("too long")


def _version_in(status: Json) -> Version | None:
    """As in the game, a part that is missing or malformed does not spoil the reply."""
    match status.get("version"):
        case {"name": str(name), "protocol": int(protocol) | float(protocol)} if abs(protocol) < 2**31:
            return Version(clean(name)[:80] or f"protocol {int(protocol)}", int(protocol))
    return None


def _unreachable(address: Address, cause: str, remedy: str) -> ConnectionFailure:
    return ConnectionFailure(UNREACHABLE, f"Cannot reach {address} ({cause}); {remedy}.")
