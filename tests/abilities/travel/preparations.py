"""What this ability's actions need when the manual's commands are run."""

from tests.documented.preparations import before


@before("do goto", "do home", "do spawn")
async def _know_places(stage, words):
    await stage.stand_by(words)
    for name in ("mill", "home"):
        await stage.do("name_place", stage.at, name=name)
    return {"+": ["place=mill"] * (words == ("do", "goto"))}
