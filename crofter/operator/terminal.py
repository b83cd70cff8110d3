"""The terminal: plain lines are talk, and lines that begin with `/` are the operator's commands."""

import asyncio
import contextlib
import shlex
from collections.abc import Awaitable, Callable
from typing import Any

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import NestedCompleter
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.styles import Style
from rich.console import Console
from rich.panel import Panel
from rich.table import Table

from crofter.core.errors import CrofterError, UsageError
from crofter.core.tasks import Tasks
from crofter.operator import views
from crofter.operator.actor import Actor
from crofter.operator.commands import Surface, commands
from crofter.operator.service import Operator

Speak = Callable[[str], Awaitable[object]]

_ACTOR = Actor("terminal")
_STYLE = Style.from_dict({"bottom-toolbar": "noreverse bg:#303030 #bcbcbc", "prompt": "bold"})


class Terminal:
    def __init__(self, operator: Operator, console: Console, speak_as_player: Speak | None) -> None:
        """With no player to speak as, as on a real server, plain lines go to the mind off the game."""
        self._operator = operator
        self._console = console
        self._speak_as_player = speak_as_player
        self._status_line = ""
        self._tasks = Tasks()

    async def run(self) -> None:
        """Returns when the user quits."""
        completions = {f"/{name}": _subcommands(command) for name, command in commands.commands.items()}
        session: PromptSession[str] = PromptSession(
            [("class:prompt", "› ")],
            completer=NestedCompleter.from_nested_dict({**completions, "/help": None, "/quit": None}),
            complete_while_typing=False,
            reserve_space_for_menu=0,
            bottom_toolbar=lambda: self._status_line,
            refresh_interval=0.5,
            style=_STYLE,
            erase_when_done=True,
        )
        self._welcome()
        self._tasks.start(self._keep_status_line())
        try:
            with patch_stdout(raw=True), contextlib.suppress(EOFError, KeyboardInterrupt):
                while (line := (await session.prompt_async()).strip()) not in ("/quit", "/exit"):
                    if line:
                        # In the background, so that /stop can be typed while /do waits.
                        self._tasks.start(self._take(line))
        finally:
            await self._tasks.cancel_all()

    def _welcome(self) -> None:
        talk = "Type to chat as a player: try [bold]come here[/] or [bold]!help[/]."
        if not self._speak_as_player:
            talk = "Type to talk to the bot, off the game."
        command = "Begin with [bold]/[/] to command as the operator: [bold]/status[/], [bold]/help[/], [bold]/quit[/]."
        self._console.print(Panel(f"{talk}\n{command}", title="Crofter", border_style="green", expand=False))

    async def _take(self, line: str) -> None:
        try:
            if self._speak_as_player and not line.startswith("/"):
                await self._speak_as_player(line)
                return
            self._console.print(views.plain(f"› {line}", "dim"))
            if line == "/help":
                self._help()
            else:
                await self._command(_words(line[1:]) if line.startswith("/") else ["ask", "--", line])
        except (CrofterError, click.ClickException) as error:
            message = error.format_message() if isinstance(error, click.ClickException) else str(error)
            self._console.print(views.plain(message, "red"))

    async def _command(self, words: list[str]) -> None:
        loop = asyncio.get_running_loop()

        def perform(verb: str, params: dict[str, Any]) -> Any:
            return asyncio.run_coroutine_threadsafe(self._operator.perform(verb, params, _ACTOR), loop).result()

        surface = Surface(perform, self._console)
        await asyncio.to_thread(commands.main, words, "/", standalone_mode=False, obj=surface)

    def _help(self) -> None:
        grid = Table.grid(padding=(0, 2))
        for name, command in commands.commands.items():
            choices = "|".join(_subcommands(command) or ())
            grid.add_row(views.plain(f"/{name} {choices}", "bold"), command.get_short_help_str(80))
        grid.add_row("[bold]/quit", "Leave the server and exit. Any command explains itself with --help.")
        self._console.print(grid)

    async def _keep_status_line(self) -> None:
        while True:
            status = await self._operator.perform("status", {}, _ACTOR)
            parts = [f"{status['name']} on {status['server']}"]
            if status["position"]:
                parts += [views.block_position(status["position"]), f"health {status['health']:.0f}"]
                parts.append(status["job"]["call"][:40] if status["job"] else "standing by")
            else:
                parts.append("not connected")
            if status["pending_escalations"]:
                parts.append(views.pending_count(status["pending_escalations"]))
            self._status_line = views.printable(" " + " · ".join(parts))
            await asyncio.sleep(0.5)


def _subcommands(command: click.Command) -> dict[str, None] | None:
    return dict.fromkeys(command.commands) if isinstance(command, click.Group) else None


def _words(line: str) -> list[str]:
    """Only double quotes group words, so that an apostrophe in a sentence is just that."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.commenters = True, '"', ""
    try:
        return list(lexer) or ["--help"]
    except ValueError:
        raise UsageError('A quote is not closed; add the other ".') from None
