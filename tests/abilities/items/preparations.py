"""What this ability's actions need when the manual's commands are run."""

from tests.documented.preparations import before
from tests.documented.stage import PLAYER


@before("do pick_up")
async def _see_litter(stage, _):
    await stage.stand_by()
    await stage.world.teleport(PLAYER, (stage.at[0] + 20, 64, stage.at[2]))
    await stage.do("discard", item="dirt", count=1)
