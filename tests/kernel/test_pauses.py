import asyncio

import pytest

from crofter.core.clock import Clock
from crofter.kernel.pauses import Pauses


async def test_a_deadline_stands_still_until_every_pause_is_over():
    pauses = Pauses()

    async def endless_work():
        async with pauses.deadline(Clock(), 0.05):
            pauses.hold("reflex")
            pauses.hold("operator")
            await asyncio.Event().wait()

    work = asyncio.create_task(endless_work())
    await asyncio.sleep(0.15)
    pauses.release("reflex")
    await asyncio.sleep(0.15)
    assert not work.done()

    pauses.release("operator")
    await asyncio.wait([work], timeout=30)
    with pytest.raises(TimeoutError):
        work.result()
