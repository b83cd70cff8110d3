"""What this ability's actions need when the manual's commands are run."""

from tests.documented.preparations import before


@before("do forget_place", "do places")
async def _know_a_place(stage, _):
    await stage.do("name_place", name="well")
    return {"name": "well"}
