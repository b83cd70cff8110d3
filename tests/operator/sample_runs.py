"""Runs of a skill as the recorder would leave them, with all that a surface may show of one."""

from dataclasses import replace

from PIL import Image

from crofter.core.audience import EVERYONE
from crofter.learning.evidence.runs import Run

RED, BLUE = (200, 0, 0), (0, 0, 200)


async def ran(bot, skill, *, failed=False, pictured=False, **more):
    run = Run(
        *(bot.gate.services.clock.stamp(), skill.name, skill.digest, "play.example.org", "00000000", {"count": 3}),
        *("verified", "goal_met", f"finished {skill.name}"),
        audience=EVERYONE,
        seconds=12,
        changed="broke 3 sand",
        materials="gained 3 sand",
    )
    if failed:
        run = replace(run, status="failed", reason="goal_not_met", detail="I gained 1 of 3 sand", own_fault=True)
        run = replace(run, changed="broke 1 sand", materials="", steps=["dig x=1 y=63 z=2: out_of_reach, too far"])
    if pictured:
        (folder := bot.home.skill_state / "pictures").mkdir(parents=True, exist_ok=True)
        for name, colour in (("before.png", RED), ("after.png", BLUE)):
            Image.new("RGB", (320, 200), colour).save(folder / name)
        run = replace(run, pictures=["before.png", "after.png"])
    await bot.library.record(skill, replace(run, **more))
