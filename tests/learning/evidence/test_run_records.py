"""What the record of a run tells: its time, its effects, its steps and its pictures."""

import io
import json

import pytest
from PIL import Image, ImageChops

from tests.support import drafts
from tests.support.home import NAME
from tests.support.scene import eventually

POST_CODE = """import bot


async def run() -> None:
    for y in (64, 65, 66):
        await bot.place("oak_planks", 2, y, 3)
"""
POST_CONTRACT = "goal: [placed: {block: oak_planks, count: 3}]\neffects: [move, place]\n"


def runs(bot):
    return bot.records("runs.jsonl")


async def pictures(bot, run):
    paths = [bot.root / "state/_skills/pictures" / name for name in run["pictures"]]
    await eventually(lambda: all(path.exists() for path in paths))
    return [Image.open(io.BytesIO(path.read_bytes())) for path in paths]


def differing_pixels(before, after):
    """Below the title."""
    difference = ImageChops.difference(before, after).crop((0, 40, *before.size)).convert("L")
    return sum(difference.histogram()[1:])


@pytest.mark.world(speed=8)
async def test_a_run_and_a_rehearsal_tell_what_they_did(world, bot):
    await world.fill((4, 63, -4), (8, 63, 4), "sand")
    bot.commit_skill("sand", drafts.SAND_CODE, drafts.SAND_CONTRACT)
    rehearsed = await bot.verb("rehearse_skill", name="sand", args={"count": 3})
    tried = await bot.verb("try_skill", name="sand", args={"count": 3})
    assert (await world.inventory(NAME))["sand"] == len(await world.changes(by=NAME)) == 3

    take, live = runs(bot)
    assert (len(take["job"]), live["job"]) == (8, tried["job"])
    for run in (take, live):
        assert (run["changed"], run["materials"], run["steps"]) == ("broke 3 sand", "gained 3 sand", [])
        assert 1 <= run["seconds"] <= 120
        assert differing_pixels(*await pictures(bot, run)) > 1000
    # How every PNG begins, in base64.
    assert "iVBOR" not in json.dumps([rehearsed, tried, bot.journal(), runs(bot)])

    for _ in range(2):
        assert (await bot.verb("try_skill", name="sand"))["status"] == "verified"
    assert [len(run["pictures"]) for run in runs(bot)] == [2, 2, 2, 0]


@pytest.mark.world(speed=8)
async def test_a_whispered_failure_is_private_and_goes_when_the_player_is_forgotten(world, bot, alex):
    await world.give(NAME, "oak_planks", 2)
    await bot.carries("oak_planks")
    bot.commit_skill("post", POST_CODE, POST_CONTRACT)
    await alex.whisper(NAME, "!post")
    run = (await eventually(lambda: runs(bot)))[0]
    told = [run[key] for key in ("audience", "changed", "materials")]
    assert told == ["player:Alex", "placed 2 oak_planks", "used up 2 oak_planks"]
    assert (len(run["steps"]), "I have no oak_planks" in run["steps"][-1]) == (3, True)
    assert differing_pixels(*await pictures(bot, run)) > 1000

    # What anyone may see of a public run must not show the private build.
    await alex.hears("didn't work", sender=NAME)
    await alex.say("!goto x=2 y=64 z=1")
    await eventually(lambda: [each for each in bot.journal("outcome") if each["action"] == "goto"])
    await bot.verb("try_skill", name="post")
    assert [each["pictures"] for each in runs(bot) if each["audience"] == "everyone"] == [[]]

    assert (await bot.cli("memory", "forget", "Alex")).status == 0
    assert list((bot.root / "state/_skills/pictures").iterdir()) == []
    assert runs(bot)[0].keys().isdisjoint({"changed", "materials", "steps", "pictures"})
