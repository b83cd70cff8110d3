"""The real `pi` program, driven through its RPC mode."""

import asyncio
import json
import os

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from crofter.core.node import node_binary, packages_folder
from tests.support.scene import eventually


class Pi:
    def __init__(self, home, model, folder, *flags):
        self._flags = flags
        self.events = []
        self.says_yes = False
        self._home, self._model, self._folder = home, model, folder

    async def __aenter__(self):
        program = packages_folder(".ci/pi") / "@earendil-works/pi-coding-agent/dist/bundle/cli.js"
        if not program.exists():
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Pi is not installed; .ci/run does that")
        provider = {"baseUrl": self._model.url, "api": "openai-completions", "apiKey": "none"}
        models = {"providers": {"scripted": {**provider, "models": [{"id": "scripted", "input": ["text", "image"]}]}}}
        self._folder.mkdir(exist_ok=True)
        (self._folder / "models.json").write_text(json.dumps(models))
        self._process = await asyncio.create_subprocess_exec(
            *(node_binary(), program, "--mode", "rpc", "--no-session", "--approve"),
            *("--provider", "scripted", "--model", "scripted", *self._flags),
            cwd=self._home.root,
            env={**self._home.environment, "PI_OFFLINE": "1", "PI_CODING_AGENT_DIR": str(self._folder)},
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=2**24,
        )
        self._reading = asyncio.create_task(self._read())
        return self

    async def __aexit__(self, *_):
        self._process.kill()
        await self._process.wait()
        await self._reading
        assert not [each for each in self.events if each["type"] == "extension_error"]

    def send(self, **command):
        self._process.stdin.write(json.dumps(command).encode() + b"\n")

    async def shows(self, text):
        """A notice, a dialog or the status line."""

        def shown():
            requests = [each for each in self.events if each["type"] == "extension_ui_request"]
            return [each.get("message") or each.get("statusText") or "" for each in requests]

        lines = await eventually(shown, lambda lines: any(text in line for line in lines), what=text)
        return next(line for line in lines if text in line)

    async def calls(self, tool, /, **arguments):
        """Has Pi's model call a tool, and returns the result as the model gets it."""
        self._model.next_call = (tool, arguments)
        earlier = len(self.events)
        self.send(type="prompt", message=f"Use {tool}")
        await eventually(lambda: any(each["type"] == "agent_settled" for each in self.events[earlier:]))
        return next(
            each["content"] for each in reversed(self._model.requests[-1]["messages"]) if each["role"] == "tool"
        )

    async def _read(self):
        async for line in self._process.stdout:
            self.events.append(event := json.loads(line))
            if event.get("method") == "confirm":
                self.send(type="extension_ui_response", id=event["id"], confirmed=self.says_yes)


class StreamingModel:
    """Pi's model, which makes the one call that it is given. Unlike the bot, Pi asks for a stream."""

    def __init__(self):
        self.requests, self.next_call = [], None

    async def __aenter__(self):
        app = web.Application(client_max_size=2**24)
        app.router.add_post("/chat/completions", self._complete)
        self._server = TestServer(app)
        await self._server.start_server()
        self.url = str(self._server.make_url(""))
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    async def _complete(self, request):
        self.requests.append(await request.json())
        delta, reason = {"content": "Done."}, "stop"
        if self.next_call:
            function = {"name": self.next_call[0], "arguments": json.dumps(self.next_call[1])}
            call = {"index": 0, "id": f"call{len(self.requests)}", "type": "function", "function": function}
            delta, reason, self.next_call = {"tool_calls": [call]}, "tool_calls", None
        chunk = {"id": "scripted", "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}
        return web.Response(text=f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", content_type="text/event-stream")
