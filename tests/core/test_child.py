"""A child that speaks JSON lines."""

import asyncio
import contextlib
import os
import sys

import pytest

from crofter.core.child import Child, ChildRefused, run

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


ANSWERING = """
import asyncio
from crofter.core.child import answer_one_request
from crofter.core.errors import CrofterError
async def answer(request):
    if request["op"] == "refuse":
        raise CrofterError("not today")
    if request["op"] == "wait":
        print('{"event": "waiting"}', flush=True)
        await asyncio.Event().wait()
    return request["word"]
asyncio.run(answer_one_request(answer))
"""


async def answering(events):
    return await Child.start("answerer", [sys.executable, "-c", ANSWERING], os.environ, events.put_nowait)


async def test_a_python_child_answers_and_exits():
    child = await answering(events := asyncio.Queue())
    assert await child.request("echo", word="ёж") == "ёж"
    assert await events.get() == {"event": "exited", "status": 0, "output": ""}


async def test_a_python_child_passes_on_its_error():
    child = await answering(asyncio.Queue())
    with pytest.raises(ChildRefused, match="not today"):
        await child.request("refuse")
    await child.stop()


async def test_the_end_of_its_input_stops_a_python_child_in_mid_answer():
    child = await answering(events := asyncio.Queue())
    child.send("wait", id=1)
    assert await events.get() == {"event": "waiting"}
    await child.stop(grace=60)
    assert await events.get() == {"event": "exited", "status": 0, "output": ""}


async def test_a_run_gives_the_status_and_both_streams():
    script = "import sys; print(end='out'); print(end='err', file=sys.stderr); sys.exit(3)"
    done = await run([sys.executable, "-c", script], {}, private=False)
    assert (done.returncode, done.stdout, done.stderr) == (3, "out", "err")


async def test_a_run_that_is_cancelled_kills_the_children_of_the_program():
    connections = asyncio.Queue()
    async with await asyncio.start_server(lambda *ends: connections.put_nowait(ends), "127.0.0.1") as server:
        inner = f"import socket; socket.create_connection({server.sockets[0].getsockname()}).recv(1)"
        outer = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {inner!r}])"
        running = asyncio.create_task(run([sys.executable, "-c", outer], {}, private=False))
        reader, writer = await connections.get()
        running.cancel()
        with pytest.raises(asyncio.CancelledError):
            await running
        # Windows resets the connection of a killed process.
        with contextlib.closing(writer), contextlib.suppress(ConnectionResetError):
            assert await reader.read() == b""
