"""Starts, talks to and stops child processes, on POSIX and on Windows.

- `Child` is one that stays, and speaks JSON lines on its standard streams. `answer_one_request` is its other end.
- `run` runs a program to its end, and can be cancelled.
- `output_of` and `stream_output` block, for quick programs that are run from a thread.

A request is `{"id", "op", ...}`; its reply is `{"id", "result"}` or `{"id", "error"}`. Any other line is an event,
`{"event", ...}`. A `Child` must exit at the end of its standard input, so that it never outlives us.
"""

import asyncio
import contextlib
import itertools
import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.tasks import first_of, in_own_thread
from crofter.core.text import well_formed

Command = Sequence[str | Path]
Environment = Mapping[str, str]

_LONGEST_LINE = 64 * 1024 * 1024

# A child gets a process group of its own, so that Ctrl-C reaches only us and we choose when it stops.
if sys.platform == "win32":
    import psutil

    _OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    # Neither Python nor Node can open a socket without it.
    _REQUIRED_VARIABLES: dict[str, str] = {"SYSTEMROOT": os.environ["SYSTEMROOT"]}

    def _kill_with_children(process: Process) -> None:
        # Once it has exited, its id may be another program's.
        if process.returncode is None:
            with contextlib.suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                for each in (parent, *parent.children(recursive=True)):
                    with contextlib.suppress(psutil.Error):
                        each.kill()

else:
    _OWN_GROUP: dict[str, Any] = {"start_new_session": True}
    _REQUIRED_VARIABLES: dict[str, str] = {}

    def _kill_with_children(process: Process) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


async def _start(command: Command, environment: Environment, *, stdin: int, private: bool) -> Process:
    return await asyncio.create_subprocess_exec(
        *command,
        stdin=stdin,
        stdout=PIPE,
        stderr=PIPE,
        env={**_REQUIRED_VARIABLES, **environment},
        limit=_LONGEST_LINE,
        # Windows ignores this; there files inherit the rights of their folder.
        umask=0o077 if private else -1,
        **_OWN_GROUP,
    )


class ChildGone(CrofterError):
    """The child exited before it replied."""


class ChildRefused(CrofterError):
    """The child replied with an error."""


class Child:
    """After its last event, `on_event` gets `{"event": "exited", "status", "output"}`, once."""

    def __init__(self, name: str, process: Process, on_event: Callable[[dict[str, Any]], None]) -> None:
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
        cls, name: str, command: Command, environment: Environment, on_event: Callable[[dict[str, Any]], None]
    ) -> "Child":
        """Only the owner may read the files that it writes, such as a world or an account's tokens."""
        return cls(name, await _start(command, environment, stdin=PIPE, private=True), on_event)

    def send(self, op: str, /, **fields: Any) -> None:
        """Writes one line and expects no reply."""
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
        """Asks it to exit, and kills it and its children after `grace` wall seconds."""
        if self._process.stdin:
            self._process.stdin.close()
        try:
            with contextlib.suppress(TimeoutError):
                async with Clock.wall_timeout(grace):
                    await asyncio.shield(self._reading)
        finally:
            if not self._reading.done():
                _kill_with_children(self._process)
            # Even when cancelled: the loop may close next, and would leave the child's pipes open.
            await asyncio.shield(self._reading)

    async def _read(self) -> None:
        assert self._process.stdout and self._process.stderr
        reading_errors = asyncio.create_task(self._read_errors(self._process.stderr))
        async for line in self._process.stdout:
            self._dispatch(line)
        _kill_with_children(self._process)
        await reading_errors
        status = await self._process.wait()
        for reply in self._replies.values():
            if not reply.done():
                reply.set_exception(ChildGone(f"The {self.name} stopped before it answered."))
        self._on_event({"event": "exited", "status": status, "output": "\n".join(self._last_output)})

    async def _read_errors(self, stream: asyncio.StreamReader) -> None:
        async for line in stream:
            self._keep_output(line)

    def _keep_output(self, line: bytes) -> None:
        self._last_output.append(line.decode(errors="replace").rstrip()[:500])

    def _dispatch(self, line: bytes) -> None:
        try:
            message = well_formed(json.loads(line)) if b"\\ud" in line else json.loads(line)
        except (ValueError, RecursionError):
            message = None
        if not isinstance(message, dict):
            # Libraries print to standard output now and then.
            self._keep_output(line)
        elif "event" in message:
            try:
                self._on_event(message)
            except Exception:
                # The reader must outlive one bad event, or no reply and no exit would ever be read again.
                logging.getLogger(__name__).exception("An event from the %s was not understood", self.name)
        elif (reply := self._replies.get(message.get("id", 0))) and not reply.done():
            if "error" in message:
                reply.set_exception(ChildRefused(message["error"]))
            else:
                reply.set_result(message.get("result"))


async def answer_one_request(answer: Callable[[dict[str, Any]], Awaitable[Any]]) -> None:
    """The whole life of a `Child` that is written in Python. The end of its input cancels the answer."""
    requests = _take_standard_input()
    with os.fdopen(requests, "rb", closefd=False) as lines:
        if not (line := lines.readline()):
            return
    request = json.loads(line)

    async def reply() -> None:
        try:
            message = {"result": await answer(request)}
        except CrofterError as error:
            message = {"error": str(error)}
        print(json.dumps({"id": request["id"], **message}), flush=True)

    def wait_for_the_end() -> None:
        while os.read(requests, 4096):
            pass

    await first_of(reply(), in_own_thread(wait_for_the_end))


def _take_standard_input() -> int:
    """A copy for a thread to read, as asyncio cannot on Windows. There a library that loads would wait for that read,
    so the original is emptied."""
    copy = os.dup(0)
    with Path(os.devnull).open("rb") as empty:
        os.dup2(empty.fileno(), 0)
    return copy


async def run(command: Command, environment: Environment, *, private: bool) -> subprocess.CompletedProcess[str]:
    """When this is cancelled, the program and its children are killed. Only the owner may read `private` files."""
    process = await _start(command, environment, stdin=DEVNULL, private=private)
    try:
        output, errors = (stream.decode(errors="replace") for stream in await process.communicate())
    finally:
        if process.returncode is None:
            _kill_with_children(process)
        status = await process.wait()
    return subprocess.CompletedProcess(command, status, output, errors)


def output_of(command: Command, environment: Environment = os.environ, *, seconds: float | None = None) -> str | None:
    """What the program printed, or None when it failed, took too long or could not be started."""
    variables = {**_REQUIRED_VARIABLES, **environment}
    try:
        done = subprocess.run(command, env=variables, stdin=DEVNULL, capture_output=True, timeout=seconds, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace").strip()


@contextlib.contextmanager
def stream_output(command: Command, given: bytes) -> Iterator[IO[bytes]]:
    """For output that may be too large to hold. Raises `CalledProcessError` at the end if the program failed."""
    # With a pipe for its input, each side could wait for the other to read.
    with tempfile.TemporaryFile() as file:
        file.write(given)
        file.seek(0)
        with subprocess.Popen(command, stdin=file, stdout=PIPE, stderr=DEVNULL) as process:
            assert process.stdout
            yield process.stdout
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
