"""A child that speaks JSON lines."""

import asyncio
import sys

import pytest

from crofter.core.child import Child

ECHO = """
import json, sys
for line in sys.stdin:
    print(json.dumps({"event": "odd"}))
    print(json.dumps({"id": json.loads(line)["id"], "result": "still here"}), flush=True)
"""


async def test_an_event_that_breaks_its_handler_deafens_nobody():
    heard = []

    def on_event(event):
        heard.append(event["event"])
        if event["event"] == "odd":
            raise ValueError("not understood")

    child = await Child.start("echo", [sys.executable, "-c", ECHO], {}, on_event)
    assert await child.request("ping") == "still here"
    await child.stop(grace=30)
    assert heard == ["odd", "exited"]


async def test_a_stop_that_is_cancelled_still_sees_the_child_out():
    heard = []
    deaf = [sys.executable, "-c", "import time; time.sleep(60)"]
    child = await Child.start("sleeper", deaf, {}, lambda event: heard.append(event["event"]))
    stopping = asyncio.create_task(child.stop(grace=60))
    await asyncio.sleep(0)
    stopping.cancel()
    with pytest.raises(asyncio.CancelledError):
        await stopping
    assert heard == ["exited"]
