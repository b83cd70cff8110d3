"""Commands that are typed in Telegram, Pi or the page, and their answers as plain text."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

import click
from rich.rule import Rule
from rich.table import Table

from crofter.core.errors import CrofterError, UsageError, did_you_mean
from crofter.core.values import Json
from crofter.operator.command import Command, Session, by_topic, commands, split_words
from crofter.operator.verb import VerbCall, verb
from crofter.operator.views import UncroppedConsole

if TYPE_CHECKING:
    from crofter.operator.parameters import Width


ONLY_AT_THE_MACHINE = ("--out", "--install")


class _Unwrapped(UncroppedConsole):
    """For a reader that wraps lines itself, in a font whose letters do not line up."""

    def has_room_for(self, layout: Rule | Table, width: int) -> bool:
        return False


def remote_commands() -> dict[str, Command]:
    return {name: each for named in by_topic(commands).values() for name, each in named.items() if each.remote}


@verb(live=False, reads=True)
async def command(call: VerbCall, /, line: str, width: Width | None = None) -> Json:
    """Run a typed command, such as `skills show NAME`. It gives `ok`, the plain `text`, and `png` for a picture.

    With no `width`, no line is wrapped and tables become lists.
    """
    import asyncio

    from crofter.core.tasks import in_own_thread

    loop, printed = asyncio.get_running_loop(), io.StringIO()

    picture: Json = {}

    async def perform(name: str, params: Json) -> Any:
        result = await call.perform(name, params)
        if "png" in result:
            picture.update(png=result["png"], caption=result["caption"])
        return result

    def run() -> bool:
        session = Session(
            lambda name, params: asyncio.run_coroutine_threadsafe(perform(name, params), loop).result(),
            (UncroppedConsole if width else _Unwrapped)(
                file=printed, width=width or 4000, color_system=None, highlight=False
            ),
        )
        try:
            return not commands.main(_words(line), "", standalone_mode=False, obj=session, help_option_names=[])
        except click.ClickException as error:
            printed.write(error.format_message())
        except CrofterError as error:
            printed.write(str(error))
        return False

    ok = await in_own_thread(run)
    return {**picture, "ok": ok, "text": "\n".join(row.rstrip() for row in printed.getvalue().splitlines()).strip()}


def _words(line: str) -> list[str]:
    # Phones curl their quotes, and make a dash of two hyphens.
    words = split_words(line.translate({ord("“"): '"', ord("”"): '"', ord("—"): "--"}))
    if words[0] not in remote_commands():
        raise UsageError(f"There is no command {words[0][:40]} here{did_you_mean(words[0], remote_commands())}.")
    if any(word.startswith(ONLY_AT_THE_MACHINE) for word in words):
        raise UsageError(f"{' and '.join(ONLY_AT_THE_MACHINE)} work only on the command line.")
    return words
