"""The running commentary that the terminal and the plain log both show: one line for each record that matters."""

import logging
from logging.handlers import RotatingFileHandler

from rich.console import Console
from rich.text import Text

from crofter.core.values import Event
from crofter.operator.bot import Bot
from crofter.operator.views import plain

_LINES = {
    "joined": ("green", "Joined as {name} (Minecraft {version})."),
    "disconnected": ("red", "{problem} Trying again in {retry_in} s."),
    "unreachable": ("red", "{problem} It joins as soon as the server is up."),
    "stopped": ("bold red", "{problem} It does not try again by itself."),
    "away": ("yellow", "{problem}"),
    "sign_in": ("bold yellow", "To sign the bot in, open {page} and enter the code {code}."),
    "transferred": ("cyan", "The server passes the bot on to {address}."),
    "transfer_refused": ("yellow", "Refused a transfer to {address}; to allow it, list it under may_transfer_to."),
    "died": ("red", "The bot died."),
    "reflex": ("dim", "Reflex {name}: {detail}."),
    "notice": ("dim", "{text}"),
    "tell_operator": ("yellow", "{text}"),
    "ignoring": ("yellow", "{speaker} answers like a machine, so for {seconds} s only their summons are heeded."),
    "escalated": ("yellow", "Escalation {id} from {requester}: {request}"),
    "area_marked": ("yellow", "Area {id} ({extent}) is closed to {forbid}: {why}."),
    "drafted": ("cyan", "Committed the candidate {skill} on skill/{skill}."),
    "pull_request": ("cyan", "The pull request for {skill} is at {url}"),
    "promoted": ("bold green", "The skill {skill} is now active."),
}


class Feed(logging.Handler):
    def __init__(self, bot: Bot, console: Console) -> None:
        super().__init__(logging.WARNING)
        self._bot = bot
        self._console = console

    def start(self) -> None:
        """Shows the journal and any warning from here on. Tracebacks go to `state/crofter.log` only."""
        log = RotatingFileHandler(self._bot.home.state / "crofter.log", "a", 1_000_000, 2, "utf-8", delay=True)
        log.setFormatter(_Hiding(self._bot))
        logging.basicConfig(handlers=[self, log], force=True)
        logging.raiseExceptions = False
        self._bot.journal.listeners.add(self._follow)

    def tell(self, sentence: str, style: str = "") -> None:
        self._print(plain(self._bot.secrets.hide(sentence), style))

    def emit(self, record: logging.LogRecord) -> None:
        self.tell(record.getMessage() + ("; state/crofter.log has the details." if record.exc_info else ""), "red")

    def _follow(self, event: Event) -> None:
        data, name = event.data, self._bot.gate.means.body.name
        whisper = " (whisper)" if data.get("private") else ""
        if event.kind == "heard":
            doubt = "" if data["verified"] else " (unverified)"
            self._speech(f"<{data['speaker']}>{doubt}{whisper}", data["text"], "bold")
        elif event.kind == "said":
            self._speech(f"<{name}>{whisper}", data["text"], "bold green")
        elif event.kind == "answered" and data["late"]:
            self._speech(f"{name}, to you:", data["text"], "bold green")
        elif event.kind in _LINES:
            style, line = _LINES[event.kind]
            self.tell(line.format(**data), style)

    def _speech(self, speaker: str, text: str, style: str) -> None:
        self._print(Text.assemble(plain(speaker, style), " ", plain(text)))

    def _print(self, line: Text) -> None:
        time = self._bot.gate.means.clock.now().strftime("%H:%M:%S ")
        self._console.print(Text.assemble((time, "dim"), line), soft_wrap=True)


class _Hiding(logging.Formatter):
    def __init__(self, bot: Bot) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = bot.secrets

    def format(self, record: logging.LogRecord) -> str:
        return self._secrets.hide(super().format(record))
