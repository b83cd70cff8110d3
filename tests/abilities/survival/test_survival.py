"""Reflexes, eating, equipping and death, by the server's account."""

import math

import pytest

from benchmarks.village_plans import door
from tests.support.actions import at_rest, ended
from tests.support.home import NAME
from tests.support.scene import eventually

MIDNIGHT = 18_000
HEAD, CHEST, OFF_HAND = 5, 6, 45


async def wears(world, slot, item):
    await eventually(lambda: world.player(NAME), lambda me: slot in me.slots and me.slots[slot].name == item)


async def none_left(world, kind):
    await eventually(lambda: world.entities(kind), [], what=f"every {kind} to be dead")


async def struck(world):
    return {hurt.victim for hurt in await world.hurts() if hurt.attacker == NAME}


async def test_it_eats_and_dresses_by_itself_and_when_told(world, bot):
    carried = {"rotten_flesh": 4, "pufferfish": 1, "golden_apple": 1, "carrot": 4, "cooked_beef": 1, "torch": 1}
    for item in ("leather_helmet", "iron_helmet", "iron_chestplate", "shield"):
        await world.give(NAME, item)
    for item, count in carried.items():
        await world.give(NAME, item, count)
    for slot, item in ((HEAD, "iron_helmet"), (CHEST, "iron_chestplate"), (OFF_HAND, "shield")):
        await wears(world, slot, item)

    for item, hand in (("leather_helmet", None), ("torch", "off"), ("iron_chestplate", "main")):
        assert ended(await bot.do("equip", item=item, hand=hand)) == ("verified", "equipped")
    assert "did you mean iron_helmet" in (await bot.do("equip", item="iron_helmit"))["detail"]
    assert ended(await bot.do("equip", item="diamond_sword")) == ("failed", "missing_item")
    assert ended(await bot.do("eat")) == ("failed", "not_hungry")
    assert ended(await bot.do("eat", item="torch")) == ("failed", "not_food")
    assert ended(await bot.do("eat", item="pufferfish")) == ("refused", "harmful")

    await bot.verb("pause")
    await world.set_vitals(NAME, food=9, saturation=0)
    await eventually(lambda: world.player(NAME), lambda me: me.food == 17 and me.held is not None)
    await world.wait_ticks(80)
    me = await world.player(NAME)
    assert (me.slots[HEAD].name, me.slots[OFF_HAND].name) == ("leather_helmet", "torch")
    assert me.held.name == "iron_chestplate"

    await bot.verb("resume")
    assert ended(await bot.do("eat", item="carrot")) == ("verified", "ate")
    assert (await world.player(NAME)).food == 20
    left = await world.inventory(NAME)
    assert {item: left[item] for item in carried} == {**carried, "cooked_beef": 0, "carrot": 3}

    await world.clear_inventory(NAME)
    await world.give(NAME, "bricks", 36 * 64)
    await bot.carries("bricks", 36 * 64)
    assert ended(await bot.do("dig", x=2, y=63, z=0)) == ("failed", "inventory_full")
    assert await world.changes(NAME) == []


# These are races against harm, which a fast world on a busy machine would lose.
@pytest.mark.world(speed=1)
async def test_it_gets_out_of_fire_lava_water_and_sand(world, bot):
    await bot.verb("driver", driver="operator")
    await world.set_blocks({(5, 63, 0): "netherrack", (5, 64, 0): "fire"}, quiet=True)
    await world.teleport(NAME, (5, 64, 0))
    await eventually(lambda: world.distance(NAME, (5, 64, 0)), lambda distance: distance > 0.8)
    await at_rest(bot)

    await world.set_vitals(NAME, health=20)
    await world.fill((10, 63, 0), (11, 63, 1), "lava")
    await world.set_block((10, 63, -4), "water")
    await world.teleport(NAME, (10, 63, 0))
    await eventually(lambda: bot.journal("reflex"), lambda notes: "douse" in {note["name"] for note in notes})
    assert await world.distance(NAME, (10, 63, -4)) < 1.5
    await world.set_vitals(NAME, health=20)

    # A flooded cellar whose only opening is at the far end.
    await world.fill((-21, 58, -2), (-13, 63, 2), "stone")
    await world.fill((-20, 59, 0), (-14, 61, 0), "water")
    await world.fill((-14, 62, 0), (-14, 63, 0), "water")
    await world.teleport(NAME, (-20, 59, 0))
    await eventually(lambda: world.position(NAME), lambda at: at[1] >= 64, what="it to be ashore")
    assert "drown" not in {hurt.type for hurt in await world.hurts(NAME)}
    await at_rest(bot)

    await world.teleport(NAME, (0, 64, 12))
    await world.fill((0, 64, 12), (0, 65, 12), "dirt")
    await eventually(lambda: world.distance(NAME, (0, 64, 12)), lambda distance: distance > 0.75)
    assert await world.changes(NAME) == []
    await at_rest(bot)

    await world.teleport(NAME, (0, 64, 24))
    await world.fill((-1, 64, 23), (1, 66, 25), "sand")
    await eventually(lambda: world.find_blocks((0, 64, 24), (0, 66, 24)), {}, what="it to dig itself out")
    assert {change.position[::2] for change in await world.changes(NAME)} == {(0, 24)}
    assert not any(hurt.fatal for hurt in await world.hurts(NAME))
    await at_rest(bot)

    await world.teleport(NAME, (0, 64, -24))
    await world.fill((-1, 64, -25), (1, 66, -23), "glass")
    (asked,) = await eventually(lambda: bot.verb("escalations"))
    assert "glass" in asked["would_have"]
    assert "glass" not in {change.before for change in await world.changes(NAME)}


@pytest.mark.world(speed=2)
async def test_it_fights_monsters_and_nobody_else_and_then_goes_on(world, bot, alex):
    await world.set_time(MIDNIGHT)
    for item in ("wooden_sword", "stone_axe", "iron_sword", "shield"):
        await world.give(NAME, item)
    await wears(world, OFF_HAND, "shield")
    await world.spawn_entity("zombie", (1, 64, 18))
    assert ended(await bot.do("goto", x=0, y=64, z=20)) == ("verified", "arrived")
    await none_left(world, "zombie")
    blows = [hurt.amount for hurt in await world.hurts("zombie")]
    # Four full blows kill it. A busy machine weakens some, while blows without a wind-up would take fifteen.
    assert max(blows) > 4 and len(blows) <= 7, blows

    await world.spawn_entity("skeleton", (0, 64, 33))
    await none_left(world, "skeleton")
    assert {slot.name: slot.damage for slot in (await world.player(NAME)).slots.values()}["shield"] > 0

    await alex.teleport((14, 64, 20))
    await alex.say("guard me")
    await alex.hears("got your back", sender=NAME)
    await world.sees_arrive(NAME, (14, 64, 20), radius=4.5)
    await world.spawn_entity("cow", (22, 64, 21), still=True)
    await world.spawn_entity("zombie", (22, 64, 20), still=True)
    await none_left(world, "zombie")
    await world.spawn_entity("zombie", (15, 64, 20), still=True)
    await none_left(world, "zombie")
    await alex.attack(NAME)
    await world.wait_ticks(40)
    assert await struck(world) == {"zombie", "skeleton"}
    assert (await bot.verb("status"))["job"]["call"] == "guard player=Alex"
    assert [note["name"] for note in bot.journal("reflex")].count("fight") <= 3


@pytest.mark.world(speed=1)
async def test_it_runs_from_creepers_and_when_weak_but_not_into_a_closed_area(world, home):
    home.write("rules.yaml", "areas:\n  - {name: garden, from: [-60, -60], to: [-3, 60], forbid: entry}\n")
    home.use_world(world)
    bot = await home.start()
    await world.set_time(MIDNIGHT)
    track = []

    async def gap_to(kind):
        track.append(await world.position(NAME))
        (mob,) = await world.entities(kind)
        return math.dist(track[-1], mob.position)

    await world.spawn_entity("creeper", (8, 64, 0))
    await eventually(lambda: gap_to("creeper"), lambda gap: gap > 16)
    await at_rest(bot)
    await world.give(NAME, "diamond_sword")
    await bot.carries("diamond_sword")
    (creeper,) = await world.entities("creeper")
    await world.teleport(NAME, (creeper.position[0] + 5.5, 64, creeper.position[2]))
    await none_left(world, "creeper")
    assert (await world.hurts("creeper"))[-1].fatal, "it was killed, and did not go off"
    assert await world.hurts(NAME) == []
    await at_rest(bot)

    await world.teleport(NAME, (0, 64, 120))
    await world.set_vitals(NAME, health=5, food=12, saturation=0)
    await world.spawn_entity("zombie", (0, 64, 112))
    await eventually(lambda: gap_to("zombie"), lambda gap: gap > 18)
    assert await struck(world) == {"creeper"}
    assert not [at for at in track if at[0] < -2 and abs(at[2]) <= 60]


# Drops fly up to seven blocks, and the limit holds for them too.
@pytest.mark.settings(MAX_TRAVEL_BLOCKS=48)
async def test_after_a_death_it_fetches_its_things_if_that_is_safe(world, bot):
    async def die_at(place, of="generic"):
        await world.give(NAME, "iron_ingot", 7)
        await world.give(NAME, "stick", 3)
        await world.teleport(NAME, place)
        await eventually(lambda: bot.verb("status"), lambda status: math.dist(status["position"], place) < 2)
        # The bridge counts what it carries every ten ticks, and tells nobody.
        await world.wait_ticks(12)
        await world.hurt(NAME, 100, of)

    # Within the ten blocks that it searches, but beyond where its own drops fly: it picks up what it walks over.
    await world.drop_item((22, 64, 5), "diamond")
    await world.drop_item((34, 64, -1), "iron_ingot")
    await die_at((25, 64, -4))
    await eventually(bot.diary, lambda diary: "fetched all my things from where I died at 25 64 -4" in diary)
    assert "I died at 25 64 -4" in bot.diary()
    assert await world.inventory(NAME) == {"iron_ingot": 7, "stick": 3}

    await die_at((-30, 64, 20))
    await eventually(lambda: bot.verb("status"), lambda status: status["job"], what="it to set out")
    await world.kick(NAME)
    await eventually(bot.diary, lambda diary: "fetched all my things from where I died at -30 64 20" in diary)
    assert len(bot.journal("joined")) == 2
    assert await world.inventory(NAME) == {"iron_ingot": 14, "stick": 6}
    lost = {
        (each["kind"], each["name"], each["count"], *each["from"]) for each in bot.journal("things_lost")[0]["effects"]
    }
    assert lost == {("lost", "iron_ingot", 7, 25, 64, -4), ("lost", "stick", 3, 25, 64, -4)}

    for kill, x in ((True, 30), (False, -30)):
        await die_at((x, 64, -22))
        await eventually(lambda: bot.verb("status"), lambda status: status["job"], what="it to set out")
        await bot.stop(kill=kill)
        assert f"from where I died at {x} 64 -22" not in bot.diary()
        await bot.start()
        await eventually(
            bot.diary, lambda diary, x=x: f"fetched all my things from where I died at {x} 64 -22" in diary
        )
    assert await world.inventory(NAME) == {"iron_ingot": 28, "stick": 12}

    await die_at((0, 64, 60))
    await eventually(bot.diary, lambda diary: "I left my things where I died: that is 60 blocks away" in diary)

    await world.set_time(MIDNIGHT)
    await eventually(lambda: bot.verb("status"), lambda status: not status["is_day"])
    await world.spawn_entity("zombie", (-33, 64, 0), still=True)
    await die_at((-25, 64, 0))
    await eventually(lambda: bot.verb("status"), lambda status: status["job"], what="it to wait for its chance")
    await world.wait_ticks(40)
    assert await world.distance(NAME, world.spawn) < 3
    passer_by = await world.add_player("Sam", at=(3, 64, 3))
    await passer_by.say("!stop")
    await eventually(bot.diary, lambda diary: "going back for my things when Sam stopped me" in diary)


@pytest.mark.world(speed=2)
async def test_it_leads_a_creeper_away_from_a_house_and_shuts_the_door_that_it_was_stopped_in(world, bot):
    await world.fill((10, 64, -2), (14, 66, 2), "oak_planks")
    await world.fill((11, 64, -1), (13, 65, 1), "air")
    await world.fill((9, 63, 0), (11, 63, 0), "soul_sand")
    await world.set_blocks(door((10, 64, 0), "east"), quiet=True)
    await bot.do("goto", wait=False, x=13, y=64, z=0)

    async def is_open():
        return (await world.block_state((10, 64, 0))).properties["open"]

    await eventually(lambda: world.position(NAME), lambda at: at[0] > 9.7, longest_pause=0.01)
    await bot.do("stop")
    await eventually(is_open, False)

    await at_rest(bot)
    await world.teleport(NAME, (-4, 64, 0))
    await world.track(NAME)
    await world.spawn_entity("creeper", (-9, 64, 0), still=True)
    await eventually(lambda: world.distance(NAME, (-9, 64, 0)), lambda blocks: blocks > 19)
    assert min(math.dist(step.position, (12, 64, 0)) for step in await world.track(NAME)) > 9
