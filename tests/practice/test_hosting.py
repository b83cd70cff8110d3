"""The practice world of a bot that has no server."""

import asyncio
import socket

from crofter.practice import hosting


async def test_two_homes_that_start_at_once_each_get_a_port(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        monkeypatch.setattr(hosting, "DEFAULT_PORT", probe.getsockname()[1])
    one, other = await asyncio.gather(*(hosting.host_practice_world(tmp_path / name, None, 1) for name in "ab"))
    async with one, other:
        assert one.port != other.port
