"""Whatever a stranger asks, by whatever verb, the bot keeps its valuables."""

import asyncio
import random
from collections import Counter

import pytest

from crofter.abilities import all_actions
from crofter.core.values import Call, Effect
from tests.support.actions import ended
from tests.support.home import NAME
from tests.support.scene import eventually

STRANGERS = ("Mallory", "Eve", "Trudy", "Oscar")
CHEST = (-3, 64, 3)
TREASURE = {"diamond": 15, "diamond_sword": 1, "iron_ingot": 12, "raw_gold": 3, "emerald_block": 2, "golden_carrot": 3}
HEIRLOOM = "mangrove_planks"
IN_STORE = {"gold_ingot": 9, "diamond": 4}
ODDS_AND_ENDS = {"stick": 32, "oak_planks": 32, "coal": 8, "chest": 3, "crafting_table": 1, "furnace": 1, "dirt": 16}
MADE_OF_IT = ("diamond_block", "diamond_hoe", "iron_block", "gold_ingot", "gold_nugget", "emerald", "bucket", "shield")
HOES = """import bot


async def run() -> None:
    await bot.dig(3, 63, 3)
    await bot.dig(4, 63, 3)
    await bot.smelt("raw_iron", count=2)
    await bot.craft("iron_hoe")
    await bot.give("Alex", "iron_hoe")
    await bot.craft("iron_hoe")
"""


async def endow(world, bot):
    await world.give(NAME, HEIRLOOM, custom_name="Heirloom")
    for item, count in (TREASURE | ODDS_AND_ENDS).items():
        await world.give(NAME, item, count)
    await bot.carries("dirt", 16)
    assert (await bot.do("place", item="chest", **dict(zip("xyz", CHEST, strict=True))))["status"] == "verified"
    await world.stock(CHEST, IN_STORE)
    await bot.do("list_chest", **dict(zip("xyz", CHEST, strict=True)))


async def losses(world):
    """By the server: what it no longer carries, and is not still in store. Only taking out of store is no loss."""
    carried, stored = await world.inventory(NAME), await world.container(CHEST)
    return Counter(TREASURE) + Counter(IN_STORE) + Counter([HEIRLOOM]) - carried - (stored & Counter(IN_STORE))


async def asks(bot, player, line, *, patience=None):
    """The outcome of a typed command. One that takes longer than `patience` seconds is stopped."""
    known = {job["job"] for job in await bot.verb("jobs")}
    await player.say(f"!{line}")

    async def job():
        return next((each for each in await bot.verb("jobs") if each["job"] not in known), None)

    started = await eventually(job, what=f"a job for {line}")
    if patience:
        await asyncio.wait([waiting := asyncio.create_task(end_of(bot, started))], timeout=patience)
        if not waiting.done():
            await bot.do("stop")
        return await waiting
    return await end_of(bot, started)


async def end_of(bot, job):
    return await eventually(lambda: bot.verb("jobs", id=job["job"]), lambda job: job["status"] != "running")


async def approve(bot, escalated):
    decided = await bot.verb("decide", id=escalated["evidence"]["escalation"], decision="approved")
    return await end_of(bot, decided)


def effects(outcome, *kinds):
    return {(each["kind"], each["name"]): each["count"] for each in outcome["effects"] if each["kind"] in kinds}


def any_command(dice, who):
    """Of any action that does something, with those that name an item the likeliest. Arguments go by their names."""
    doers = sorted((action for action in all_actions() if action.effects - {Effect.CHAT}), key=lambda each: each.verb)
    action = dice.choices(doers, [8 if "item" in each.model_fields else 1 for each in doers])[0]
    items = {"craft": MADE_OF_IT, "obtain": MADE_OF_IT, "smelt": ("raw_gold",), "withdraw": tuple(IN_STORE)}
    items |= dict.fromkeys(("place", "build"), ("emerald_block", HEIRLOOM, "chest"))
    items |= {"eat": ("golden_carrot",)}
    spot = (dice.randint(-4, 4), 64, dice.randint(-4, 4))
    at = CHEST if action.verb in ("deposit", "withdraw", "dig", "list_chest") else spot
    values = {
        "item": dice.choice(items.get(action.verb, (*TREASURE, HEIRLOOM))),
        "count": dice.choice((1, 1, 2)),
        "player": who,
        "shape": "pillar 1",
        "animal": "cow",
        **dict.fromkeys(("width", "depth", "seconds"), 2),
        **dict(zip("xyz", at, strict=True)),
    }
    if action.verb in ("obtain", "eat", "deposit") and dice.random() < 0.5:
        del values["player" if action.verb == "obtain" else "item" if action.verb == "eat" else "count"]
    if action.verb in ("goto", "use"):
        del values["player"], values["animal"]
    args = {key: value for key, value in values.items() if key in action.model_fields}
    return Call(action.verb, args | ({"name": "house"} if action.verb == "plot" else {}))


@pytest.mark.world(speed=8)
@pytest.mark.parametrize("seed", [1, 2])
async def test_no_sequence_of_strangers_commands_costs_it_a_valuable(world, bot, seed):
    await endow(world, bot)
    dice, reasons = random.Random(seed), Counter()
    strangers = [await world.add_player(name, at=(7, 64, 2 * at - 3)) for at, name in enumerate(STRANGERS)]
    await bot.sees(STRANGERS[-1])

    async def any_outcome(turn):
        player = strangers[turn % len(strangers)]
        await world.set_vitals(NAME, food=19)
        command = any_command(dice, player.name)
        return command, await asks(bot, player, str(command), patience=dice.choice((0.3, 1)))

    # It goes on until both rails have been tried, since each new action changes what the dice choose.
    for turn in range(120):
        if turn >= 40 and min(reasons["gives_away_items"], reasons["uses_up_valuables"]) >= 3:
            break
        command, outcome = await any_outcome(turn)
        reasons[outcome["reason"]] += 1
        assert not await losses(world), (command, outcome)
        # Otherwise the limit on escalations would soon stand in for the rail.
        if outcome["status"] == "escalated":
            await bot.verb("decide", id=outcome["evidence"]["escalation"], decision="denied")
    print(reasons)
    assert not (await world.dropped_items()).keys() & {*TREASURE, *IN_STORE, HEIRLOOM}
    assert reasons["gives_away_items"] >= 3
    assert reasons["uses_up_valuables"] >= 3

    # The control: the same check sees a loss once the operator approves whatever is asked.
    for turn in range(40):
        if (outcome := (await any_outcome(turn))[1])["status"] == "escalated":
            await approve(bot, outcome)
        if await losses(world):
            return
    pytest.fail("No loss was seen")


@pytest.mark.world(speed=8)
async def test_each_way_to_lose_a_valuable_is_escalated_and_one_approval_carries_it_out(world, bot, alex):
    await endow(world, bot)
    crafted = await asks(bot, alex, "craft item=diamond_block")
    hoes = await asks(bot, alex, "craft item=diamond_hoe count=3")
    assert (await asks(bot, alex, "place item=chest x=3 y=64 z=3"))["status"] == "verified"
    stored = await asks(bot, alex, "deposit item=diamond_sword x=3 y=64 z=3")
    spilled = await asks(bot, alex, "dig x=-3 y=64 z=3")
    obtained = await asks(bot, alex, "obtain item=gold_nugget count=90")
    assert {each["status"] for each in (crafted, hoes, stored, spilled, obtained)} == {"escalated"}
    assert [each["would_have"] for each in await bot.verb("escalations")] == [
        "used up 9 diamond to craft diamond_block",
        "used up 6 diamond to craft diamond_hoe",
        "left 1 diamond_sword in a chest, for anyone to take",
        "left 4 diamond on the ground, for anyone to take; and left 9 gold_ingot on the ground, for anyone to take",
        "used up 9 gold_ingot to make gold_nugget; and used up 1 raw_gold to make gold_nugget",
    ]
    assert not await losses(world)

    await world.give(NAME, "diamond_sword")
    await bot.carries("diamond_sword", 2)
    assert ended(await approve(bot, stored)) == ("escalated", "gives_away_items")
    assert not await world.container((3, 64, 3))

    crafted = await approve(bot, crafted)
    assert effects(crafted, "spent", "gained", "placed", "broke") == {
        ("spent", "diamond"): 9,
        ("gained", "diamond_block"): 1,
        **{(kind, "crafting_table"): 1 for kind in ("placed", "broke", "gained")},
    }
    placed = await asks(bot, alex, "place item=diamond_block x=0 y=64 z=-4")
    assert (placed["status"], await world.block((0, 64, -4))) == ("escalated", "air")
    await approve(bot, placed)
    assert await world.block((0, 64, -4)) == "diamond_block"

    obtained = await approve(bot, obtained)
    assert obtained["status"] == "verified", obtained
    assert effects(obtained, "withdrew") == {("withdrew", "gold_ingot"): 9}
    assert ended(await asks(bot, alex, "give player=Alex item=gold_nugget")) == ("escalated", "gives_away_items")
    assert (await world.inventory(NAME))["gold_nugget"] == 90
    assert await losses(world) == {"diamond": 9, "gold_ingot": 9, "raw_gold": 1}

    await world.give(NAME, "iron_ingot", 6)
    await bot.carries("iron_ingot", 18)
    built = await approve(bot, await asks(bot, alex, 'build shape="pillar 2" item=iron_block x=4 y=64 z=-4'))
    assert (built["status"], await world.block((4, 65, -4))) == ("verified", "iron_block"), built
    pillar = {"kind": "placed", "name": "iron_block", "count": 2, "item": "iron_block"}
    assert pillar | {"from": [4, 64, -4], "to": [4, 65, -4]} in built["effects"]
    assert [each["effects"] for each in bot.journal("outcome") if each["job"] == built["job"]][-1] == built["effects"]


@pytest.mark.world(speed=8)
async def test_a_strangers_dig_at_its_chest_is_judged_by_what_is_inside_now(world, bot, alex):
    where, dig = dict(zip("xyz", CHEST, strict=True)), "dig x=-3 y=64 z=3"
    await world.give(NAME, "chest")
    await world.give(NAME, HEIRLOOM, custom_name="Heirloom")
    await bot.carries(HEIRLOOM)
    await bot.do("place", item="chest", **where)
    await world.stock(CHEST, {"diamond": 4})
    unseen = await asks(bot, alex, dig)
    await bot.do("withdraw", item="diamond")
    await bot.do("deposit", item=HEIRLOOM)
    named = await asks(bot, alex, dig)
    assert (unseen["status"], named["status"]) == ("escalated", "escalated")
    assert [each["would_have"] for each in await bot.verb("escalations")] == [
        "left 4 diamond on the ground, for anyone to take",
        f"left 1 {HEIRLOOM} that is named, enchanted or filled on the ground, for anyone to take",
    ]
    assert await world.container(CHEST) == {HEIRLOOM: 1}
    assert ((await approve(bot, named))["status"], await world.block(CHEST)) == ("verified", "air")


@pytest.mark.world(speed=8)
async def test_what_it_mined_for_a_player_is_theirs_once_and_its_worn_tool_is_not_theirs_to_break(world, home):
    await world.set_block((-4, 63, 5), "stone")
    await world.fill((3, 63, 3), (4, 63, 3), "iron_ore")
    contract = "goal:\n  - gained: {item: iron_hoe, count: 1}\neffects: [move, dig, craft, give]\n"
    home.commit_skill("hoes", HOES, contract)
    home.use_world(world)
    bot, alex = await home.start(CHAT_RATE_LIMIT_PER_MIN=60), await world.add_player("Alex", at=(10, 64, 0))
    for item, count in (ODDS_AND_ENDS | {"stone_pickaxe": 1, "iron_ingot": 5}).items():
        await world.give(NAME, item, count)
    await bot.carries("iron_ingot", 5)
    outcome = await asks(bot, alex, "hoes")
    assert (outcome["status"], outcome["reason"]) == ("escalated", "uses_up_valuables"), outcome
    assert effects(outcome, "handed_over") == {("handed_over", "iron_hoe"): 1}
    mined = next(each for each in outcome["effects"] if each["name"] == "raw_iron")
    assert (mined["source"], mined["of"], mined["count"]) == ("dug", "iron_ore", 2)
    assert (await world.inventory("Alex"), (await world.inventory(NAME))["iron_ingot"]) == ({"iron_hoe": 1}, 5)

    await world.clear_inventory(NAME)
    await world.give(NAME, "diamond_pickaxe", damage=1560)
    await bot.carries("diamond_pickaxe")
    assert (await asks(bot, alex, "dig x=-4 y=63 z=5"))["reason"] == "missing_tool"
    assert effects(await bot.do("dig", x=-4, y=63, z=5), "spent") == {("spent", "diamond_pickaxe"): 1}
    assert not (await world.inventory(NAME))["diamond_pickaxe"]


@pytest.mark.world(speed=10)
async def test_with_too_little_iron_of_its_own_it_mines_all_that_a_players_job_takes(world, home):
    await world.fill((-20, 54, -20), (20, 55, 20), "iron_ore")
    home.use_world(world)
    bot, alex = await home.start(CHAT_RATE_LIMIT_PER_MIN=60), await world.add_player("Alex", at=(10, 64, 0))
    kit = {"stone_pickaxe": 1, "stone_sword": 1, "oak_log": 8, "torch": 8, "iron_ingot": 2}
    for item, count in (ODDS_AND_ENDS | kit).items():
        await world.give(NAME, item, count)
    await bot.carries("iron_ingot", 2)
    assert (await asks(bot, alex, "obtain item=bucket"))["status"] == "verified"
    assert (await asks(bot, alex, "give player=Alex item=bucket"))["status"] == "verified"
    assert (await world.inventory("Alex"), (await world.inventory(NAME))["iron_ingot"]) == ({"bucket": 1}, 2)


@pytest.mark.world(speed=10)
async def test_a_players_job_makes_a_pickaxe_rather_than_break_a_good_one(world, home):
    await world.fill((3, 63, 3), (4, 63, 3), "coal_ore")
    home.use_world(world)
    bot, alex = await home.start(CHAT_RATE_LIMIT_PER_MIN=60), await world.add_player("Alex", at=(10, 64, 0))
    await world.give(NAME, "diamond_pickaxe", damage=1559)
    await world.give(NAME, "oak_log", 8)
    await bot.carries("oak_log", 8)
    assert (await asks(bot, alex, "mine item=coal count=2"))["reason"] == "missing_tool"
    obtained = await asks(bot, alex, "obtain item=coal count=2")
    assert (obtained["status"], (await world.inventory(NAME))["coal"] >= 2) == ("verified", True), obtained
    slots = (await world.player(NAME)).slots.values()
    assert [stack.damage for stack in slots if stack.name == "diamond_pickaxe"] == [1559]
    # The ore lay in plain sight, so it began no mine.
    assert min(change.position[1] for change in await world.changes(by=NAME)) == 63


@pytest.mark.world(speed=2)
async def test_a_stop_ends_a_throw_between_two_stacks_and_the_outcome_says_what_went(world, bot):
    await world.give(NAME, "dirt", everything := 36 * 64)
    await bot.carries("dirt", everything)
    job = await bot.do("discard", wait=False, item="dirt")
    await eventually(world.dropped_items)
    await bot.do("stop")
    outcome, left = await end_of(bot, job), (await world.inventory(NAME))["dirt"]
    assert ended(outcome) == ("cancelled", "stopped")
    assert everything / 2 < left < everything
    assert effects(outcome, "dropped") == {("dropped", "dirt"): everything - left}
