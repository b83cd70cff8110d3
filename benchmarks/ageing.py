"""The state of a bot that has lived for years, written without living them; and what that adds to `undo`.

.venv/bin/python -m benchmarks.ageing [--years N]
"""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from datetime import date, timedelta
from pathlib import Path

from benchmarks.figures import Figure, report
from crofter.abilities.building.undo import last_work
from crofter.blueprints.history import History
from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from crofter.core.values import Json
from crofter.learning.evidence.runs import Run
from crofter.store.builds import Builds
from crofter.store.escalations import Escalations
from crofter.store.journal import Journal
from crofter.store.ledger import Ledger

PLAYERS = ["Alex", *(f"Player{number}" for number in range(19))]
THINGS = ["wheat", "sheep", "iron", "bridge", "tower", "birthday", "boat", "village", "portal", "horse"]
# Two notes in ten say "come", and so compete for the prompt of a summons.
VERBS = ["come to see", "come back for", "look after", "mend", "trade", "find", "avoid", "paint", "feed", "move"]

# For each day.
NOTES, CHAT_LINES, DIGS, BLOCKS_BUILT, BLOCKS_OF_OTHERS = 20, 300, 130, 20, 10
CHEST_VISITS, ESCALATIONS, RUNS, DIARY_LINES = 50, 3, 100, 60
BUSY_DAYS, CALLS_ON_A_BUSY_DAY = 3, 14_000
"""The start reads only the last days of the journal, so those are as long as a day of unbroken work makes them."""


def age(state: Path, years: float) -> None:
    """`state` is a server's folder. Whatever the bot changed lies far from the spawn, where no world contradicts it."""
    days = [date.today() - timedelta(days=back) for back in range(round(365 * years), 0, -1)]
    dice = random.Random(1)
    files = {
        # It has long known its world, whose age here could not account for those years.
        "worlds.jsonl": iter([{"number": 1}]),
        "notes.jsonl": _notes(days, dice),
        "people.jsonl": _people(days),
        "places.jsonl": _places(round(60 * years)),
        "ledger.jsonl": _ledger(days),
        "placed.jsonl": _placed(days),
        "chests.jsonl": _chests(days, dice),
        "escalations.jsonl": _escalations(days, dice),
        "builds.jsonl": _builds(days),
        "lessons.jsonl": _lessons(days, dice),
        "../_skills/runs.jsonl": _runs(days, state.name),
    }
    for folder in ("journal", "diary", "../_skills"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    for name, records in files.items():
        with (state / name).open("w") as file:
            file.writelines(_lines(records))
    chat = "".join(_lines({"ts": _noon("DAY"), "kind": "said", "text": _words(dice)} for _ in range(CHAT_LINES)))
    work = "".join(_lines(_calls()))
    told = "".join(f"- 12:00 I went to {_words(dice)}.\n" for _ in range(DIARY_LINES))
    for day in days:
        journal = chat + work * (day in days[-BUSY_DAYS:])
        (state / f"journal/{day}.jsonl").write_text(journal.replace("DAY", str(day)))
        (state / f"diary/{day}.md").write_text(f"# {day}\n\n{told}\n## The day\n\n- Nothing else.\n")


def _lines(records: Iterable[Json]) -> Iterator[str]:
    return (json.dumps({**record, "v": 1}) + "\n" for record in records)


def _noon(day: object) -> str:
    return f"{day}T12:00:00+00:00"


def _each(days: list[date], a_day: int) -> Iterator[tuple[int, str]]:
    """A running number from 1, and the time."""
    return enumerate((stamp for stamp in map(_noon, days) for _ in range(a_day)), 1)


def _words(dice: random.Random) -> str:
    at = f"{dice.randint(-400, 400)} {dice.randint(50, 90)} {dice.randint(-400, 400)}"
    return f"{dice.choice(VERBS)} the {dice.choice(THINGS)} at {at}"


def _where(number: int, y: int) -> Json:
    return {"dimension": "overworld", "position": [1000 + number % 300, y, 1000 + number // 300]}


def _notes(days: list[date], dice: random.Random) -> Iterator[Json]:
    kinds = ["fact"] * 18 + ["promise", "concern"]
    for number, ts in _each(days, NOTES):
        told = {"text": _words(dice), "by": dice.choice(PLAYERS), "kind": dice.choice(kinds)}
        yield {"id": number, "ts": ts, "audience": "everyone", **told}


def _people(days: list[date]) -> Iterator[Json]:
    for count, day in enumerate(days, 1):
        yield from ({"name": name, "first_met": str(days[0]), "last_met": str(day), "days": count} for name in PLAYERS)


def _places(count: int) -> Iterator[Json]:
    for number in range(count):
        name = f"{THINGS[number % len(THINGS)]} {number}"
        yield {"name": name, "dimension": "overworld", "position": [number, 64, number], "by": "Alex"}


def _ledger(days: list[date]) -> Iterator[Json]:
    for number, ts in _each(days, DIGS + BLOCKS_BUILT):
        edit = {"ts": ts, "job": f"{number // 50:08x}", "who": "Alex", "in_game": True}
        if number % (DIGS + BLOCKS_BUILT) < BLOCKS_BUILT:
            edit |= {**_where(number, 64), "before": "air", "item": "oak_planks", "plan": f"plan-{ts[:10]}"}
        else:
            edit |= {**_where(number, 12), "before": "stone", "item": None}
        yield {**edit, "stage": "intended"}
        yield {**edit, "stage": "done", "after": edit["item"] or "air"}


def _placed(days: list[date]) -> Iterator[Json]:
    return ({"ts": ts, **_where(number, 70), "block": "dirt"} for number, ts in _each(days, BLOCKS_OF_OTHERS))


def _chests(days: list[date], dice: random.Random) -> Iterator[Json]:
    for number, ts in _each(days, CHEST_VISITS):
        items = {item: dice.randint(1, 500) for item in ("cobblestone", "coal", "dirt", "oak_log")}
        yield {"ts": ts, **_where(number % 30, 65), "items": items}


def _escalations(days: list[date], dice: random.Random) -> Iterator[Json]:
    for number, ts in _each(days, ESCALATIONS):
        asked = {"requester": dice.choice(PLAYERS), "request": _words(dice), "would_have": "done so"}
        yield {"id": str(number), "ts": ts, "classification": "ambiguous", **asked}
        yield {"id": str(number), "ts": ts, "decision": "denied", "by": "operator"}


def _builds(days: list[date]) -> Iterator[Json]:
    for number, ts in _each(days, 1):
        key, corner = {"ts": ts, "key": f"plan-{ts[:10]}"}, _where(number * (DIGS + BLOCKS_BUILT), 64)["position"]
        about = {"name": "wall", "dimension": "overworld", "box": {"from": corner, "to": corner}, "who": "Alex"}
        yield {**key, **about, "blocks": BLOCKS_BUILT, "state": "unfinished", "job": f"{number:08x}"}
        yield {**key, "state": "finished", "right": BLOCKS_BUILT}


def _lessons(days: list[date], dice: random.Random) -> Iterator[Json]:
    for number, ts in _each(days, 1):
        lesson = {"id": f"{number:08x}", "ts": ts, "who": "Alex", "surface": "chat", "request": _words(dice)}
        yield {**lesson, "ending": None, "told": False}
        yield {**lesson, "ending": "could not learn it", "told": True}


def _runs(days: list[date], server: str) -> Iterator[Json]:
    """Of ten skills more each year."""
    run = asdict(Run("", "", "0" * 16, server, "job", {"count": 1}, "verified", "goal_met", "finished"))
    for number, ts in _each(days, RUNS):
        yield {**run, "ts": ts, "skill": f"chore-{ts[:4]}-{number % 10}"}


def _calls() -> Iterator[Json]:
    origin = {"surface": "idle", "who": "Crofter", "rank": "idle", "words": "", "verified": True}
    for number in range(CALLS_ON_A_BUSY_DAY):
        call = {"job": f"{number // 16:08x}", "root": number % 16 == 0, "who": "Crofter", "action": "mine"}
        call |= {"ts": _noon("DAY"), "args": {"block": "stone", "count": 3}}
        yield {**call, "kind": "call", "origin": origin, "approved": False}
        yield {**call, "kind": "outcome", "status": "verified", "reason": "mined", "detail": "mined 3", "evidence": {}}


def measure(years: float) -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        age(state := Path(folder, "server"), years)
        clock, secrets = Clock(), Secrets()
        ledger, builds = Ledger(state / "ledger.jsonl", clock), Builds(state, clock)
        journal = Journal(state / "journal", clock, secrets)
        escalations = Escalations(state / "escalations.jsonl", journal, clock, secrets, 24)
        oldest = builds.all()[0]["key"]

        def history(key: str) -> None:
            assert History.of(key, ledger.index.about(key)).traces

        work: dict[str, Callable[[], object]] = {
            "Making the ledger's index, once": lambda: ledger.index.about(""),
            "`undo` finds the last job": lambda: history(last_work("Alex", builds.all(), builds, ledger)[-1]),
            "`undo` finds the first build": lambda: history(oldest),
            "Reading the escalations, once": escalations.pending,
            "Listing those that are pending": escalations.pending,
        }
        return [Figure(f"{name}, after {years:g} years", _processor_time(step)) for name, step in work.items()]


def _processor_time(work: Callable[[], object]) -> str:
    began = time.process_time()
    work()
    return f"{1000 * (time.process_time() - began):,.1f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description="What years of state add to `undo` and to the escalations.")
    parser.add_argument("--years", type=float, default=5)
    report(measure(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
