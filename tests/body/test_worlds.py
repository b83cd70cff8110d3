"""Memory belongs to a world, not to an address."""

import contextlib
import json
import shutil

import pytest

from crofter.core.errors import CrofterError
from crofter.practice.manners import Manners
from crofter.sight.worlds.recogniser import LevelQuery
from tests.body.servers import InProcessBot, free_port, stage
from tests.store.kept_home import HOMES, WALL, restore
from tests.support.actions import ended
from tests.support.home import NAME, BotHome
from tests.support.scene import Scene, eventually

CHEST, PLANK, LATER = (-3, 64, 6), (3, 64, 6), (4, 64, 6)
OLD = 5_000_000


def xyz(cell):
    return dict(zip("xyz", cell, strict=True))


def told(bot):
    return [record["text"] for record in bot.journal("tell_operator") if record["topic"] == "world"]


async def number(bot):
    return (await bot.verb("status"))["world"]["number"]


async def done(bot, action, **args):
    job = await bot.do(action, **args)
    assert job["status"] == "verified", job


async def places(bot):
    known = (await bot.do("places"))["evidence"]["places"]
    return [place["name"] for place in known if place["name"] not in ("home", "spawn")]


def grow_older(save, ticks):
    save.mkdir(exist_ok=True)
    file = save / "practice.json"
    saved = json.loads(file.read_text()) if file.exists() else {"clock": {"age": 0, "time": 1000}}
    saved["clock"]["age"] += ticks
    file.write_text(json.dumps(saved))


@contextlib.asynccontextmanager
async def serving(bot, port, blocks=None, **options):
    """A world comes up at the bot's address, and the bot joins it once the blocks stand."""
    if is_running := bot.process and bot.process.returncode is None:
        await bot.verb("leave")
    async with await Scene.open(port=port, **options) as world:
        await world.set_blocks(blocks or {})
        bot.use_world(world)
        if not is_running:
            await bot.start()
        await bot.verb("join")
        await eventually(bot.connected)
        yield world
    await eventually(bot.connected, lambda connected: not connected)


async def leaves_the_friends_things_alone(world, bot, planks):
    await world.stock(CHEST, {"diamond": 20})
    jobs = [await bot.do("withdraw", item="diamond"), await bot.do("withdraw", item="diamond", **xyz(CHEST))]
    jobs += [await bot.do("dig", **xyz(planks[0])), await bot.do("undo")]
    assert "verified" not in [job["status"] for job in jobs]
    assert await world.container(CHEST) == {"diamond": 20}
    assert await world.changes(by=NAME) == []


@pytest.mark.parametrize("seed", [1, 2], ids=["the same seed", "another seed"])
async def test_a_reset_gets_a_new_memory_and_the_old_one_returns_with_its_world(home, tmp_path, seed):
    bot, port, first = home, free_port(), {"save_dir": tmp_path / "first", "seed": 1}
    grow_older(first["save_dir"], OLD)
    async with serving(bot, port, **first) as world:
        for item, cell in (("chest", CHEST), ("oak_planks", PLANK)):
            await world.give(NAME, item)
            await done(bot, "place", item=item, **xyz(cell))
        await done(bot, "name_place", name="quarry")
        await done(bot, "remember", text="Alex likes sheep")
        await world.set_block((8, 64, 8), "oak_planks")
        waiting = (await bot.do("dig", x=8, y=64, z=8))["evidence"]["escalation"]

    friends = {CHEST: "chest", PLANK: "oak_planks", (8, 64, 8): "oak_planks"}
    async with serving(bot, port, friends, seed=seed) as world:
        await leaves_the_friends_things_alone(world, bot, [PLANK])
        assert (await number(bot), await places(bot)) == (2, [])
        assert "sheep" in str(await bot.do("recall", about="sheep"))
        # What was asked about the old world's block is no leave to break the new world's.
        with pytest.raises(CrofterError, match=f"No escalation {waiting} is pending"):
            await bot.verb("decide", id=waiting, decision="approved")
        assert await world.changes(by=NAME) == []
        await bot.stop()
        assert [each["present"] for each in (await bot.cli("worlds", "--json")).json] == [False, True]
        await bot.start()
        assert "number 2, of 2" in (await bot.cli("status")).out

    async with serving(bot, port, **first) as world:
        assert (await number(bot), await places(bot)) == (1, ["quarry"])
        assert waiting in [each["id"] for each in await bot.verb("escalations")]
        await done(bot, "dig", **xyz(PLANK))
        assert await world.block(PLANK) == "air"
    (notice,) = told(bot)
    assert "crofter worlds same 1" in notice


@pytest.mark.parametrize("spawn", [None, (300, 64, 0)], ids=["in sight", "out of sight"])
async def test_a_reset_is_noticed_by_a_home_that_never_recorded_its_world(tmp_path, spawn):
    bot = BotHome(tmp_path)
    async with await Scene.open(spawn=spawn) as world:
        restore(HOMES / "format-1", bot, world)
        await world.set_blocks({CHEST: "chest", **dict.fromkeys(WALL[:4], "oak_planks")})
        try:
            await bot.start()
            if spawn:
                assert await number(bot) == 1
                await world.teleport(NAME, (30, 64, 0))
                await eventually(lambda: number(bot), 2)
                await eventually(bot.connected)
            await leaves_the_friends_things_alone(world, bot, WALL)
            assert (await number(bot), len(told(bot))) == (2, 1)

            assert "1 (present)" in (await bot.cli("worlds", "same")).out
            await bot.stop()
            await bot.start()
            await done(bot, "withdraw", item="diamond", **xyz(CHEST))
            assert await number(bot) == 1
            assert "3 (present)" in (await bot.cli("worlds", "new")).out
            assert "no world 7" in (await bot.cli("worlds", "same", "7")).err
        finally:
            await bot.stop()
    assert "Traceback" not in bot.output


@pytest.mark.parametrize("sign", ["its things", "a plank"])
async def test_a_reset_that_is_older_and_has_the_same_seed_costs_no_friend_a_chest(home, tmp_path, sign):
    bot, port = home, free_port()
    async with serving(bot, port, seed=1) as world:
        for item, cell in (("chest", CHEST), ("oak_planks", PLANK))[: 2 if sign == "a plank" else 1]:
            await world.give(NAME, item, 2 if sign == "its things" else 1)
            await done(bot, "place", item=item, **xyz(cell))
        await done(bot, "name_place", name="quarry")
        (record,) = bot.root.glob("state/*/worlds.jsonl")
        if sign == "its things":
            await eventually(record.read_text, lambda text: '"has_things": true' in text)
    await bot.stop()
    if sign == "a plank":
        # As the first format left it.
        record.unlink()

    grow_older(tmp_path / "second", OLD)
    async with serving(bot, port, {CHEST: "chest"}, seed=1, save_dir=tmp_path / "second") as world:
        await leaves_the_friends_things_alone(world, bot, [CHEST])
        assert (await number(bot), await places(bot)) == ((1, ["quarry"]) if sign == "a plank" else (2, []))
    assert len(told(bot)) == 1


@pytest.mark.parametrize("hidden", ["zero", "random"])
async def test_a_server_that_hides_its_seed_stays_one_world(home, hidden):
    async with serving(home, free_port(), manners=Manners(hidden_seed=hidden)) as world:
        await done(home, "name_place", name="quarry")
        await home.stop()
        await home.start()
        await world.control("resend_world", player=NAME)
        await world.catches_up(NAME)
        await eventually(home.connected)
        assert (await number(home), await places(home), told(home)) == (1, ["quarry"], [])


async def test_after_a_restored_backup_it_keeps_its_memory_but_not_what_it_placed_since(home, tmp_path):
    bot, port, save, backup = home, free_port(), tmp_path / "save", tmp_path / "backup"
    grow_older(save, OLD)
    async with serving(bot, port, save_dir=save) as world:
        await world.give(NAME, "oak_planks", 2)
        await done(bot, "place", item="oak_planks", **xyz(PLANK))
    grow_older(save, 24_000)
    shutil.copytree(save, backup)
    grow_older(save, 24_000)
    async with serving(bot, port, save_dir=save) as world:
        await done(bot, "place", item="oak_planks", **xyz(LATER))

    async with serving(bot, port, {LATER: "oak_planks"}, save_dir=backup) as world:
        assert ended(await bot.do("dig", **xyz(LATER))) == ("escalated", "part_of_a_build")
        await done(bot, "dig", **xyz(PLANK))
        assert [change.position for change in await world.changes(by=NAME)] == [PLANK]
        assert await number(bot) == 1
    (notice,) = told(bot)
    assert "gone back" in notice


async def test_each_world_behind_a_proxy_has_its_own_memory_on_one_connection(home):
    survival = {"name": "minecraft:overworld", "seed": 11, "age": OLD}
    async with stage() as server:

        async def moves(how, **level):
            count = len(home.journal("rejoined"))
            await server.behave(level={**survival, **level})
            await how()
            await eventually(lambda: len(home.journal("rejoined")), count + 1)
            return await number(home), await places(home)

        await server.behave(level=survival)
        await home.start(MC_HOST="127.0.0.1", MC_PORT=server.port)
        await done(home, "name_place", name="quarry")
        waiting = await home.do("wait", wait=False, seconds=60)
        assert await moves(server.reconfigure, seed=22, age=3 * OLD) == (2, [])
        assert ended(await home.verb("jobs", id=waiting["job"])) == ("cancelled", "stopped")
        await done(home, "name_place", name="lobby")
        assert await moves(server.reconfigure) == (1, ["quarry"])
        assert (await moves(server.respawn, name="minecraft:the_nether"))[0] == 1
        assert (await home.verb("status"))["dimension"] == "the_nether"
        assert await moves(server.respawn) == (1, ["quarry"])
        assert await moves(server.respawn, name="minecraft:mining") == (3, [])
        assert await moves(server.log_in_again, seed=22, age=3 * OLD) == (2, ["lobby"])
        assert len(server.all("handshake")) == 1
        await server.say(text="Welcome to the lobby")
        await eventually(lambda: [each["text"] for each in home.journal("notice")], ["Welcome to the lobby"])
    assert len(told(home)) == 2


@pytest.mark.parametrize("version", ["1.18.2", "1.20.4", "26.1"])
async def test_the_level_is_read_in_each_layout_of_the_packets(tmp_path, version):
    level = {"name": "minecraft:overworld", "seed": "-8913466909937400889", "age": 2**33}
    async with stage(version) as server:
        await server.behave(level=level)
        async with InProcessBot(tmp_path, server.port) as bot:
            await bot.notes("joined")
            assert (await bot.body.ask(LevelQuery())).items() >= level.items()
