"""The process of one rehearsal: a throwaway home, a fast practice world, and the same body and gate as the live bot's.

It reads one request on standard input and answers it, as `core/child.py` describes, and gives up when that input ends.
"""

import asyncio
import base64
import contextlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from crofter.assembly import assemble
from crofter.body.connection import Connection
from crofter.body.operations import SurveyQuery
from crofter.core.address import Address
from crofter.core.boxes import Box, cell_of
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.core.tasks import Tasks, first_of
from crofter.core.values import Call, Json, Origin, Outcome, Status
from crofter.kernel.action import Action, Context
from crofter.kernel.registry import Registry
from crofter.learning.blame import has_found_no_goods, is_own_fault, lacks
from crofter.learning.rehearsal import setting, sizing_up
from crofter.learning.rehearsal.gaps import find_gap
from crofter.learning.rehearsal.runner import INCONCLUSIVE, Cue
from crofter.learning.rehearsal.scene import REMEMBERED
from crofter.learning.running import as_action
from crofter.learning.sketching import sketch
from crofter.learning.skill import Skill
from crofter.learning.trial import CALLERS, Trial
from crofter.operator.bot import Bot
from crofter.practice.world import PracticeWorld, WorldOptions

MOST_LAG = 0.1
_FROM_LAG = {"timed_out", "rejected_by_server", "no_answer", "path_blocked", "stuck", "disconnected", "animal_gone"}


class _Cast:
    """The skills of this rehearsal, in place of the library. Their runs are recorded nowhere."""

    def __init__(self, cue: Cue, registry: Registry) -> None:
        self._skills = {name: Skill.read(name, files) for name, files in cue.skills.items()}
        self._registry = registry
        self.pictures: Sequence[bytes] = ()
        """Of the outermost run."""

    def names(self) -> Iterable[str]:
        return self._skills

    def may_talk(self, name: str) -> bool:
        return True

    async def action_for(self, call: Call, origin: Origin) -> Action | None:
        skill = self._skills.get(call.action)
        return await as_action(skill, call.args, self._registry, self._blame) if skill else None

    async def _blame(self, context: Context, trial: Trial, outcome: Outcome) -> Outcome:
        if not CALLERS.get() and (draw := await sketch(context.services, trial.rewind, context.job.origin.shown_to)):
            self.pictures = await asyncio.to_thread(draw)
        found: Json = {"own_fault": is_own_fault(outcome, trial.steps, trial.chosen)}
        if not outcome.verified:
            found |= {"lacks": lacks(trial.steps), "found_no_goods": has_found_no_goods(outcome, trial.steps)}
        return replace(outcome, evidence={**outcome.evidence, **found})


async def play(cue: Cue) -> Any:
    async with _set_up(cue) as (world, bot, left_out):
        if cue.ask == "situation":
            return await sizing_up.situation(bot.gate.services, cue.origin.shown_to)
        if cue.contract:
            return await sizing_up.objection(bot.gate.services, cue.contract, cue.arguments, cue.origin)
        cast = bot.gate.registry.skills
        assert isinstance(cast, _Cast)
        outcome = await _run(cue, world, bot, left_out)
        return {**outcome.to_json(), "pictures": [base64.b64encode(png).decode() for png in cast.pictures]}


async def _run(cue: Cue, world: PracticeWorld, bot: Bot, left_out: list[str]) -> Outcome:
    before, start = await world.status(), (await world.track(cue.username))[-1].position
    job = await bot.gate.submit(Call(cue.skill, cue.arguments), cue.origin)
    outcome, after = await job.finished(), await world.status()
    is_there = cue.username in await world.players()
    reasons = {outcome.reason, *outcome.evidence.get("setbacks", ())}
    is_behind = after.skipped_ticks - before.skipped_ticks > MOST_LAG * (after.age - before.age)
    evidence: Json = {
        **outcome.evidence,
        "start": cell_of(start),
        "carries": dict(await world.inventory(cue.username)) if is_there else {},
        "changed": len(await world.changes(by=cue.username)),
        "lagged": is_behind and bool(reasons & _FROM_LAG),
    }
    gap = find_gap(outcome, cue.copied, left_out, (str(call) for call, _ in job.steps))
    track = await world.track(cue.username) if is_there else []
    if cue.copied and not outcome.verified and any(cell_of(step.position) not in cue.copied.extent for step in track):
        gap = "it went beyond the land that was copied"
    if gap and outcome.status is Status.FAILED:
        return Outcome(Status.UNKNOWN, INCONCLUSIVE, f"{gap} ({outcome.detail})", evidence, outcome.effects)
    return replace(outcome, evidence=evidence)


@contextlib.asynccontextmanager
async def _set_up(cue: Cue) -> AsyncIterator[tuple[PracticeWorld, Bot, list[str]]]:
    async with contextlib.AsyncExitStack() as stack:
        home = Home(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="crofter-rehearsal-"))))
        bridge = await Connection.open(Clock(cue.speed))
        stack.push_async_callback(bridge.close)
        world = await stack.enter_async_context(await PracticeWorld.start(_options(cue, home.root / "land.json")))
        bot, tasks = _understudy(cue, home, world.port), Tasks()
        left_out = await setting.set_land(world, cue.scene, cue.copied)
        stack.push_async_callback(tasks.cancel_all)
        stack.push_async_callback(bot.gate.services.jobs.cancel_all, "the end of the rehearsal")
        tasks.start(bot.presence.stay(Address(world.host, world.port), bridge))
        if not (joined := await bot.presence.join()).verified:
            raise CrofterError(joined.detail)
        lacking = await setting.set_bot(world, cue.username, cue.scene, cue.seed)
        if lacking and not cue.copied:
            raise CrofterError(f"The scene's inventory has {lacking[0]}, which is no item or has no room.")
        await _until_it_sees(bot, world, cue)
        yield world, bot, [*left_out, *lacking]


def _options(cue: Cue, land: Path) -> WorldOptions:
    copy = cue.copied
    if copy:
        land.write_text(json.dumps(copy.columns))
    return WorldOptions(
        flat=True,
        copy=land if copy else None,
        spawn=copy.spawn if copy and copy.spawn in copy.extent else cue.scene.start,
        speed=cue.speed,
        view_distance=4,
        spawn_mobs=False,
    )


def _understudy(cue: Cue, home: Home, port: int) -> Bot:
    settings = Settings.model_validate(
        {
            "MC_HOST": "127.0.0.1",
            "MC_PORT": port,
            "MC_USERNAME": cue.username,
            "MAX_TRAVEL_BLOCKS": cue.max_travel_blocks,
            "PRACTICE_SPEED": cue.speed,
        }
    )
    state = home.state / settings.server_key
    state.mkdir(parents=True)
    files = {cue.rules_file: home.rules_file}
    if cue.copied:
        files |= {cue.copied.memory / name: state / name for name in REMEMBERED}
    for source, target in files.items():
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(source, target)
            if cue.copied and source.name in cue.copied.memory_until:
                os.truncate(target, min(cue.copied.memory_until[source.name], target.stat().st_size))
    bot = assemble(home, settings, partial(_Cast, cue))
    setting.set_memory(bot.gate.services, cue.scene)
    return bot


async def _until_it_sees(bot: Bot, world: PracticeWorld, cue: Cue) -> None:
    """What it was given must not count as gained, and the land must have arrived."""
    body, (x, y, z) = bot.gate.services.body, cue.scene.start
    corners = [(x + dx, y, z + dz) for dx in (-32, 32) for dz in (-32, 32)]
    boxes = [Box(corner, corner).to_json() for corner in corners]
    # The time of day comes once a second.
    await world.wait_ticks(21)
    for _ in range(100):
        land = await body.ask(SurveyQuery(at=cue.scene.start, boxes=boxes))
        if "0" not in land["boxes"] and (await body.observe()).inventory == await world.inventory(cue.username):
            return
        await world.wait_ticks(5)


async def main() -> None:
    reader = asyncio.StreamReader(limit=64 * 1024 * 1024)
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    if not (line := await reader.readline()):
        return
    request = json.loads(line)
    try:
        reply = {"result": await first_of(play(Cue.model_validate_json(request["cue"])), reader.read())}
    except CrofterError as error:
        reply = {"error": str(error)}
    if not reader.at_eof():
        print(json.dumps({"id": request["id"], **reply}), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
