"""Surfaces that run beside the bot. They outlive a move to another server, and none can take the bot down."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping

from crofter.core.errors import CrofterError
from crofter.core.tasks import Tasks
from crofter.operator.service import Operator

Surface = Callable[[Operator], Awaitable[None]]
"""Runs until it is cancelled. It returns at once when it is not set up, and raises `CrofterError` to give up."""


@contextlib.asynccontextmanager
async def open_surfaces(operator: Operator, doors: Mapping[str, Surface]) -> AsyncIterator[None]:
    tasks = Tasks()
    for name, door in doors.items():
        tasks.start(keep_open(name, door, operator))
    # Each gets as far as its first wait, so that it hears the journal from the first record.
    await asyncio.sleep(0)
    try:
        yield
    finally:
        await tasks.cancel_all()


async def keep_open(name: str, door: Surface, operator: Operator) -> None:
    """Runs a door. When it fails, the others say so."""
    try:
        await door(operator)
    except CrofterError as error:
        tell_failure(operator, name, str(error))
    except Exception as error:
        logging.getLogger(__name__).exception("%s failed", name)
        tell_failure(operator, name, f"{name} hit a bug ({type(error).__name__}) and is off until the next start.")


def tell_failure(operator: Operator, name: str, sentence: str) -> None:
    operator.bot.journal.note("tell_operator", topic=name.lower(), text=sentence)
