"""The terminal: plain lines are talk, and lines that begin with `/` are the operator's commands.

It works through the verbs alone, so it is the same in the bot's own process and attached to a service.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.styles import Style
from rich.console import Console
from rich.table import Table
from rich.text import Text

from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.tasks import Tasks, in_own_thread
from crofter.core.values import Json
from crofter.operator import panel, views
from crofter.operator.client import NotRunning
from crofter.operator.command import Session, by_topic, split_words
from crofter.operator.input_line import CommandCompleter, PrivateHistory
from crofter.operator.verbs import commands

Perform = Callable[[str, Json], Any]
"""Blocks, so it is called in a thread."""
Speak = Callable[[str], Awaitable[object]]

SECONDS_BETWEEN_GLANCES = 0.5
LINES_ON_ATTACHING = 30
_AWAY = "The bot is not running. This view goes on when it is back."
_COLOURS = ("green", "red", "yellow", "cyan", "blue")
_STYLE = Style.from_dict(
    {
        "bottom-toolbar": "noreverse",
        "prompt": "bold",
        "dim": "ansibrightblack",
        "bold": "bold",
        **{colour: f"ansi{colour}" for colour in _COLOURS},
        "completion-menu": "bg:#303030 #d0d0d0",
        "completion-menu.meta.completion": "bg:#303030 #949494",
        "completion-menu.meta.completion.current": "bg:#444444 #d0d0d0",
    }
)


class Terminal:
    def __init__(
        self, home: Home, perform: Perform, console: Console, *, attached: bool, speak_as_player: Speak | None = None
    ) -> None:
        """With no player to speak as, as on a real server, plain lines go to the mind off the game."""
        self._home = home
        self._perform = perform
        self._console = console
        self._attached = attached
        self._speak_as_player = speak_as_player
        self._glance: Json = {}
        self._trouble = ""
        self._tasks = Tasks()

    async def run(self) -> None:
        """Returns when the user quits."""
        session: PromptSession[str] = PromptSession(
            [("class:prompt", "› ")],
            history=PrivateHistory(self._home),
            completer=CommandCompleter(self._perform, lambda: self._glance),
            complete_in_thread=True,
            complete_while_typing=False,
            bottom_toolbar=self._panel,
            style=_STYLE,
            erase_when_done=True,
        )
        self._welcome()
        try:
            with patch_stdout(raw=True), contextlib.suppress(EOFError, KeyboardInterrupt):
                self._tasks.start(self.watch(session.app.invalidate))
                while (line := (await session.prompt_async()).strip()) not in ("/quit", "/exit"):
                    if line:
                        # In the background, so that /stop can be typed while /do waits.
                        self._tasks.start(self.take(line))
        finally:
            await self._tasks.cancel_all()

    async def watch(self, redraw: Callable[[], None] = lambda: None) -> None:
        """Keeps up with the bot, through its restarts too. In the bot's own process, the feed prints the lines."""
        after = 0 if self._attached else None
        while True:
            try:
                self._glance, self._trouble = await in_own_thread(self._perform, "glance", {"after": after}), ""
            except CrofterError as error:
                trouble = _AWAY if isinstance(error, NotRunning) else views.printable(str(error))
                if trouble != self._trouble:
                    self._console.print(views.plain(trouble, "red"))
                self._trouble = trouble
            else:
                for line in self._glance["lines"][0 if after else -LINES_ON_ATTACHING :]:
                    panel.print_line(self._console, line)
                    after = line["n"]
            redraw()
            await asyncio.sleep(SECONDS_BETWEEN_GLANCES)

    def _panel(self) -> StyleAndTextTuples:
        if self._trouble or not self._glance:
            return [("class:red", self._trouble)]
        drawn = panel.panel(self._glance, self._console.width)
        classes = [str(drawn.style)] * len(drawn)
        for span in drawn.spans:
            classes[span.start : span.end] = [str(span.style)] * (min(span.end, len(drawn)) - span.start)
        return [(f"class:{name}" if name else "", letter) for name, letter in zip(classes, drawn.plain, strict=True)]

    def _welcome(self) -> None:
        talk = "Type to chat as a player: try [bold]come here[/] or [bold]!help[/]."
        if not self._speak_as_player:
            talk = "Type to talk to the bot, off the game."
        self._console.print(f"{talk} [bold]/help[/] lists your commands, and Tab completes them.")

    async def take(self, line: str) -> bool:
        """Acts on a typed line, and says whether it was done."""
        try:
            if self._speak_as_player and not line.startswith("/"):
                await self._speak_as_player(line)
                return True
            self._console.print(views.plain(f"› {line}", "bold"))
            if line == "/help":
                self._help()
                return True
            words = split_words(line[1:]) if line.startswith("/") else ["ask", "--", line]
            session = Session(self._perform, self._console)
            return not await in_own_thread(lambda: commands.main(words, "/", standalone_mode=False, obj=session))
        except (CrofterError, OSError, click.ClickException) as error:
            message = error.format_message() if isinstance(error, click.ClickException) else str(error)
            self._console.print(views.plain(message, "red"))
            return False

    def _help(self) -> None:
        grid = Table.grid(padding=(0, 2))
        for topic, named in by_topic(commands).items():
            grid.add_row(Text(topic, "dim"))
            for name, command in named.items():
                grid.add_row(Text(f"  /{name}", "bold"), Text(command.get_short_help_str(100)))
        leave = "Close this view; the bot goes on." if self._attached else "Leave the server and exit."
        grid.add_row(Text("  /quit", "bold"), leave)
        self._console.print(grid, Text("Each explains itself with --help.", "dim"))
