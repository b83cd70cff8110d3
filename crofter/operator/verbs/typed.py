"""A typed command and its answer as plain text, so that a chat can do whatever the command line can."""

import asyncio
import io
from typing import Annotated, Any

import click
from pydantic import Field
from rich.console import Console

from crofter.core.errors import CrofterError, UsageError, did_you_mean
from crofter.core.values import Json
from crofter.operator.commands import Surface, commands
from crofter.operator.commands.surface import split_words
from crofter.operator.errand import Errand, verb

# Not those that open a screen, print the token, or name a file of this machine.
_TYPEABLE = (
    *("status", "actions", "do", "jobs", "stop", "pause", "resume", "driver", "join", "leave", "ask", "why"),
    *("escalations", "areas", "skills", "diary", "budget", "projects", "memory"),
)


def typeable() -> list[str]:
    return [name for name in _TYPEABLE if name in commands.commands]


@verb(live=False, reads=True)
async def command(errand: Errand, /, line: str, width: Annotated[int, Field(ge=20, le=400)] = 100) -> Json:
    """Runs a command such as `skills show gather-sand`. The verbs that it uses are journaled as ever."""
    loop, printed = asyncio.get_running_loop(), io.StringIO()

    async def perform(name: str, params: Json) -> Any:
        return await errand.perform(name, params)

    def run() -> bool:
        surface = Surface(
            lambda name, params: asyncio.run_coroutine_threadsafe(perform(name, params), loop).result(),
            Console(file=printed, width=width, color_system=None, highlight=False),
        )
        try:
            return not commands.main(_words(line), "", standalone_mode=False, obj=surface, help_option_names=[])
        except click.ClickException as error:
            printed.write(error.format_message())
        except CrofterError as error:
            printed.write(str(error))
        return False

    ok = await asyncio.to_thread(run)
    return {"ok": ok, "text": "\n".join(row.rstrip() for row in printed.getvalue().splitlines()).strip()}


def _words(line: str) -> list[str]:
    # Phones curl their quotes, and make a dash of two hyphens.
    words = split_words(line.translate({ord("“"): '"', ord("”"): '"', ord("—"): "--"}))
    if words[0] not in typeable():
        raise UsageError(f"There is no command {words[0][:40]} here{did_you_mean(words[0], typeable())}.")
    return words
