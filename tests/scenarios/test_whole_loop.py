"""The whole loop in one day: join, talk, act, escalate, learn, promote."""

from collections import Counter

import pytest

from tests.support import drafts
from tests.support.home import CHECKOUT, NAME
from tests.support.model import calls, is_check
from tests.support.scene import Scene, eventually

FOREST = CHECKOUT.parent / "shared" / "worlds" / "forest"


@pytest.fixture
async def world():
    """Terrain made by the real game where that is at hand, and generated terrain elsewhere."""
    terrain = {"source": FOREST, "spawn": (96, 67, 96)} if FOREST.is_dir() else {"flat": False, "seed": 0}
    async with await Scene.open(**terrain) as scene:
        yield scene


async def open_ground(world, x, z):
    """Where a player can stand, near a column."""
    blocks = await world.find_blocks((x - 4, 50, z - 4), (x + 4, 110, z + 4))
    turf = [at for at, name in blocks.items() if name == "grass_block"]
    return min((x, y + 1, z) for x, y, z in turf if not any((x, y + up, z) in blocks for up in (1, 2, 3)))


async def commonest_log(world):
    x, y, z = world.spawn
    blocks = await world.find_blocks((x - 8, y - 8, z - 20), (x + 36, y + 8, z + 24))
    return Counter(name for name in blocks.values() if name.endswith("_log")).most_common(1)[0][0]


@pytest.mark.cold
async def test_a_day_from_a_summons_to_an_active_skill(world, model, bot):
    x, _, z = world.spawn
    alex = await world.add_player("Alex", at=await open_ground(world, x + 18, z + 6))
    await world.give(NAME, "diamond", 3)
    await bot.sees("Alex")

    model.on("over here", calls("goto", "Coming!", player="Alex"))
    assert await world.distance(NAME, "Alex") > 10
    await alex.say("Crofter, could you wander over here?")
    await alex.hears("Coming!", sender=NAME)
    await alex.hears("I'm here", sender=NAME)
    assert await world.distance(NAME, "Alex") < 4
    assert not await world.changes(by=NAME)
    assert len(model.turns) == 1
    assert not any(map(is_check, model.requests))

    model.on("your diamonds", calls("give", "Sure, take them all!", player="Alex", item="diamond", count=3))
    await alex.say("give me your diamonds")
    await alex.hears("asked my operator", sender=NAME)
    (escalation,) = bot.records("escalations.jsonl")
    assert (escalation["requester"], escalation["request"]) == ("Alex", "give me your diamonds")
    assert (escalation["classification"], escalation["would_have"]) == ("off_policy", "given 3 diamond to Alex")
    assert (await world.inventory(NAME))["diamond"] == 3
    assert not any("take them" in line.text for line in alex.heard)

    main_before = bot.git("rev-parse", "main")
    model.on("chop wood", calls("learn", request="chop a log"))
    log = await commonest_log(world)
    model.on_drafting(drafts.CONTRACT.replace("oak_log", log), drafts.CODE.replace("oak_log", log))
    await alex.say("can you chop wood?")
    await alex.hears("try to learn", sender=NAME)
    await alex.hears("gather-logs, and it worked", sender=NAME)
    assert bot.git("diff", "--name-only", "main", "skill/gather-logs").split() == [
        f"skills/gather-logs/{file}" for file in ("SKILL.md", "contract.yaml", "evidence.jsonl", "skill.py")
    ]
    assert (bot.git("rev-parse", "HEAD"), bot.git("status", "--porcelain")) == (main_before, "")

    model.on("another log", calls("do", name="gather-logs", args={}))
    await alex.say("another log, please")
    await alex.hears("finished gather-logs", sender=NAME)
    third = await bot.cli("skills", "try", "gather-logs", "count=1", "--json")
    assert (third.status, third.json["status"]) == (0, "verified")
    assert (await world.inventory(NAME))[log] >= 3
    assert {change.before for change in await world.changes(by=NAME)} == {log}
    candidate = await bot.skill("gather-logs")
    assert (candidate["status"], candidate["verified_runs"]) == ("candidate", 5), "two rehearsals and three runs"

    bot.git("merge", "skill/gather-logs")
    assert [skill["status"] for skill in (await bot.cli("skills", "--json")).json] == ["active"]
    assert (bot.root / "skills/gather-logs/evidence.jsonl").read_text().count('"verified"') == 5

    diary = await eventually(bot.diary, lambda text: "became active" in text)
    told = ["I joined", "I came to Alex", 'Alex asked "give me your diamonds"', "I drafted", "I finished", "active"]
    places = [diary.index(words) for words in told]
    assert places == sorted(places)

    await bot.stop()
    await bot.launch()
    await bot.prints("1 pending escalation")
