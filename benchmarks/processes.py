"""A throwaway bot, and what its processes use."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from crofter.practice.world import PracticeWorld
from tests.support.home import BotHome


class Usage(NamedTuple):
    """Of the bot's process and all that it has started."""

    own_mb: float
    children_mb: float
    threads: float
    handles: float
    processes: float

    def __str__(self) -> str:
        return f"{self.total_mb:.0f} MB (own {self.own_mb:.0f}, children {self.children_mb:.0f})"

    @property
    def total_mb(self) -> float:
        return self.own_mb + self.children_mb

    @classmethod
    def of(cls, pid: int) -> "Usage":
        family = family_of(pid)
        own, *children = (each.memory_info().rss / 2**20 for each in family)
        threads, handles = sum(each.num_threads() for each in family), sum(each.num_fds() for each in family)
        return cls(own, sum(children), threads, handles, len(family))

    @classmethod
    def typical(cls, samples: list["Usage"]) -> "Usage":
        return cls(*map(median, zip(*samples, strict=True)))


def family_of(pid: int) -> list[psutil.Process]:
    """The process first, and then all that it has started."""
    return [parent := psutil.Process(pid), *parent.children(recursive=True)]


def cpu_seconds(pid: int) -> float:
    return sum(psutil.Process(pid).cpu_times()[:2])


@asynccontextmanager
async def new_home(world: PracticeWorld | None, *, skills: bool = False) -> AsyncIterator[BotHome]:
    """Its bot is not started yet, and is stopped at the end."""
    with tempfile.TemporaryDirectory() as folder:
        home = BotHome(Path(folder)).found(skills=skills)
        if world:
            home.use_world(world)
        try:
            yield home
        finally:
            await home.stop()
