"""Makes each fault that the kills look for happen on purpose, to show that the checks can fail."""

from tests.scenarios.kills.workloads import Undoing
from tests.support.home import NAME
from tests.support.scene import eventually


async def commit_every_fault(series):
    """It spoils the home, and leaves the bot stopped."""
    bot, world = series.bot, series.world
    doing = Undoing(trial := await series.begin())
    await doing.remember(f"{trial.name} is to be lost")
    await trial.stock("paper", 2, may_give=1)
    await trial.stock("dirt", 2)
    trial.cells.add(trial.at(2, 0, 2))
    for _ in range(2):
        await trial.do("give", player="Alex", item="paper")
        await trial.do("place", item="dirt", **trial.xyz(2, 0, 2))
        await trial.do("dig", **trial.xyz(2, 0, 2))
        await trial.do("say", text=f"Said in {trial.name}")
    await eventually(
        lambda: world.chat_log(NAME), lambda said: [each.text for each in said].count(f"Said in {trial.name}") == 2
    )

    # A child of git's outlives the bot.
    bot.write(".git/hooks/reference-transaction", "#!/bin/sh\nsleep 300 >/dev/null 2>&1 &\n")
    await bot.verb("keep_skill", name=trial.name)
    # Scaffolding of which the bot has no record.
    await world.set_block(trial.at(5, 0, 5), "dirt")
    doing.before, doing.at_the_kill = {}, await doing.standing()
    await series.kill(whole_family=False, patience=0.2)
    (bot.root / ".git/hooks/reference-transaction").unlink()

    (notes,) = bot.root.glob("state/*/notes.jsonl")
    notes.write_bytes(notes.read_bytes()[:-20] + b"\n")
    assert await series.start()
    await trial.audit()
    await doing.follow_up()
    await bot.stop()
    series.audit_files()

    bot.write("state/format.json", '{"v": 999}')
    await series.start()
