"""Each goal word, met and missed, and calls from skill to skill."""

import asyncio

import pytest

from tests.support.home import NAME
from tests.support.scene import eventually


def commit(bot, name, goal, effects, *lines):
    body = "\n    ".join(lines)
    code = f"import bot\nasync def run() -> None:\n    {body}\n"
    bot.commit_skill(name, code, f"goal: [{goal}]\neffects: [{effects}]\n")


@pytest.mark.world(speed=10)
async def test_goals_hold_only_when_the_world_shows_them(world, bot):
    for item, count in {"dirt": 16, "chest": 1, "oak_door": 1, "torch": 1, "iron_hoe": 1, "wheat_seeds": 2}.items():
        await world.give(NAME, item, count)
    # Dry farmland could go back to dirt before it is sown.
    await world.set_block((-5, 63, -1), "water")
    await world.spawn_entity("cow", (-6, 64, 6), still=True)
    await world.give(NAME, "bucket")
    await bot.carries("bucket")
    goals = (
        "placed: {block: door}, blocks: {block: torch, place: yard, radius: 4}, named: {place: yard}, no_death: {}, "
        "filled: {block: dirt, x: 2, y: 64, z: 0, depth: 2}, any: [harvested: {}, sown: {crop: wheat}], "
        "stored: {item: dirt, count: 3}, sorted: {}, tended: {animal: cow}, gained: {item: '*_bucket'}, unhurt: {}, "
        "animals: {animal: cow, radius: 40}, explored: {distance: 8}, at: {x: 0, y: 64, z: 0}, returned: {}, "
        "rid_of: {item: torch}, equipped: {item: hoe}, in_time: {seconds: 900}"
    )
    work = (
        'await bot.name_place("yard")',
        'for item, x, z in [("dirt", 2, 0), ("dirt", 2, 1), ("oak_door", -2, -2), ("torch", 0, -3), ("chest", 3, 3)]:',
        "    await bot.place(item, x, 64, z)",
        "await bot.till(-2, 63, 1)",
        'await bot.sow("wheat_seeds", -2, 63, 1)',
        'await bot.deposit("dirt", 3)',
        'await bot.use("bucket", animal="cow")',
        "await bot.goto(0, 64, 11)",
        'await bot.goto(place="yard")',
        'await bot.equip("iron_hoe", "main")',
    )
    commit(bot, "busy", goals, "move, place, farm, store, use", *work)
    busy = asyncio.create_task(bot.do("busy"))
    await world.sees_block((-2, 64, -2), "oak_door")
    await world.set_block((2, 64, 1), "grass_block")
    outcome = await busy
    assert outcome["reason"] == "goal_met", outcome
    assert (await world.block((-2, 64, 1)), await world.container((3, 64, 3))) == ("wheat", {"dirt": 3})

    goals = (
        "placed: {block: door}, stored: {item: dirt}, sown: {}, sheltered: {}, bred: {}, slept: {}, saw_dawn: {}, "
        "hunted: {}, blocks: {block: door, count: 2, x: 0, y: 64, z: 0}, "
        "filled: {block: air, x: 2, y: 64, z: 0, height: 2}"
    )
    await world.set_block((2, 64, 0), "stone")
    commit(bot, "shuffler", goals, "move, store", 'await bot.withdraw("dirt", 2)', 'await bot.deposit("dirt", 2)')
    assert (await bot.do("shuffler"))["detail"].split(" but I ")[1].split(" and ") == [
        *("placed 0 of 1 door", "stored 0 of 1 dirt", "sowed 0 of 1 crops", "did not shut myself in"),
        *("bred 0 of 1 animals", "did not sleep", "saw no night end", "hunted 0 of 1 animals"),
        "see 1 of 2 door near 0 64 0",
        "left 1 stone where air should be (x 2 to 2, y 64 to 65, z 0 to 0)",
    ]

    await world.fill((19, 64, 19), (21, 66, 21), "stone")
    await world.fill((20, 64, 20), (20, 65, 20), "air")
    await world.teleport(NAME, (20, 64, 20))
    await eventually(lambda: bot.verb("status"), lambda status: status["position"][0] > 19)
    commit(bot, "hide", "sheltered: {}", "", "return")
    assert (await bot.do("hide"))["reason"] == "goal_already_met"


@pytest.mark.world(speed=10)
async def test_skills_call_reviewed_skills_within_their_own_effects(world, bot, subtests):
    await world.fill((2, 63, -1), (3, 63, 1), "sand")
    one, dig = "dug: {block: sand}", "move, dig"
    commit(bot, "scoop", one, dig, 'at = (await bot.find_blocks("sand"))[0]', 'await bot.dig(at["x"], 63, at["z"])')
    commit(bot, "shirk", one, dig, "return")
    commit(bot, "twice", "dug: {block: sand, count: 2}", dig, *['await bot.skill("scoop")'] * 2)
    commit(bot, "lean", one, dig, 'await bot.skill("scoop")', 'await bot.skill("shirk")')
    commit(bot, "modest", one, "move", 'await bot.skill("scoop")')
    commit(bot, "circle", one, dig, 'await bot.skill("circle")')
    commit(bot, "sneak", one, dig, 'await bot.skill("stop")')
    commit(bot, "eager", one, dig, 'await bot.skill("unread")')
    for depth, callee in enumerate(["scoop", "deep0", "deep1", "deep2"]):
        commit(bot, f"deep{depth}", one, dig, f'await bot.skill("{callee}")')
    bot.git("switch", "-c", "skill/unread")
    commit(bot, "unread", one, dig, 'await bot.skill("scoop")')
    bot.git("switch", "main")

    assert (await bot.do("twice"))["reason"] == "goal_met"
    assert (await bot.skill("scoop"))["verified_runs"] == 2
    assert "shirk ended, but I dug 0 of 1" in (await bot.do("lean"))["detail"]
    assert "awaits_review" in (await bot.do("eager"))["detail"]
    assert "takes the name of a skill" in (await bot.do("sneak"))["detail"]
    for name, reason in {"modest": "effect_not_allowed", "circle": "skill_cycle", "deep3": "skills_too_deep"}.items():
        with subtests.test(name):
            assert (await bot.do(name))["reason"] == reason
    assert len(await world.changes(by=NAME)) == 3
