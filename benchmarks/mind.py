"""What a summons and an idle hour cost in model calls, how soon the bot sets off, and what a year of memory adds.

.venv/bin/python -m benchmarks.mind [--summons N] [--idle-hours H]

It uses the shipped skills and a scripted model. Characters are those of the tools and messages as JSON, and the new
ones are those after the prefix that a request shares with the one before. The year is 7,300 notes, 20 players met
daily, 60 places and 365 days of journal.
"""

import argparse
import asyncio
import json
import math
import os
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

from benchmarks.ageing import age
from benchmarks.figures import Figure, report
from crofter.mind.model.client import DRAFTING
from tests.support.home import NAME, BotHome
from tests.support.model import ScriptedModel, calls
from tests.support.scene import Actor, Scene, eventually

MOST_LETTERS, MOST_DIFFERING, LONGEST_DELAY_MS, MOST_IDLE_CALLS, MOST_GROWTH = 9000, 1500, 150, 4, 1.2
IDLE_SPEED = 20
WARM_UP = 3
CARRIED = "bread cobblestone dirt oak_log oak_planks stick torch coal wheat wheat_seeds stone_axe iron_pickaxe".split()  # noqa: SIM905


@dataclass
class Stage:
    world: Scene
    home: BotHome
    model: ScriptedModel
    alex: Actor | None = None
    delays: list[float] = field(default_factory=list)

    async def summon(self, number: int) -> None:
        """Times from before the player's line is sent until the server has seen the bot move."""
        assert self.alex
        x, z = (3, -3)[number % 2], number % 5 - 2
        self.model.on("come to", calls("goto", x=x, y=64, z=z))
        start, began = await self.world.position(NAME), time.monotonic()
        await self.alex.say(f"come to {x} 64 {z}")
        async with asyncio.timeout(60):
            while math.dist(await self.world.position(NAME), start) < 0.01:  # noqa: ASYNC110
                await asyncio.sleep(0.004)
        taken = time.monotonic() - began
        await self.alex.hears("I'm here", sender=NAME)
        self.delays.append(1000 * taken)
        # Until it stands still, and the outbox would not hold its next line back.
        await asyncio.sleep(0.6)

    def prompts(self) -> list[str]:
        """As JSON, in the order in which providers cache them."""
        return [json.dumps([body["tools"], body["messages"]], ensure_ascii=False) for body in self.model.turns]

    def turn_ms(self) -> float:
        """From hearing the line to the gate's record of the call, with the scripted model's round trip."""
        heard = [datetime.fromisoformat(each["ts"]) for each in self.home.journal("heard")]
        called = [datetime.fromisoformat(each["ts"]) for each in self.home.journal("call")]
        # An aged journal has calls from before this run.
        called = [each for each in called if each >= heard[0]]
        return median(
            1000 * (end - began).total_seconds() for began, end in [*zip(heard, called, strict=True)][WARM_UP:]
        )


@asynccontextmanager
async def staged(*, aged: bool = False, settings: dict[str, object], **options: object) -> AsyncIterator[Stage]:
    with tempfile.TemporaryDirectory() as folder:
        async with await Scene.open(**options) as world, ScriptedModel() as model:
            home = BotHome(Path(folder)).found(skills=True)
            home.use_world(world)
            home.use_model(model)
            if aged:
                age(home.root / "state" / f"127.0.0.1_{world.port}", years=1)
            try:
                await home.start(**settings)
                yield Stage(world, home, model)
            finally:
                await home.stop()


async def summonses(count: int) -> list[Figure]:
    """A new bot and an old one take turns, so that both meet the same load."""
    shared = {"settings": {"CHAT_RATE_LIMIT_PER_MIN": 600, "NARRATION": "off"}, "speed": 1.0}
    async with staged(**shared) as new, staged(aged=True, **shared) as old:
        for stage in (new, old):
            for item in CARRIED:
                await stage.world.give(NAME, item, 1 if "_" in item else 32)
            stage.alex = await stage.world.add_player("Alex", at=(10, 64, 0))
            await stage.home.sees("Alex")
        for number in range(WARM_UP + count):
            for stage in (new, old):
                await stage.summon(number)
        prompts, aged = new.prompts(), old.prompts()
        assert "said:" in aged[-1], "the old bot recalled nothing"
        turns = new.turn_ms(), old.turn_ms()
    per_summons, letters = len(new.model.requests) / (WARM_UP + count), max(map(len, prompts + aged))
    pairs = [pair for sent in (prompts, aged) for pair in zip(sent, sent[1:], strict=False)]  # noqa: RUF007
    differing = max(len(pair[1]) - len(os.path.commonprefix(pair)) for pair in pairs)  # noqa: RUF071
    delay = median(new.delays[WARM_UP:])
    sizes = median(map(len, prompts)), median(map(len, aged))

    def growth(measure: str, young: float, elder: float) -> Figure:
        return Figure(
            measure,
            f"{young:.0f} -> {elder:.0f} ({elder / young:.2f}x)",
            f"<= {MOST_GROWTH}x",
            elder <= young * MOST_GROWTH,
        )

    return [
        Figure("Model calls for a summons", f"{per_summons:g}", "1", per_summons == 1, "Mindcraft: 2"),
        Figure(
            "Characters, with tools: first, most",
            f"{len(prompts[0])}, {letters}",
            f"<= {MOST_LETTERS}",
            letters <= MOST_LETTERS,
            "Mindcraft: 19,000",
        ),
        Figure(
            "Most characters after the shared prefix",
            str(differing),
            f"<= {MOST_DIFFERING}",
            differing <= MOST_DIFFERING,
        ),
        Figure(
            "Chat line to first step, median (ms)", f"{delay:.0f}", f"<= {LONGEST_DELAY_MS}", delay <= LONGEST_DELAY_MS
        ),
        growth("Prompt after a year (characters)", *sizes),
        growth("Turn after a year, median (ms)", *turns),
    ]


async def idling(hours: float) -> list[Figure]:
    settings = {"IDLE_AFTER_SECONDS": 0}
    async with staged(settings=settings, flat=False, seed=0, speed=IDLE_SPEED, daylight_cycle=True) as stage:
        await eventually(lambda: stage.home.journal("call"), what="idle life to begin")
        await asyncio.sleep(hours * 3600 / IDLE_SPEED)
        usage = [each for each in stage.home.journal("model_usage") if not each["purpose"].endswith(DRAFTING)]
        jobs = sum(call["root"] for call in stage.home.journal("call"))
    times = [datetime.fromisoformat(each["ts"]) for each in usage]
    most = max((sum(start <= each < start + timedelta(hours=1) for each in times) for start in times), default=0)
    return [
        Figure(f"Jobs and model calls in {hours:g} idle hours", f"{jobs}, {len(usage)}"),
        Figure(
            "Most model calls in any idle hour",
            str(most),
            f"<= {MOST_IDLE_CALLS}",
            most <= MOST_IDLE_CALLS,
            "Mindcraft: up to 26 a minute",
        ),
    ]


async def measure(summons: int, idle_hours: float) -> list[Figure]:
    return (await summonses(summons) if summons else []) + (await idling(idle_hours) if idle_hours else [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--summons", type=int, default=15)
    parser.add_argument("--idle-hours", type=float, default=2)
    figures = asyncio.run(measure(**vars(parser.parse_args())))
    report(figures)


if __name__ == "__main__":
    main()
