"""Checks of the server and its version, with one ping."""

from collections.abc import AsyncIterator

from crofter.body import versions
from crofter.body.failures import ConnectionFailure
from crofter.body.ping import query_server
from crofter.core.errors import UsageError
from crofter.core.settings import Settings
from crofter.doctor.finding import Finding


async def check_server(settings: Settings) -> AsyncIterator[Finding]:
    """The server, and then its version."""
    if not settings.address:
        yield Finding("server", "ok", "None is set, so the bot starts its own practice world")
        yield Finding("version", "ok", f"Crofter speaks {versions.OLDEST} to {versions.newest().name}")
        return
    try:
        found = await query_server(settings.address, settings.mc_version)
    except (ConnectionFailure, UsageError) as error:
        if isinstance(error, ConnectionFailure) and error.reason != "version":
            yield Finding.of("server", error, "check MC_HOST and MC_PORT")
            yield Finding.skipped("version", "server")
        else:
            answers = Finding("server", "ok", "It answers a ping")
            yield answers if isinstance(error, ConnectionFailure) else Finding.skipped("server", "version")
            yield Finding.of("version", error, "leave MC_VERSION empty")
        return
    if not found.answered:
        remedy = "if the bot cannot join, check that a Minecraft Java server is up there"
        yield Finding("server", "warning", f"{found.address} does not answer a ping", remedy)
        yield Finding("version", "ok", f"Joining as {found.version.name}, as MC_VERSION says")
        return
    yield Finding("server", "ok", f"{found.address} (profile {settings.profile}) answers a ping")
    if not found.server:
        remedy = "if the bot cannot join, set MC_VERSION to the server's version"
        yield Finding("version", "warning", f"The server names no version; joining as {found.version.name}", remedy)
    elif found.is_newer:
        yield Finding.of("version", versions.unsupported(found.server), "upgrade Crofter")
    else:
        yield Finding("version", "ok", f"The server runs {found.server.name}; joining as {found.version.name}")
