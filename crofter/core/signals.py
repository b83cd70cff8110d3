"""Ctrl-C and SIGTERM as something to wait for, so that shutting down is ordinary code."""

import asyncio
import contextlib
import os
import signal
import threading

LAST_SECONDS = 1


async def until_signalled() -> None:
    signalled = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, signalled.set)
    await signalled.wait()


def exit_soon() -> None:
    """For when everything is closed and saved. Python would still wait for each thread, such as one in a slow push."""
    timer = threading.Timer(LAST_SECONDS, os._exit, [0])
    timer.daemon = True
    timer.start()
