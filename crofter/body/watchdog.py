"""Notices, from outside Node, a bridge that has frozen and a connection that has died without closing."""

import asyncio
import time
from collections.abc import Callable

from crofter.body.connection import Connection
from crofter.body.failures import ConnectionFailure, explain
from crofter.body.operations import Heartbeat, HeartbeatQuery
from crofter.core.clock import Clock
from crofter.core.values import Ended

HEARTBEAT_WALL_SECONDS = 2
FROZEN_WALL_SECONDS = 20
# Servers send something at least every 15 s, and themselves give up on a player after 30.
SILENT_WALL_SECONDS = 30


async def watch(
    connection: Connection, expects_traffic: Callable[[], bool], on_heartbeat: Callable[[Heartbeat], None]
) -> ConnectionFailure:
    """Returns when something is wrong. `on_heartbeat` gets each answer of the bridge."""
    heard_at = answered_at = time.monotonic()
    received = answers = 0
    while True:
        try:
            async with Clock.wall_timeout(FROZEN_WALL_SECONDS):
                heartbeat = await connection.ask(HeartbeatQuery())
        except TimeoutError:
            return ConnectionFailure("bridge_frozen", f"The bridge froze for {FROZEN_WALL_SECONDS} s.")
        except Ended:
            return explain(await asyncio.shield(connection.ended))
        on_heartbeat(heartbeat)
        now = time.monotonic()
        if heartbeat["received"] != received or not expects_traffic():
            heard_at = now
        if heartbeat["answers"] != answers or not heartbeat["owed"] or not expects_traffic():
            answered_at = now
        if now - heard_at > SILENT_WALL_SECONDS:
            return ConnectionFailure("silent", f"The server has sent nothing for {SILENT_WALL_SECONDS} s.")
        if now - answered_at > SILENT_WALL_SECONDS:
            return ConnectionFailure("unheard", f"The server has not heard the bot for {SILENT_WALL_SECONDS} s.")
        received, answers = heartbeat["received"], heartbeat["answers"]
        await asyncio.sleep(HEARTBEAT_WALL_SECONDS)
