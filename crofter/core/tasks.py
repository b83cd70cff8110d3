"""Background tasks whose crashes are logged, and the ways to run blocking work in a thread."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

_LOADING = threading.Lock()
_HEAVY = ThreadPoolExecutor(max_workers=1)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    async def cancel_all(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logging.getLogger(__name__).error("A background task failed", exc_info=error)


async def first_of(*work: Awaitable[T]) -> T:
    """The result, or the error, of whichever ends first. The others are cancelled and have settled by then."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    return ended.pop().result()


async def load_in_thread(load: Callable[..., T], *arguments: Any) -> T:
    """Loads a slow library in a thread, and one at a time: two would meet httpx half imported."""

    def alone() -> T:
        with _LOADING:
            return load(*arguments)

    return await asyncio.to_thread(alone)


async def in_heavy_thread(work: Callable[..., T], /, *arguments: Any, **named: Any) -> T:
    """For what takes much memory. A thread cannot be cancelled, so with several, stopped jobs would pile up in them."""
    return await asyncio.wrap_future(_HEAVY.submit(work, *arguments, **named))


async def in_own_thread(work: Callable[..., T], *arguments: Any) -> T:
    """For a long wait. Unlike `asyncio.to_thread`, it holds up neither the few pooled threads nor the exit."""
    result: Future[T] = Future()

    def run() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work(*arguments))
            except Exception as error:
                result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(result)
