"""Ctrl-C and SIGTERM as something to wait for, so that shutting down is ordinary code."""

import asyncio
import contextlib
import signal


async def until_signalled() -> None:
    signalled = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, signalled.set)
    await signalled.wait()
