"""Hunting and keeping animals, judged by the server's account."""

from tests.support.actions import ended, supply
from tests.support.home import NAME
from tests.support.scene import eventually


async def test_it_hunts_and_tends_only_animals_that_are_nobodys(world, bot, alex, subtests):
    await world.fill((-18, 64, -6), (-6, 64, 6), "oak_fence")
    await world.fill((-17, 64, -5), (-7, 64, 5), "air")
    await world.fill((0, 62, 8), (1, 63, 9), "air")
    await world.spawn_entity("sheep", (-12, 64, 0), still=True)
    await world.spawn_entity("chicken", (0, 62, 8), still=True)
    await world.spawn_entity("pig", (3, 64, -3), still=True, name="Truffle")
    await world.spawn_entity("cow", (2, 64, 2), still=True, baby=True)
    await supply(world, bot, stone_sword=1, shears=1, bucket=1, wheat=2)
    for animal, reason in {
        "Alex": "not_game",
        "wolf": "not_game",
        "sheep": "someones_animal",
        "chickens": "someones_animal",
        "pig": "someones_animal",
        "cow": "too_young",
    }.items():
        with subtests.test(animal):
            assert ended(await bot.do("hunt", animal=animal)) == ("refused", reason)
    assert ended(await bot.do("hunt", animal="rabbit")) == ("failed", "no_animal")
    assert ended(await bot.do("use", item="shears", animal="sheep")) == ("escalated", "someones_animal")
    assert ended(await bot.do("use", item="shears", animal="cow")) == ("failed", "cannot_use")

    await world.spawn_entity("sheep", (6, 64, -14), still=True, colour="brown")
    outcome = await bot.do("use", item="shears", animal="sheep")
    assert outcome["evidence"]["picked_up"]["brown_wool"] == (await world.inventory(NAME))["brown_wool"]
    assert ended(await bot.do("use", item="wheat", animal="sheep")) == ("verified", "used")
    assert ended(await bot.do("use", item="wheat", animal="sheep")) == ("failed", "no_effect")
    # This cow roams and flees, and in line with a fence it would count as kept in.
    await world.fill((-18, 64, -6), (-6, 64, 6), "air")
    await world.spawn_entity("cow", (14, 64, -26))
    assert ended(await bot.do("use", item="bucket", animal="cow")) == ("verified", "used")
    assert (await world.inventory(NAME))["milk_bucket"] == 1

    outcome = await bot.do("hunt", animal="cows", count=2)
    assert (outcome["reason"], outcome["evidence"]["killed"]) == ("too_young", 1)
    assert outcome["evidence"]["picked_up"]["beef"] == (await world.inventory(NAME))["beef"]
    assert {hurt.victim for hurt in await world.hurts()} == {"cow"}
    assert [cow.health for cow in await world.entities("cow") if cow.health] == [10]
    assert not world.refusals

    # From the top of a cliff, one on a crag is near, and yet out of reach. That is no reason to stand there for long.
    await world.fill((30, 64, 0), (36, 69, 6), "bedrock")
    await world.fill((38, 64, 3), (38, 67, 3), "stone")
    await world.teleport(NAME, (36, 70, 3))
    await world.spawn_entity("chicken", (38, 68, 3), still=True)
    await eventually(lambda: bot.verb("status"), lambda status: status["position"][1] == 70)
    assert ended(await bot.do("hunt", animal="chicken")) == ("failed", "path_blocked")
