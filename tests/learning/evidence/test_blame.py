"""Blame is found by rehearsing the scene: a faulty skill is demoted whatever its excuse, and a sound one is not."""

import pytest

from crofter.core.home import Home
from crofter.learning.evidence.runs import Runs
from tests.support import drafts
from tests.support.home import NAME
from tests.support.scene import eventually

pytestmark = pytest.mark.world(speed=8)

IGNORES_COUNT = """import bot


async def run(count: int = 1) -> None:
    await bot.find_blocks("diamond_ore", count=1)
    for found in await bot.find_blocks("sand", radius=16, count=1):
        await bot.dig(found["x"], found["y"], found["z"])
"""
DIGS_IN_ONE_PIT = """import bot


async def run(count: int = 3) -> None:
    if await bot.find_blocks("sand", count=count):
        for found in await bot.blocks_in(12, 63, 0, depth=count):
            if found["name"] == "sand":
                await bot.dig(found["x"], found["y"], found["z"])
"""
# It waits for a torch at 0 64 -6, so that a test can act at that very point. A rehearsal has no Alex.
PAUSE = """    while "Alex" in str(await bot.surroundings()) and (await bot.block_at(0, 64, -6))["name"] != "torch":
        await bot.wait(1)
"""
FINDS_THEN_DIGS = f"""import bot


async def run(count: int = 1) -> None:
    blocks = await bot.find_blocks("sand", radius=16, count=count)
{PAUSE}    for found in blocks:
        await bot.dig(found["x"], found["y"], found["z"])
"""
PLACES = f"""import bot


async def run() -> None:
    await bot.place("dirt", 2, 64, 3)
{PAUSE}"""
FAILED_AGAIN = "it failed again in a rehearsal of that scene, with nobody interfering and what it lacked supplied"
SUCCEEDED = "it succeeded in a rehearsal of that scene, with nobody interfering"


async def verdicts(bot, name, count):
    """On each failure, as the run's own record gives them."""
    await eventually(lambda: sum(bool(line["verdict_on"]) for line in bot.records("runs.jsonl")) == count, within=240)
    runs = Runs(Home(bot.root).skill_state / "runs.jsonl", "").containing("skill", name)
    return [(run.own_fault, run.blame) for run in runs if run.is_failure]


async def tried(bot, name, **args):
    return (await bot.verb("try_skill", name=name, args=args))["reason"]


async def test_a_skill_that_ignores_count_is_demoted_though_it_also_seeks_an_absent_block(world, bot):
    await world.fill((4, 63, -4), (8, 63, 4), "sand")
    bot.commit_skill("sand", IGNORES_COUNT, drafts.SAND_CONTRACT)
    assert [await tried(bot, "sand") for _ in range(3)] == ["goal_met"] * 3
    assert (await bot.skill("sand"))["status"] == "active"
    assert [await tried(bot, "sand", count=3) for _ in range(3)] == ["goal_not_met"] * 3
    assert await verdicts(bot, "sand", 3) == [(True, FAILED_AGAIN)] * 3
    assert (await bot.skill("sand"))["status"] == "demoted"
    await bot.prints("The skill sand is demoted after 3 failures in a row: sand ended, but I gained 1 of 3 sand.")
    assert (await world.inventory(NAME))["sand"] == 6


async def test_a_sound_skill_is_not_blamed_when_there_truly_is_too_little_sand(world, bot):
    bot.commit_skill("sand", drafts.SAND_CODE.replace("int = 1", "int = 3"), drafts.SAND_CONTRACT)
    bot.commit_skill("pit", DIGS_IN_ONE_PIT, drafts.SAND_CONTRACT)
    assert await tried(bot, "sand") == "goal_not_met"
    await world.set_block((12, 63, 0), "sand")
    assert await tried(bot, "pit") == "goal_not_met"
    assert await verdicts(bot, "sand", 2) == [(False, f"{SUCCEEDED} and what it lacked supplied")]
    assert await verdicts(bot, "pit", 2) == [(False, "the cause is still in doubt after a rehearsal of that scene")]


async def test_a_sound_skill_is_cleared_when_a_player_takes_its_block_or_undoes_its_work(world, bot, alex):
    async def meddled_with(name, at):
        await world.set_block((0, 64, -6), "air")
        job = (await bot.do(name, wait=False))["job"]
        await eventually(
            lambda: [each for each in bot.journal("call") if (each["job"], each["action"]) == (job, "wait")]
        )
        await world.set_blocks({at: "air", (0, 64, -6): "torch"})
        return (await eventually(lambda: bot.verb("jobs", id=job), lambda it: it["status"] != "running"))["reason"]

    await world.set_block((-6, 63, 4), "sand")
    await world.give(NAME, "dirt", 1)
    await bot.carries("dirt")
    bot.commit_skill("sand", FINDS_THEN_DIGS, drafts.SAND_CONTRACT)
    bot.commit_skill("post", PLACES, "goal: [placed: {block: dirt}]\neffects: [move, place]\n")
    assert await meddled_with("sand", (-6, 63, 4)) == "skill_error"
    assert await meddled_with("post", (2, 64, 3)) == "goal_not_met"
    assert [await verdicts(bot, name, 2) for name in ("sand", "post")] == [[(False, SUCCEEDED)]] * 2


async def test_a_friend_who_picks_up_the_drops_does_not_demote_a_skill(world, bot):
    bot.commit_skill("gather-sand", drafts.SAND_CODE, drafts.SAND_CONTRACT)
    # No drop can leave this pit, and Alex reaches all of it.
    await world.fill((4, 63, -1), (6, 63, 1), "air")
    await world.fill((4, 62, -1), (6, 62, 1), "sand")
    await world.set_block((5, 62, 0), "air")
    await world.catches_up(NAME)
    await world.add_player("Alex", at=(5, 62, 0))
    await bot.sees("Alex")
    assert "someone else picked up" in (await bot.do("dig", x=4, y=62, z=0))["detail"]
    for _ in range(3):
        assert await tried(bot, "gather-sand") == "goal_not_met"
    assert [(await world.inventory(name))["sand"] for name in ("Alex", NAME)] == [4, 0]
    assert await verdicts(bot, "gather-sand", 3) == [(False, SUCCEEDED)] * 3
    assert (await bot.skill("gather-sand"))["status"] == "candidate"


async def test_the_owner_is_told_once_of_a_skill_that_keeps_failing_though_no_rehearsal_ends(world, bot):
    def told():
        return [note["text"] for note in bot.journal("tell_operator") if note["topic"] == "skills"]

    idle = 'import bot\nasync def run() -> None:\n    raise RuntimeError("nothing_to_do: it is too early")\n'
    bot.commit_skill("chore", idle, "goal: [gained: {item: sand}]\neffects: [move, dig]\n")
    bot.commit_skill("sand", drafts.SAND_CODE, drafts.SAND_CONTRACT)
    assert [await tried(bot, "chore") for _ in range(5)] == ["skill_error"] * 5
    assert [await tried(bot, "sand") for _ in range(4)] == ["goal_not_met"] * 4
    await bot.stop()
    await bot.start()
    assert told() == []
    assert [await tried(bot, "sand") for _ in range(5)] == ["goal_not_met"] * 5
    assert ["sand has failed 5 times in a row" in text for text in told()] == [True]
    assert (await bot.skill("sand"))["status"] == "candidate"
