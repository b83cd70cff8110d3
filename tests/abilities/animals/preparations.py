"""What this ability's actions need when the manual's commands are run."""

from tests.documented.preparations import before


@before("do hunt", "do lure", "do animals")
async def _see_cows(stage, _):
    await stage.stand_by((str(stage.at[0]), "120"))
    for step in range(4):
        await stage.world.spawn_entity("cow", (stage.at[0] + step, 64, stage.at[2] + 4))
