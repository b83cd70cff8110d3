"""What this ability's actions need when the manual's commands are run."""

from tests.documented.preparations import before
from tests.support.scene import eventually


@before("do shut")
async def _have_a_door(stage, _):
    await stage.stand_by()
    await stage.do("place", stage.at, item="oak_door")


@before("do sleep")
async def _have_night(stage, _):
    await stage.stand_by()
    await stage.player.leave()
    await stage.world.set_time(14_000)
    await eventually(lambda: stage.do("condition"), lambda seen: not seen["evidence"]["condition"]["is_day"])
