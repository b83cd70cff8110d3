"""What years of skills add to the start and to the commands, against a home with a hundredth of them.

.venv/bin/python -m benchmarks.skill_library [--skills N] [--rounds N]

For 2,000 skills the home has 300 more drafts that wait, 5,000 commits on its main branch and 50,000 runs.

The two homes are timed in turns, and each figure is a median. A start ends when the bot is in the world and has told of
a skill.
"""

import argparse
import asyncio
import itertools
import json
import random
import subprocess
import tempfile
import time
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, report
from crofter.core.shipped import BOT_EMAIL
from crofter.learning.evidence.runs import Run
from crofter.learning.files.skill import CODE, Skill
from tests.learning.skill_home import SkillHome, sand
from tests.support.home import NAME, BotHome
from tests.support.scene import Scene, eventually

FEW = 20
MOST_TIMES = 2
LONGEST_SEARCH_MS = 50
SHOWN = "gather-sand-hill-1"
VERBS = ("gather", "store", "deliver", "smelt", "plant", "harvest", "sort", "clear", "fetch", "stack")
THINGS = ("sand", "gravel", "clay", "wheat", "carrot", "potato", "coal", "cobblestone", "dirt", "bamboo")
PLACES = ("river", "hill", "cave", "barn", "field", "forest", "beach", "swamp", "village", "mine")


def make_skills(count: int) -> list[Skill]:
    """No two share a file, since git would store and read that only once."""
    kinds = zip(range(count), itertools.cycle(itertools.product(VERBS, THINGS, PLACES)))
    return [
        sand(
            f"{verb}-{thing}-{place}-{number}",
            radius=number + 1,
            description=f"{verb.title()} {thing} near the {place}. Use when someone asks for {thing}.",
            contract=f"# {number}\ngoal:\n  - gained: {{item: {thing}, count: $count}}\neffects: [move, dig]\n",
        )
        for number, (verb, thing, place) in kinds
    ]


def revised(skill: Skill, remark: str) -> Skill:
    return Skill.read(skill.name, {**skill.files, CODE: f"{skill.files[CODE]}# {remark}\n"})


class History:
    """Drafts and their merges, as a stream for `git fast-import`. Every third merge is a squash."""

    def __init__(self, home: BotHome) -> None:
        self._home = home
        self._main = home.git("rev-parse", "main")
        self._commits: list[str] = []
        self._merges = itertools.count()

    def draft(self, skill: Skill) -> str:
        return self._commit(f"skill/{skill.name}", f"Crofter <{BOT_EMAIL}>", f"Draft the skill {skill.name}", skill)

    def merge(self, skill: Skill) -> None:
        draft, is_squash = self.draft(skill), next(self._merges) % 3 == 0
        merged = "" if is_squash else f"merge {draft}\n"
        self._main = self._commit("main", "Owner <owner@localhost>", f"Add {skill.name}", skill, merged)
        if is_squash:
            # So that the main branch gains two commits either way.
            self._main = self._commit("main", "Owner <owner@localhost>", "Keep notes", None)

    def write(self) -> None:
        stream = "".join(self._commits).encode()
        subprocess.run(["git", "fast-import", "--quiet", "--force"], input=stream, cwd=self._home.root, check=True)
        self._home.git("reset", "--quiet", "--hard")

    def _commit(self, branch: str, who: str, subject: str, skill: Skill | None, merged: str = "") -> str:
        mark = len(self._commits) + 1
        files = {f"skills/{skill.name}/{file}": text for file, text in skill.files.items()} if skill else {}
        written = "".join(
            f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"
            for path, text in (files or {"notes.txt": str(mark)}).items()
        )
        self._commits.append(
            f"commit refs/heads/{branch}\nmark :{mark}\ncommitter {who} {1_700_000_000 + 9000 * mark} +0000\n"
            f"data {len(subject)}\n{subject}\nfrom {self._main}\n{merged}{written}"
        )
        return f":{mark}"


async def stock(home: BotHome, count: int) -> None:
    """A quarter of the skills have had a second version, and half of those still serve their first.

    Half of the drafts that wait are new skills. The branches of merged drafts stay, as they do in a home.
    """
    waiting = count * 3 // 20
    skills, history = make_skills(count + waiting // 2), History(home)
    seconds = [revised(skill, "second") for skill in skills[1:count:4]]
    proven = [*skills[:count], *seconds[1::2]]
    (home.root / "state/_skills").mkdir(exist_ok=True)
    with (home.root / "state/_skills/runs.jsonl").open("w") as file:
        for number, skill in enumerate(itertools.islice(itertools.cycle(proven), 25 * count)):
            facts = (
                "2026-01-01T00:00:00+00:00",
                skill.name,
                skill.digest,
                "example.org",
                f"{number:08x}",
                {"count": 1},
            )
            did = {"seconds": 12, "changed": "broke 1 sand", "materials": "gained 1 sand"}
            file.write(json.dumps(asdict(Run(*facts, "verified", "goal_met", f"finished {skill.name}", **did))) + "\n")
    for skill in skills[:count]:
        history.merge(skill)
    history.write()
    await SkillHome(home).library.refresh()
    history = History(home)
    for skill in seconds:
        history.merge(skill)
    for skill in (
        *skills[count:],
        *(revised(skill, "third") for skill in skills[1 : 2 * (waiting - waiting // 2) : 2]),
    ):
        history.draft(skill)
    history.write()
    library = SkillHome(home).library
    await library.refresh()
    assert (len(library.names()), len(library.waiting_names())) == (len(skills), waiting)
    assert int(home.git("rev-list", "--count", "main")) > 2.5 * count
    (home.root / "state/_skills/commits.cache.json").unlink()


async def time_home(home: BotHome, world: Scene) -> dict[str, float]:
    """The start is over once the bot is in the world and has told of a skill. A player talks to it meanwhile."""
    times, alex = {}, await world.add_player("Alex", at=(-4, 64, 0))

    async def command(title: str, *words: str) -> None:
        began = time.monotonic()
        assert (await home.cli("skills", *words)).status == 0
        times[title] = time.monotonic() - began

    async def talk() -> None:
        began = time.monotonic()
        await alex.say("!where")
        await alex.hears("I'm at", sender=NAME)
        times["The answer to a line of chat, just after joining"] = time.monotonic() - began

    async def tell_of_a_skill() -> None:
        await home.verb("skill", name=SHOWN)
        times["The start"] = time.monotonic() - began

    began = time.monotonic()
    await home.launch()
    try:
        await eventually(home.connected)
        await asyncio.gather(talk(), tell_of_a_skill())
        await command("`skills show`, while the bot runs", "show", SHOWN)
    finally:
        await home.stop()
        await alex.leave()
        await eventually(world.players, lambda names: not names)
    await command("`skills show`, with no bot", "show", SHOWN)
    await command("`skills history`, with no bot", "history", SHOWN)
    await command("`skills`, with no bot")
    return times


async def time_searches(home: BotHome) -> list[float]:
    """From cold: each skill that is found is parsed within the time."""
    library, dice, times = SkillHome(home).library, random.Random(0), []
    await library.refresh()
    for _ in range(200):
        verb, thing, place = map(dice.choice, (VERBS, THINGS, PLACES))
        began = time.perf_counter()
        found = library.search(f"could you {verb} some {thing} by the {place} for me?", 8)
        times.append(1000 * (time.perf_counter() - began))
        assert thing in found[0].skill.name
    return times


async def measure(folder: Path, skills: int, rounds: int) -> list[Figure]:
    homes = {}
    for count in (FEW, skills):
        (folder / str(count)).mkdir()
        await stock(home := BotHome(folder / str(count)).found(), count)
        homes[count] = home
    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    async with await Scene.open(speed=1) as world:
        # In turns, so that both meet the same load.
        for _, (count, home) in itertools.product(range(rounds + 1), homes.items()):
            home.use_world(world)
            for title, seconds in (await time_home(home, world)).items():
                times[title, count].append(seconds)
    figures = []
    for title in dict.fromkeys(title for title, _ in times):
        few, many = (median(times[title, count][1:]) for count in homes)
        target = (f"{MOST_TIMES}×", many <= MOST_TIMES * few) if title.startswith(("The start", "`skills show")) else ()
        figures.append(Figure(title, f"{many:.2f} s, against {few:.2f} s: {many / few:.1f}×", *target))
    chat = next(each[0] for (title, count), each in times.items() if "chat" in title and count == skills)
    searches = await time_searches(homes[skills])
    return [
        *figures,
        Figure("The first start, which reads every commit", f"{times['The start', skills][0]:.2f} s"),
        Figure("The answer to chat during that", f"{chat:.2f} s"),
        Figure("Search, median of 200", f"{median(searches):.1f} ms"),
        Figure("Search, slowest", f"{max(searches):.1f} ms", "under 50 ms", max(searches) < LONGEST_SEARCH_MS),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skills", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=5)
    with tempfile.TemporaryDirectory() as folder:
        figures = asyncio.run(measure(Path(folder), **vars(parser.parse_args())))
    report(figures)


if __name__ == "__main__":
    main()
