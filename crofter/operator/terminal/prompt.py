"""The terminal: plain lines are talk, and lines that begin with `/` are the operator's commands.

It works through the verbs alone, so it is the same in the bot's own process and attached to a service.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterable, Iterator
from typing import Any

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import History
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.styles import Style
from rich.console import Console
from rich.table import Table
from rich.text import Text

from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.secrets import Secrets, find_secrets
from crofter.core.tasks import Tasks, in_own_thread
from crofter.core.values import Json
from crofter.operator import views
from crofter.operator.command import Session, by_topic, split_words
from crofter.operator.http.client import NotRunning
from crofter.operator.terminal import panel
from crofter.operator.verbs import commands
from crofter.operator.views import printable
from crofter.store import disk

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
LINES_REMEMBERED = 500
Choices = dict[str, str]
"""Each word, and what it means."""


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


class CommandCompleter(Completer):
    def __init__(self, perform: Callable[[str, Json], Any], glance: Callable[[], Json]) -> None:
        self._perform = perform
        self._glance = glance

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        *before, word = document.text_before_cursor.split(" ")
        with contextlib.suppress(CrofterError):
            for choice, meaning in self._choices([*filter(None, before)], word).items():
                if choice.lower().startswith(word.lower()):
                    yield Completion(printable(choice), -len(word), display_meta=printable(meaning)[:70])

    def _choices(self, before: list[str], word: str) -> Choices:
        glance = self._glance()
        players = dict.fromkeys(glance.get("players", ()), "")
        match before:
            case [] if word.startswith("!"):
                return {f"!{name}": meaning for name, meaning in self._actions().items()}
            case [] if word.startswith("/") or not word:
                return {f"/{name}": meaning for name, meaning in {**_under(commands), "help": "", "quit": ""}.items()}
            case ["/do"]:
                return self._actions()
            case ["/do", action, *_]:
                return self._arguments(action, word, players)
            case [action, *_] if action.startswith("!"):
                return self._arguments(action[1:], word, players)
            case ["/escalations", _]:
                return {each["id"]: f"{each['requester']}: {each['request']}" for each in glance.get("escalations", ())}
            case ["/jobs", "cancel"]:
                return {each["job"]: each["call"] for each in glance.get("work", ())}
            case ["/skills", _]:
                return {each["name"]: each["status"] for each in self._perform("skills", {})}
            case [name] if name.startswith("/") and name[1:] in commands.commands:
                return _under(commands.commands[name[1:]]) or players
        return players

    def _actions(self) -> Choices:
        return {action["name"]: action["summary"] for action in self._perform("actions", {})}

    def _arguments(self, name: str, word: str, players: Choices) -> Choices:
        action = next((each for each in self._perform("actions", {}) if each["name"] == name), None)
        arguments = action["arguments"]["properties"] if action else {}
        key, has_value, _ = word.partition("=")
        if not has_value:
            return {f"{key}=": schema.get("description", "") for key, schema in arguments.items()}
        known = {"player": players, "item": self._glance().get("inventory", ())}
        return {f"{key}={value}": "" for value in known.get(key) or arguments.get(key, {}).get("enum", ())}


def _under(command: click.Command) -> Choices:
    """Its subcommands, or the words that its argument may be."""
    if isinstance(command, click.Group):
        return {name: each.get_short_help_str(70) for name, each in sorted(command.commands.items())}
    choices = (each.type.choices for each in command.params if isinstance(each.type, click.Choice))
    return dict.fromkeys(next(choices, ()), "")


class PrivateHistory(History):
    """A file that only the owner can read, with no secret of `.env` in it. Where it cannot be written, none is kept."""

    def __init__(self, home: Home) -> None:
        super().__init__()
        self._path = home.state / "typed.txt"
        self._secrets = Secrets(find_secrets(home.env_file))

    def load_history_strings(self) -> Iterable[str]:
        return reversed(self._read())

    def store_string(self, string: str) -> None:
        lines = [*self._read(), " ".join(self._secrets.hide(string).splitlines())][-LINES_REMEMBERED:]
        with contextlib.suppress(OSError):
            disk.replace(self._path, "\n".join([*lines, ""]).encode(errors="replace"), sync=False)

    def _read(self) -> list[str]:
        try:
            return self._path.read_text("utf-8", "replace").splitlines()
        except OSError:
            return []
