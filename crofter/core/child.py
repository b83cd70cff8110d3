"""A child process that speaks JSON lines on its standard streams.

A request is `{"id", "op", ...}`; its reply is `{"id", "result"}` or `{"id", "error"}`. Any other line is an event,
`{"event", ...}`. The child must exit at the end of its standard input, so that it never outlives us.
"""

import asyncio
import contextlib
import itertools
import json
import logging
import os
import signal
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.text import well_formed

_LONGEST_LINE = 64 * 1024 * 1024


class ChildGone(CrofterError):
    """The child exited before it replied."""


class ChildRefused(CrofterError):
    """The child replied with an error."""


class Child:
    """After its last event, `on_event` gets `{"event": "exited", "status", "output"}`, once."""

    def __init__(
        self, name: str, process: asyncio.subprocess.Process, on_event: Callable[[dict[str, Any]], None]
    ) -> None:
        self.name = name
        self.pid = process.pid
        self._process = process
        self._on_event = on_event
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Any]] = {}
        self._last_output: deque[str] = deque(maxlen=30)
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def start(
        cls,
        name: str,
        command: Sequence[str | Path],
        environment: Mapping[str, str],
        on_event: Callable[[dict[str, Any]], None],
    ) -> "Child":
        pipe = asyncio.subprocess.PIPE
        # Its own process group: Ctrl-C reaches only us, and one signal ends the child with its children.
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=environment,
            limit=_LONGEST_LINE,
            start_new_session=True,
            # What it writes, such as a world or an account's tokens, is the owner's alone.
            umask=0o077,
        )
        return cls(name, process, on_event)

    def send(self, op: str, /, **fields: Any) -> None:
        """Write one line and expect no reply."""
        stdin = self._process.stdin
        if stdin and not stdin.is_closing():
            stdin.write(json.dumps({**fields, "op": op}, allow_nan=False).encode() + b"\n")

    async def request(self, op: str, /, **fields: Any) -> Any:
        if self._reading.done():
            raise ChildGone(f"The {self.name} is not running.")
        request_id = next(self._ids)
        self._replies[request_id] = asyncio.get_running_loop().create_future()
        try:
            self.send(op, **fields, id=request_id)
            return await self._replies[request_id]
        finally:
            del self._replies[request_id]

    async def stop(self, grace: float = 2.0) -> None:
        """Ask it to exit, and kill it after `grace` wall seconds."""
        if self._process.stdin:
            self._process.stdin.close()
        try:
            with contextlib.suppress(TimeoutError):
                async with Clock.wall_timeout(grace):
                    await asyncio.shield(self._reading)
        finally:
            if not self._reading.done():
                self._kill_group()
            # Even when cancelled: the loop may close next, and would leave the child's pipes open.
            await asyncio.shield(self._reading)

    def _kill_group(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if hasattr(os, "killpg"):
                os.killpg(self.pid, signal.SIGKILL)
            else:
                self._process.kill()

    async def _read(self) -> None:
        assert self._process.stdout and self._process.stderr
        keeping_errors = asyncio.create_task(self._keep_output(self._process.stderr))
        async for line in self._process.stdout:
            self._dispatch(line)
        self._kill_group()
        await keeping_errors
        status = await self._process.wait()
        for reply in self._replies.values():
            if not reply.done():
                reply.set_exception(ChildGone(f"The {self.name} stopped before it answered."))
        self._on_event({"event": "exited", "status": status, "output": "\n".join(self._last_output)})

    async def _keep_output(self, stream: asyncio.StreamReader) -> None:
        async for line in stream:
            self._last_output.append(line.decode(errors="replace").rstrip()[:500])

    def _dispatch(self, line: bytes) -> None:
        try:
            message = well_formed(json.loads(line)) if b"\\ud" in line else json.loads(line)
        except (ValueError, RecursionError):
            message = None
        if not isinstance(message, dict):
            # Libraries print to standard output now and then.
            self._last_output.append(line.decode(errors="replace").rstrip()[:500])
        elif "event" in message:
            try:
                self._on_event(message)
            except Exception:
                # The reader must outlive one bad event, or no reply and no exit would ever be heard again.
                logging.getLogger(__name__).exception("An event from the %s was not understood", self.name)
        elif (reply := self._replies.get(message.get("id", 0))) and not reply.done():
            if "error" in message:
                reply.set_exception(ChildRefused(message["error"]))
            else:
                reply.set_result(message.get("result"))
