"""Building in the practice world, and what the server makes of it."""

from crofter.blueprints.shapes import bounds
from crofter.blueprints.states import State
from tests.support.home import NAME


async def differences(world, wanted):
    """By the server's account."""
    box = bounds(wanted)
    names, wrong = await world.find_blocks(box.low, box.high), {}
    for cell, state in wanted.items():
        found = State(names.get(cell, "air"))
        if state.properties:
            found = State.of(found.name, (await world.block_state(cell)).properties)
        if not state.is_met_by(found):
            wrong[cell] = f"{found} for {state}"
    return wrong


async def stock(world, bot, items):
    for item, count in items.items():
        await world.give(NAME, item, count)
    await bot.carries(item, count)


async def build(bot, shape, at, item="oak_planks", **more):
    return await bot.do("build", shape=shape, item=item, **dict(zip("xyz", at, strict=True)), **more)
