"""Verbs for agents. Pi and MCP are both thin layers on `tools` and `use_tool`."""

from __future__ import annotations

import contextlib
from collections import deque
from typing import TYPE_CHECKING

from crofter.core.values import Json
from crofter.operator.command import COMMANDS
from crofter.operator.verb import VERBS, Tool, VerbCall, verb

if TYPE_CHECKING:
    from crofter.operator.parameters import PositiveInt


PATIENCE_SECONDS = 45
"""How long a tool waits for its job. Many MCP clients give up on a call after a minute."""
MOST_HEARD = 200


@verb(live=False, reads=True)
async def tools(call: VerbCall, /) -> list[Json]:
    """List the agents' tools, each with its name, description and JSON schema."""
    from crofter.operator.agents.tools import all_tools

    return [tool.to_json() for tool in all_tools(call.gate.registry).values()]


@verb(live=False, reads=True)
async def use_tool(call: VerbCall, /, name: str, args: Json | None = None, confirmed: str | None = None) -> Json:
    """Use a tool. It gives `content` and `is_error`.

    A tool that needs a yes first gives a `question` for the person, and a `seal`. Send that back as `confirmed`.
    """
    from crofter.operator.agents.tools import use

    return await use(call.by_an_agent(), name, args or {}, confirmed)


@verb(live=False, reads=True)
async def needs_a_yes(call: VerbCall, /) -> Json:
    """List the verbs for which an agent must ask a person, and the words of each command that leads to one."""
    guarded = [words.split() for words, command in COMMANDS.items() if any(each.confirm for each in command.verbs)]
    return {"verbs": sorted(name for name, each in VERBS.items() if each.confirm), "commands": sorted(guarded)}


@verb(live=True, reads=True, tool=Tool("mc_await_job"))
async def await_job(call: VerbCall, /, id: str) -> Json:
    """Wait for a job that is still running. It gives the outcome, or the job as it stands after 45 s."""
    from crofter.core.clock import Clock

    job = call.services.jobs.get(id)
    with contextlib.suppress(TimeoutError):
        async with Clock.wall_timeout(PATIENCE_SECONDS):
            await job.finished()
    return job.to_json()


@verb(live=False, reads=True, tool=Tool("mc_heard"))
async def heard(call: VerbCall, /, count: PositiveInt = 20) -> list[Json]:
    """Give the last lines of the game's chat, the bot's own included."""
    import asyncio

    spoken = (record for record in call.bot.journal.recent() if record["kind"] in ("heard", "said"))
    last = await asyncio.to_thread(deque, spoken, min(count, MOST_HEARD))
    return [
        {key: line[key] for key in ("ts", "kind", "speaker", "verified", "private", "text") if key in line}
        for line in last
    ]


@verb(live=False, reads=True)
async def catch_up(call: VerbCall, /) -> list[str]:
    """Tell what has come to wait since this surface last asked, as lines for a person."""
    from crofter.operator.procedures.waiting import since_last_asked

    return await since_last_asked(call)
