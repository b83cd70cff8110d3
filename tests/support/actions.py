"""Setting the bot to work, and reading how that ended."""

from tests.support.home import NAME
from tests.support.scene import eventually


def at(x, y, z):
    return {"x": x, "y": y, "z": z}


def ended(outcome):
    return outcome["status"], outcome["reason"]


async def supply(world, bot, **items):
    """Leaves the bot with these items and no others."""
    await world.clear_inventory(NAME)
    for item, count in items.items():
        await world.give(NAME, item, count)
    await eventually(lambda: bot.verb("status"), lambda status: status["inventory"] == items)


async def at_rest(bot):
    await eventually(lambda: bot.verb("status"), lambda status: not status["reflex"], what="the reflex to end")
