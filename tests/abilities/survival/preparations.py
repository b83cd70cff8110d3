"""What this ability's actions need when the manual's commands are run."""

from tests.documented.preparations import before
from tests.support.home import NAME
from tests.support.scene import eventually


@before("do eat")
async def _be_peckish(stage, _):
    await stage.world.set_vitals(NAME, food=18)
    await eventually(lambda: stage.bot.verb("status"), lambda status: status["food"] < 20)
