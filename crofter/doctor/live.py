"""Has the running bot test itself. When none is running, runs one for as long as that takes."""

import asyncio
import contextlib
import sys
from collections.abc import AsyncIterator
from typing import Any

from crofter import app
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.settings import load_settings
from crofter.core.tasks import first_of
from crofter.core.values import Json
from crofter.doctor.finding import Finding
from crofter.operator.http.client import NotRunning, call_running_bot

# Long enough to install the practice world, or to type in a Microsoft device code.
JOIN_WALL_SECONDS = 300
POLL_WALL_SECONDS = 0.2
_NOT_COMING = ("waiting", "stopped", "away")


async def check_live(home: Home) -> AsyncIterator[Finding]:
    try:
        if await _status(home):
            findings = await _join_and_test(home)
        else:
            # The bot's commentary may hold a device code, so it is shown; standard output is kept for --json.
            with contextlib.redirect_stdout(sys.stderr):
                findings = await first_of(_run_bot(home), _join_and_test(home))
    except CrofterError as error:
        findings = [Finding.of("join", error, "run `crofter` and read what it prints")]
    for finding in findings:
        yield finding


async def _run_bot(home: Home) -> list[Finding]:
    await app.run(home, load_settings(home.env_file)[0], [], headless=True)
    raise CrofterError("The self-test was interrupted; `crofter diary` tells how far it got.")


async def _join_and_test(home: Home) -> list[Finding]:
    status: Json = {}
    with contextlib.suppress(TimeoutError):
        async with Clock.wall_timeout(JOIN_WALL_SECONDS):
            while True:
                status = await _status(home)
                if status.get("connected") or (status.get("problem") and status["connection"] in _NOT_COMING):
                    break
                await asyncio.sleep(POLL_WALL_SECONDS)
    if not status.get("connected"):
        raise CrofterError(status.get("problem") or f"The bot did not join within {JOIN_WALL_SECONDS} s.")
    steps = [Finding(**each) for each in await _ask(home, "self_test")]
    return [Finding("join", "ok", f"In the world as {status['name']}"), *steps]


async def _status(home: Home) -> Json:
    """Empty when no bot is running."""
    with contextlib.suppress(NotRunning):
        return dict(await _ask(home, "status"))
    return {}


async def _ask(home: Home, verb: str) -> Any:
    return await asyncio.to_thread(call_running_bot, home, verb, {})
