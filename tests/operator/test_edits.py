"""Files that are saved while the bot runs."""

import asyncio

from crofter.assembly import assemble
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.operator.service import Operator, open_surfaces
from crofter.operator.setup import watcher
from tests.support.scene import eventually


async def test_an_edit_is_told_as_not_in_force_or_as_broken_and_the_rails_stay(home, monkeypatch):
    monkeypatch.setattr(watcher, "LOOK_SECONDS", 0.01)
    home.write("rules.yaml", "build_margin: 6\n")
    operator = Operator(assemble(Home(home.root), Settings()), running=True)

    async def told_after(file, text):
        before = len(home.journal("tell_operator"))
        await asyncio.to_thread(home.write, "draft", text)
        (home.root / "draft").replace(home.root / file)
        return (await eventually(lambda: home.journal("tell_operator")[before:]))[0]["text"]

    (home.root / "prompts").mkdir(exist_ok=True)
    async with open_surfaces(operator, {"edits": watcher.watch_edits}):
        assert "rules.yaml has changed, and is not in force" in await told_after("rules.yaml", "build_margin: 8\n")
        assert "rules.yaml, line 1: unknown key" in await told_after("rules.yaml", "build_margn: 8\n")
        assert ".env has changed" in await told_after(".env", "MAX_TRAVEL_BLOCKS=50\n")
        assert "persona.md, line 1" in await told_after("prompts/persona.md", "You are $nam.\n")
    assert operator.bot.gate.services.rules.build_margin == 6


async def test_an_emptied_rules_file_is_warned_of(world, home):
    home.write("rules.yaml", "\n")
    home.use_world(world)
    await home.start()
    assert "rules.yaml is missing or empty" in home.output
