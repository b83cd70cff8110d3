"""A server on loopback that stands in for a proxy or a tracing service."""

import asyncio
import contextlib
from types import SimpleNamespace


@contextlib.asynccontextmanager
async def listening():
    """Keeps whatever it is sent, passes nothing on, and refuses it."""
    heard = bytearray()

    async def refuse(reader, writer):
        with contextlib.suppress(TimeoutError, ConnectionError):
            while chunk := await asyncio.wait_for(reader.read(2**20), 0.3):
                heard.extend(chunk)
        writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as server:
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", heard=heard)
