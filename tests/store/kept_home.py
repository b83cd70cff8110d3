"""A home as a release left it, with what the bot then said of it. Later releases must say the same.

.venv/bin/python -m tests.store.kept_home

That adds the home of today's format to tests/store/homes/. All the talk in it is model-written.
To change a format, raise `FORMAT` in crofter/store/disk.py, make the old homes pass unedited, and then run this.
"""

import asyncio
import json
import shutil
import tempfile
from pathlib import Path

from crofter.store.diary import CLOSING
from crofter.store.disk import FORMAT
from tests.operator.telegram_server import BotApi
from tests.support import drafts
from tests.support.home import NAME, BotHome
from tests.support.model import ScriptedModel, calls
from tests.support.scene import Scene, eventually

HOMES = Path(__file__).parent / "homes"
WALL = [(x, y, 6) for x in (3, 4, 5) for y in (64, 65)]
OWNERS_CHAT = 11
_SERVER = "server"
_OF_A_SKILL = ("name", "status", "reviewed", "verified_runs", "digest", "branch", "problem", "usage")
# These belong to one machine or one run.
_NOT_KEPT = shutil.ignore_patterns("*.lock", "*.git", "*.log", "program.json", "README.md")


async def answers(bot, day):
    """What it says of its past. Nothing here changes with the date or the world."""
    said = {verb: await bot.verb(verb) for verb in ("memory", "areas", "projects", "builds", "schematics", "turns")}
    said["driver"] = await bot.verb("driver")
    said["skills"] = [{key: skill[key] for key in _OF_A_SKILL} for skill in await bot.verb("skills")]
    said["places"] = (await bot.do("places"))["evidence"]
    said["chests"] = (await bot.do("recall", about="bread"))["evidence"]
    said["base"] = (await bot.verb("idle"))["base"]
    said["diary"] = (await bot.verb("diary", date=day))["text"].partition(CLOSING)[0]
    said["why"] = await bot.verb("why", id="1")
    return said


def restore(kept, bot, world):
    """Makes it the home of that bot, with that world as its server."""
    bot.root.mkdir()
    bot.git("init", "--initial-branch=main")
    bot.git("fetch", "--update-head-ok", str(kept / "repository.bundle"), "refs/heads/*:refs/heads/*")
    bot.git("reset", "--hard")
    shutil.copytree(kept / "files", bot.root, dirs_exist_ok=True)
    (bot.root / "state" / _SERVER).rename(_state(bot, world))
    bot.use_world(world)


def _state(bot, world):
    return bot.root / "state" / f"127.0.0.1_{world.port}"


async def _done(bot, action, **args):
    job = await bot.do(action, **args)
    assert job["status"] == "verified", job


async def _work(world, bot):
    for item, count in {"oak_planks": 6, "chest": 1, "bread": 9, "diamond": 2, "iron_pickaxe": 1}.items():
        await world.give(NAME, item, count)
        await bot.carries(item, count)
    await _done(bot, "build", shape="wall 3x2", item="oak_planks", name="windbreak", x=3, y=64, z=6)
    await bot.verb("save_schematic", name="windbreak")
    await _done(bot, "place", item="chest", x=-3, y=64, z=6)
    await _done(bot, "deposit", item="bread", count=4)
    await _done(bot, "plot", name="house")
    await bot.verb("steer_project", do="start", name="moat", steps="wait seconds=600; obtain item=dirt count=8")
    await bot.verb("steer_project", do="pause", name="moat")


async def _talk(world, bot, model, telegram):
    alex = await world.add_player("Alex", at=(-6, 64, 0))
    await world.teleport(NAME, (0, 64, 0))
    await bot.sees("Alex")
    assert await alex.place("dirt", (-8, 64, 0))
    birthday = {"text": "Alex's birthday is on 3 May"}
    model.on("birthday", calls("do", "I will keep that in mind.", name="remember", args=birthday))
    lines = {
        f"{NAME}, my birthday is on 3 May": "in mind",
        '!remember text="Мост ведёт на север"': "remember that",
        "!name_place name=bridge": "bridge",
        "!give player=Alex item=diamond": "my operator",
    }
    for line, answer in lines.items():
        await alex.say(line)
        await alex.hears(answer)
    await bot.verb("decide", id=(await bot.verb("escalations"))[0]["id"], decision="denied")
    await _done(bot, "keepout", x=-200, z=40, radius=5)
    await _done(bot, "remember", text="The well is dry")
    await bot.verb("correct", id="3", text="The well is full")
    telegram.set_down(True)
    await alex.say("!give player=Alex item=diamond count=2")
    await eventually(lambda: bot.verb("escalations"))


async def _learn(world, bot, model):
    await _done(bot, "dig", x=2, y=63, z=-3)
    await bot.verb("keep_skill", name="dig-turf")
    for _ in range(3):
        await bot.verb("try_skill", name="dig-turf")
    await bot.verb("approve_skill", name="dig-turf")
    await bot.verb("retire_skill", name="tree-farming")
    await world.set_blocks({(x, 63, -8): "sand" for x in range(-2, 5, 2)})
    contract = f"name: dig-sand\ndescription: Digs sand.\narguments: {{count: 1}}\n{drafts.SAND_CONTRACT}"
    model.on_drafting(contract, drafts.SAND_CODE)
    await bot.verb("learn_skill", text="get sand")
    await eventually(lambda: bot.verb("jobs"), lambda jobs: all(job["status"] != "running" for job in jobs))


async def _keep(folder, kept):
    bot = BotHome(folder).found(skills=True)
    bot.write("rules.yaml", (bot.root / "rules.yaml").read_text().replace("may_give:\n", "may_give:\n  - paper\n", 1))
    bot.git("commit", "-am", "Allow gifts of paper")
    async with await Scene.open(speed=4) as world, ScriptedModel() as model, BotApi({OWNERS_CHAT}) as telegram:
        bot.use_world(world)
        bot.use_model(model)
        try:
            await bot.start(CHAT_RATE_LIMIT_PER_MIN=60, **telegram.settings(OWNERS_CHAT))
            await _work(world, bot)
            await _learn(world, bot, model)
            await _talk(world, bot, model, telegram)
            await bot.verb("driver", driver="operator")
            day = max(_state(bot, world).glob("journal/*.jsonl")).stem
            said = await answers(bot, day)
        finally:
            await bot.stop()
        _state(bot, world).rename(bot.root / "state" / _SERVER)
    for name in ("state", "schematics"):
        shutil.copytree(bot.root / name, kept / "files" / name, ignore=_NOT_KEPT)
    bot.git("bundle", "create", str(kept / "repository.bundle"), "--branches")
    (kept / "answers.json").write_text(json.dumps({"day": day, "answers": said}, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    if (todays := HOMES / f"format-{FORMAT}").exists():
        raise SystemExit(f"{todays} exists. A kept home is never made anew, since it stands for what users have.")
    with tempfile.TemporaryDirectory() as name:
        asyncio.run(_keep(Path(name), todays.absolute()))
