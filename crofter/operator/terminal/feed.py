"""Prints the commentary of the bot in this process, and adds the program's own warnings to it."""

import contextlib
import logging
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from rich.console import Console

from crofter.core.values import Json
from crofter.operator.bot import Bot
from crofter.operator.commentary import Tone
from crofter.operator.terminal.panel import print_line
from crofter.store import modes


class Feed(logging.Handler):
    def __init__(self, bot: Bot, console: Console) -> None:
        super().__init__(logging.WARNING)
        self._bot = bot
        self._console = console

    def start(self) -> None:
        """Tracebacks go to `state/crofter.log` only."""
        log = _Log(self._bot.home.state / "crofter.log", "a", 1_000_000, 2, "utf-8", delay=True)
        log.setFormatter(_Hiding(self._bot))
        logging.basicConfig(handlers=[self, log], force=True)
        logging.raiseExceptions = False
        for line in self._bot.commentary.after(0):
            print_line(self._console, line)
        self._bot.commentary.listeners.add(lambda event: self._print(event.data))

    def _print(self, line: Json) -> None:
        # The output may be a file on a full disk, and a warning about that would be printed in turn.
        with contextlib.suppress(OSError):
            print_line(self._console, line)

    def tell(self, sentence: str, tone: Tone = "") -> None:
        self._bot.commentary.tell(sentence, tone)

    def emit(self, record: logging.LogRecord) -> None:
        self.tell(record.getMessage() + ("; state/crofter.log has the details." if record.exc_info else ""), "bad")


class _Log(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).touch(modes.FILE)
        return super()._open()


class _Hiding(logging.Formatter):
    def __init__(self, bot: Bot) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = bot.secrets

    def format(self, record: logging.LogRecord) -> str:
        return self._secrets.hide(super().format(record))
