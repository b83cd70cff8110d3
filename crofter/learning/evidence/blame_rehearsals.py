"""Finds whose fault a failure was by rehearsing its scene, with nobody interfering and nothing missing.

Only a rehearsal that fails too, with no excuse left, counts against the skill.
"""

import asyncio
import contextlib
import logging
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from crofter.core.boxes import Box
from crofter.core.effects import Broke
from crofter.core.errors import CrofterError
from crofter.core.tasks import Tasks
from crofter.core.values import Effect, Ended, Outcome, Status
from crofter.game.farming import RIPE_AT
from crofter.kernel.action import Context
from crofter.learning.evidence.blame import Lack, has_given_up, lacks
from crofter.learning.evidence.runs import Run
from crofter.learning.library import Library
from crofter.learning.rehearsal.runner import RehearsalRunner
from crofter.learning.rehearsal.scene import Fill, Scene
from crofter.learning.rehearsal.supplies import supplied
from crofter.learning.rehearsal.unmodelled import rules_out
from crofter.learning.running.execution import FinishedRun

MOST_OPEN = 4
"""Each holds a copy of the land."""
MOST_AN_HOUR, MOST_A_DAY_OF_A_VERSION = 12, 6
MOST_REHEARSALS = 3
_HOUR, _DAY = 3600, 24 * 3600

IN_DOUBT = "the cause is in doubt, and no rehearsal of that scene has ended"
TOO_MANY = "the cause is in doubt, and too many failures have been rehearsed recently"
UNREHEARSABLE = "the cause is in doubt, and that scene could not be rehearsed"
UNSETTLED = "the cause is still in doubt after a rehearsal of that scene"


class BlameRehearsals:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._tasks = Tasks()
        self._one_at_a_time = asyncio.Lock()
        self._open = 0
        self._opened: deque[tuple[float, str]] = deque(maxlen=24 * MOST_AN_HOUR)
        """When, and for which version."""

    async def run(self) -> None:
        try:
            await asyncio.Event().wait()
        finally:
            await self._tasks.cancel_all()

    def open(self, context: Context, finished: FinishedRun, run: Run) -> str:
        """Returns at once, with the run's `blame` until a verdict is recorded."""
        now = context.services.clock.monotonic()
        this_hour = sum(now - then < _HOUR for then, _ in self._opened)
        today = sum(now - then < _DAY and digest == run.digest for then, digest in self._opened)
        if self._open >= MOST_OPEN or this_hour >= MOST_AN_HOUR or today >= MOST_A_DAY_OF_A_VERSION:
            return TOO_MANY
        self._opened.append((now, run.digest))
        # Before anything is awaited, so that no change of the land is missed.
        following = contextlib.ExitStack()
        following.enter_context(finished.snapshot.following())
        self._open += 1

        def close(_: object) -> None:
            following.close()
            self._open -= 1

        self._tasks.start(self._find_blame(context, finished, run, following)).add_done_callback(close)
        return IN_DOUBT

    async def _find_blame(
        self, context: Context, finished: FinishedRun, run: Run, following: contextlib.ExitStack
    ) -> None:
        try:
            with following:
                scene, copy = await finished.snapshot.rebuild(finished.outcome.effects)
            is_there = (await context.body.observe()).dimension == copy.dimension
            runner = RehearsalRunner(context.services, context.job.origin, _alone(scene, finished), copy)
            async with self._one_at_a_time:
                is_possible = is_there and not rules_out(copy)
                own_fault, blame = await self._rehearse(runner, finished) if is_possible else (False, UNREHEARSABLE)
        except (Ended, CrofterError) as error:
            logging.getLogger(__name__).warning("A failure of job %s could not be rehearsed: %s", run.job, error)
            own_fault, blame = False, UNREHEARSABLE
        # A private skill may have been forgotten meanwhile, with all its runs.
        if self._library.runs.tally(finished.skill).uses:
            verdict = Run(run.ts, run.skill, run.digest, run.server, run.job, {}, "verdict", "", "", verdict_on=run.id)
            await self._library.record(finished.skill, replace(verdict, own_fault=own_fault, blame=blame))

    async def _rehearse(self, runner: RehearsalRunner, finished: FinishedRun) -> tuple[bool, str]:
        """Whether it was the skill's own fault, and how that was found."""
        assert runner.copy
        services, missing = runner.services, lacks(finished.steps)
        facts = (await services.body.block_data(), await services.body.item_data())
        for _ in range(MOST_REHEARSALS):
            scene = await asyncio.to_thread(supplied, runner.scene, runner.copy, missing, _in_use(finished), *facts)
            is_supplied = scene != runner.scene
            rehearsal = await replace(runner, scene=scene).rehearse(
                finished.skill, finished.arguments, self._library.callees(finished.skill), 0
            )
            how = "in a rehearsal of that scene, with nobody interfering" + " and what it lacked supplied" * is_supplied
            if rehearsal.verified:
                return False, f"it succeeded {how}"
            if rehearsal.status is Status.UNKNOWN:
                return False, UNREHEARSABLE
            if _proves_fault(
                rehearsal, finished.outcome, scene.blocks[len(runner.scene.blocks) :], is_supplied=is_supplied
            ):
                return True, f"it failed again {how}"
            # With the ore, it may turn out to lack the pickaxe.
            if not (
                more := [lack for each in rehearsal.evidence.get("lacks", ()) if (lack := Lack(*each)) not in missing]
            ):
                break
            missing += more
        return False, UNSETTLED


def _proves_fault(rehearsal: Outcome, live: Outcome, added: Sequence[Fill], *, is_supplied: bool) -> bool:
    seen = rehearsal.evidence
    if not seen.get("own_fault") or seen["lacks"] or seen["found_no_goods"]:
        return False
    # A mishap that the server did not have may be the copy's doing, or that of what was added to it.
    if set(seen["setbacks"]) - set(live.evidence["setbacks"]):
        return False
    for broke in (effect for effect in rehearsal.effects if isinstance(effect, Broke)):
        alike = [fill for fill in added if fill.block == broke.name]
        # It passed them over for others, so it may work in one field only.
        if alike and broke.within and not any(fill.at in Box(*broke.within) for fill in alike):
            return False
        # Goals do not count a block of its own, unless it is a crop.
        if broke.name not in RIPE_AT and any(fill.own for fill in alike):
            return False
    # What was supplied may not be where the skill works, and the copy may lack what it worked on.
    return not (has_given_up(rehearsal) and (is_supplied or live.effects))


def _alone(scene: Scene, finished: FinishedRun) -> Scene:
    """Without the players and the litter that it has no use for. Even a scripted player picks up drops."""
    told = (finished.arguments, finished.outcome.evidence["goal"], *(call.args for call, _ in finished.steps))
    named = set(re.findall(r"[\w.]+", str(told).lower()))
    players = {name: at for name, at in scene.players.items() if name.lower() in named}
    return scene.model_copy(
        update={"players": players, "drops": scene.drops if Effect.COLLECT in finished.allowed else ()}
    )


def _in_use(finished: FinishedRun) -> set[str]:
    """The blocks that it looked for or broke."""
    sought = (call.args.get("name") for call, _ in finished.steps)
    return {name for name in sought if isinstance(name, str)} | {effect.name for effect in finished.outcome.effects}
