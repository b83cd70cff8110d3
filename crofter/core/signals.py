"""How the process ends: in order on Ctrl-C or SIGTERM, and by force when its loop is stuck."""

import asyncio
import faulthandler
import gc
import os
import signal
import sys
import threading

LAST_SECONDS = 1
SHUTDOWN_SECONDS = 4.5
STUCK_SECONDS = 300


async def until_signalled() -> None:
    loop, signalled = asyncio.get_running_loop(), asyncio.Event()

    def on_signal(*_: object) -> None:
        # This runs even when the loop is stuck, and then ends the process.
        faulthandler.dump_traceback_later(SHUTDOWN_SECONDS, exit=True)
        if not loop.is_closed():
            loop.call_soon_threadsafe(signalled.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        if sys.platform != "win32":
            # So that the loop wakes whichever thread gets the signal. On Windows it always does.
            loop.add_signal_handler(number, signalled.set)
        signal.signal(number, on_signal)
    await signalled.wait()
    faulthandler.cancel_dump_traceback_later()


async def exit_when_stuck(seconds: float = STUCK_SECONDS) -> None:
    """Until it is cancelled. A stuck loop prints where it stands and exits, so that a service restarts it."""
    try:
        while True:
            faulthandler.dump_traceback_later(seconds, exit=True)
            await asyncio.sleep(seconds / 10)
    finally:
        faulthandler.cancel_dump_traceback_later()


def exit_soon() -> None:
    """For when everything is closed and saved. Python would still wait for each thread, such as one in a slow push."""
    # Else its last collections would walk every object of the model's libraries.
    gc.freeze()
    timer = threading.Timer(LAST_SECONDS, os._exit, [0])
    timer.daemon = True
    timer.start()
