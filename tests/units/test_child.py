"""A child that speaks JSON lines."""

import sys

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
