"""The API closes cleanly, whatever is being asked of it just then."""

import asyncio
import json
import time

import aiohttp
from aiohttp import web

from crofter.assembly import assemble
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.operator.http import api
from crofter.operator.service import Operator


async def test_an_answer_that_is_ready_as_the_wait_for_it_ends_is_sent_and_a_later_one_is_not(home, caplog):
    asked = asyncio.Queue()

    async def slow(request):
        asked.put_nowait(request.path)
        await asyncio.sleep(float(request.match_info["seconds"]))
        return web.Response()

    async def get(path):
        async with http.get(f"http://127.0.0.1:{port}{path}") as response:
            return response.status

    operator = Operator(assemble(Home(home.root), Settings()), running=True)
    async with aiohttp.ClientSession() as http:
        async with api.serve_api(operator, [lambda app: app.router.add_get("/slow/{seconds}", slow)]):
            port = json.loads(Home(home.root).control_file.read_text())["port"]
            answers = asyncio.gather(get("/slow/0.15"), get("/slow/3600"), return_exceptions=True)
            await asked.get()
            await asked.get()
            # A stall makes the answer and the end of the wait fall due together.
            asyncio.get_running_loop().call_later(0.05, time.sleep, 0.4)
        ready, late = await answers
    assert not caplog.records
    assert ready == 200 and isinstance(late, aiohttp.ClientConnectionError)
