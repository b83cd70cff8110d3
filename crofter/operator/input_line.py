"""The terminal's input line: what Tab offers, and what the arrow keys bring back."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import click
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import History

from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.secrets import Secrets, find_secrets
from crofter.core.values import Json
from crofter.operator.verbs import commands
from crofter.operator.views import printable
from crofter.store import disk

LINES_REMEMBERED = 500

Choices = dict[str, str]
"""Each word, and what it means."""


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
