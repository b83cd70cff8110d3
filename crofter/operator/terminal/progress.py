"""A line of progress for a command that takes a while."""

import contextlib
import threading
import time
from collections.abc import Callable
from typing import Any

from rich.console import Console
from rich.text import Text

from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.values import Json
from crofter.operator.http.client import call_running_bot
from crofter.operator.terminal import panel

SECONDS_BETWEEN_GLANCES = 0.5


def with_progress(perform: Callable[[str, Json], Any], console: Console) -> Callable[[str, Json], Any]:
    """Nothing is shown for a quick answer, and the line is gone before the answer is printed."""

    def perform_shown(verb: str, params: Json) -> Any:
        answered = threading.Event()
        showing = threading.Thread(target=_show, args=(console, answered), daemon=True)
        showing.start()
        try:
            return perform(verb, params)
        finally:
            answered.set()
            showing.join(2)

    return perform_shown


def _show(console: Console, answered: threading.Event) -> None:
    began = time.monotonic()
    if answered.wait(SECONDS_BETWEEN_GLANCES):
        return
    with console.status("", spinner_style="cyan") as line:
        while not answered.is_set():
            parts = [Text(f"working, {time.monotonic() - began:.0f} s", "dim")]
            with contextlib.suppress(CrofterError):
                work = call_running_bot(Home.find(), "glance", {})["work"]
                own = [job for job in work if job["for"] == "operator"]
                parts = panel.progress(own[0], console.width) if own else parts
            line.update(Text("   ", no_wrap=True, overflow="ellipsis").join(parts))
            answered.wait(SECONDS_BETWEEN_GLANCES)
