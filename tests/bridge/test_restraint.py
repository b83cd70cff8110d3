"""Beneath every action and reflex, some packets cannot leave the bridge."""

import asyncio
import json
from pathlib import Path

from crofter.core.node import node_binary, node_environment
from tests.support.home import NAME


async def test_code_that_tries_to_harm_reaches_only_a_monster_and_only_when_no_one_would_be_swept(world):
    await world.set_block((-1, 64, -1), "chest")
    await world.add_player("Alex", at=(2, 64, 1))
    await world.spawn_entity("cow", (-2, 64, 1), still=True)
    await world.spawn_entity("creeper", (2, 64, 0), still=True)
    body = await asyncio.create_subprocess_exec(
        node_binary(),
        Path(__file__).with_name("restraint.js"),
        str(world.port),
        env=node_environment("bridge", world.options.speed),
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        await world.sees_join(NAME)
        for item in ("dirt", "lava_bucket", "iron_sword", "iron_axe"):
            await world.give(NAME, item)
        out, _ = await asyncio.wait_for(body.communicate(), 120)
    finally:
        if body.returncode is None:
            body.kill()

    assert json.loads(out) == dict.fromkeys(["dig", "open", "place", "pour", "handle"], "not_permitted")
    assert [hurt.victim for hurt in await world.hurts()] == ["creeper"]
    assert not await world.changes(by=NAME)
    assert not world.openings
