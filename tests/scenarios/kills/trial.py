"""One kill of the real bot: what it had acknowledged and been allowed to do, and what is found after its restart."""

import asyncio
import contextlib
import json
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from crofter.core.errors import CrofterError
from tests.support.home import NAME
from tests.support.scene import PATIENCE, eventually

CHECKS = {
    "restart": "Restarts that failed",
    "record": "Acknowledged records lost",
    "item": "Gifts repeated",
    "block": "Block changes repeated",
    "chat": "Chat lines repeated",
    "process": "Processes left over",
    "work": "Work left stuck, half done or with scaffolding",
    "file": "Damaged lines, calls without one outcome, tracebacks",
}
# Far enough apart that no trial's blocks are near another's.
_PLOT = 24
_QUIET_TICKS = 60
# Git holds a lock for microseconds. This holds it long enough to be hit, and counts as a step.
_SLOW_GIT = '#!/bin/sh\necho "$1" >> "{steps}"\nsleep 0.05\n'


@dataclass(frozen=True)
class Moment:
    step: int
    """So many lines after the request, counting those of the journal, the ledger and git's moves of a branch."""
    delay: float = 0
    """Seconds after that."""
    whole_family: bool = False
    """Whether its children are killed with it, as when a container is."""


@dataclass
class KillSeries:
    """One home and one world, through all the trials."""

    world: object
    bot: object
    model: object
    alex: object
    trials: list = field(default_factory=list)
    faults: dict = field(default_factory=lambda: defaultdict(set))
    start_seconds: float = 0
    _steps: int = 0
    _read_to: Counter = field(default_factory=Counter)

    @classmethod
    async def open(cls, world, bot, model):
        bot.use_world(world)
        bot.use_model(model)
        bot.environment.update(CHAT_RATE_LIMIT_PER_MIN="60", NARRATION="off", TMPDIR=str(bot.root.parent))
        bot.write("rules.yaml", "may_give: [bread, apple, carrot, paper]\n")
        bot.git("commit", "-am", "Allow some gifts")
        bot.write(hook := bot.root / ".git/hooks/reference-transaction", _SLOW_GIT.format(steps=_git_steps(bot)))
        hook.chmod(0o755)
        series = cls(world, bot, model, await world.add_player("Alex"))
        assert await series.start(), series.faults
        return series

    async def start(self):
        bot, began = self.bot, time.monotonic()

        async def is_back():
            # Until the file is this process's, its port may be anyone's.
            with contextlib.suppress(FileNotFoundError):
                is_its = json.loads((bot.root / "state/control.json").read_text())["pid"] == bot.process.pid
                return is_its and await bot.connected()

        await bot.launch()
        with contextlib.suppress(AssertionError):
            while bot.process.returncode is None and time.monotonic() - began < PATIENCE:
                if await is_back():
                    self.start_seconds = time.monotonic() - began
                    return True
                await asyncio.sleep(0.05)
        self.faults["restart"].add(f"after trial {len(self.trials)}: {bot.output[-300:]}")
        return False

    async def kill(self, *, whole_family, patience=PATIENCE):
        process = psutil.Process(self.bot.process.pid)
        # Stopped first, so that it starts no child between the count and the kill.
        process.suspend()
        family = process.children(recursive=True)
        _end([process, *(family if whole_family else [])])
        await self.bot.process.wait()

        def survivors():
            return {each for each in (*family, *_working_in(self.bot.root)) if _is_alive(each)}

        with contextlib.suppress(AssertionError):
            await eventually(survivors, set(), within=patience)
        self.faults["process"] |= {f"{each.name()} {each.pid}" for each in survivors()}
        _end(survivors())
        self.faults["file"] |= {self.bot.output} if "Traceback" in self.bot.output else set()
        await self.world.sees_leave(NAME)

    async def begin(self):
        """A trial on fresh ground."""
        row, column = divmod(len(self.trials), 10)
        trial = Trial(self, f"trial{len(self.trials)}x", (_PLOT * (9 - column if row % 2 else column), 64, _PLOT * row))
        self.trials.append(trial)
        for player, place in ((NAME, trial.at(0, 0, 0)), ("Alex", trial.at(-6, 0, 0))):
            await self.world.clear_inventory(player)
            await self.world.teleport(player, place)

        def has_arrived(status):
            places = (status["position"], status["players"].get("Alex"))
            return not status["inventory"] and all(place and trial.holds(place) for place in places)

        await eventually(lambda: self.bot.verb("status"), has_arrived)
        await eventually(
            lambda: self.bot.do("block_at", **trial.xyz(8, -1, 8)), lambda job: job["status"] == "verified"
        )
        return trial

    async def audit(self, trials):
        for trial in trials:
            for what, is_known in trial.records.items():
                if not await is_known():
                    self.faults["record"].add(f"{trial.name}: {what}")
        changes, said = await self.world.changes(by=NAME), await self.world.chat_log(NAME)
        watched = {cell for trial in self.trials for cell in trial.cells}
        for check, events in (
            ("block", [(each.position, each.before, each.after) for each in changes if each.position in watched]),
            ("chat", [each.text for each in said if "trial" in each.text]),
        ):
            self.faults[check] |= {str(event) for event, count in Counter(events).items() if count > 1}

    def audit_files(self):
        """After a clean stop."""
        bot, faults = self.bot, self.faults["file"]
        for path in bot.root.glob("state/**/*.jsonl"):
            for line in path.read_bytes().split(b"\n")[:-1]:
                try:
                    json.loads(line)
                except ValueError:
                    faults.add(f"{path.name}: {line[:80]}")
        outcomes = Counter(each["job"] for each in bot.journal("outcome") if each["root"])
        faults |= {f"job {each['job']}" for each in bot.journal("call") if outcomes[each["job"]] != 1}
        faults |= {path.name for path in bot.root.glob("state/**/*.damaged-*")}
        faults |= {log.read_text() for log in bot.root.glob("state/crofter.log*") if "Traceback" in log.read_text()}
        bot.git("fsck", "--no-dangling")

    def found(self):
        return {check: sorted(faults) for check, faults in self.faults.items() if faults}

    def steps(self):
        """How many there have been in all."""
        for path in (*self.bot.root.glob("state/*/journal/*"), *self.bot.root.glob("state/*/ledger.jsonl")):
            self._count(path)
        self._count(_git_steps(self.bot))
        return self._steps

    def _count(self, path):
        with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
            file.seek(self._read_to[path])
            self._steps += file.read().count(b"\n")
            self._read_to[path] = file.tell()


class Trial:
    def __init__(self, series, name, middle):
        self.series, self.name, self.middle = series, name, middle
        self.world, self.bot, self.model, self.alex = series.world, series.bot, series.model, series.alex
        self.records = {}
        """What the bot has acknowledged, each with a way to ask whether it still knows it."""
        self.cells = set()
        """Each may be changed in the same way only once."""
        self.was_answered = False
        self._stock, self._may_give = Counter(), Counter()

    def at(self, *offset):
        return tuple(middle + step for middle, step in zip(self.middle, offset, strict=True))

    def xyz(self, *offset):
        return dict(zip("xyz", self.at(*offset), strict=True))

    def holds(self, place):
        return all(abs(place[axis] - self.middle[axis]) < _PLOT / 2 for axis in (0, 2))

    async def stock(self, item, count, *, may_give=None):
        await self.world.give(NAME, item, count)
        await self.bot.carries(item, count)
        if may_give is not None:
            self._stock[item], self._may_give[item] = count, may_give

    async def do(self, action, **args):
        """Its outcome is a record, too."""
        return self.keep_outcome(await self.bot.do(action, **args))

    def keep_outcome(self, job):
        async def is_known():
            outcomes = self.bot.journal("outcome")
            return [each["status"] for each in outcomes if each["root"] and each["job"] == job["job"]] == [
                job["status"]
            ]

        assert job["status"] == "verified", job
        self.records[f"the outcome of job {job['job']}"] = is_known
        return job

    def expect(self, holds, what):
        if not holds:
            self.series.faults["work"].add(f"{self.name}: {what}")

    async def interrupt(self, work, moment):
        """Kills the bot at that moment of the work, or just after its answer if that comes first."""
        last_step, task = self.series.steps() + moment.step, asyncio.create_task(work)
        while not task.done() and self.series.steps() < last_step:
            await asyncio.wait([task], timeout=0.005)
        await asyncio.wait([task], timeout=moment.delay)
        if task.done():
            task.result()
            self.was_answered = True
        await self.series.kill(whole_family=moment.whole_family)
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError, CrofterError):
            await task

    async def settle(self):
        """Waits until whatever the bot does by itself is over."""

        async def is_quiet():
            jobs = await self.bot.verb("jobs")
            await self.world.wait_ticks(_QUIET_TICKS)
            return (
                not [*self.bot.root.glob("state/*/plans/in-hand.jsonl")]
                and all(each["state"] != "active" for each in await self.bot.verb("projects"))
                and await self.bot.verb("jobs") == jobs
                and all(job["status"] != "running" for job in jobs)
            )

        try:
            await eventually(is_quiet)
        except AssertionError:
            self.expect(False, "it never came to rest")

    async def audit(self):
        given = self._stock - await self.world.inventory(NAME)
        self.series.faults["item"] |= {f"{self.name}: {given[item]} {item}" for item in given - self._may_give}
        await self.series.audit([self])


def _git_steps(bot):
    return bot.root.parent / "git-steps"


def _working_in(folder):
    """Children inherit the working folder, so this finds those that have lost their parent, too."""
    return [each for each in psutil.process_iter(["cwd"]) if Path(each.info["cwd"] or "/").is_relative_to(folder)]


def _is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _end(processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
