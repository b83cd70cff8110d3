"""Drafts a skill from the last verified work, with no model.

The work is the latest run of verified calls of one kind. It is generalised so that it can be done again: three digs of
sand become "dig `count` of the nearest sand", not the same three holes.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from crofter.core.audience import EVERYONE, OPERATOR, Audience
from crofter.core.errors import CrofterError
from crofter.core.text import escape_markdown
from crofter.core.values import Effect, Json
from crofter.game import traits
from crofter.learning.files.contract import Contract
from crofter.learning.files.skill import CODE, CONTRACT, GUIDE, Skill, guide_text

LONGEST_PAUSE = timedelta(minutes=5)


@dataclass(frozen=True)
class _Draft:
    description: str
    goal: Json
    effects: set[Effect]
    run: str


def keep(name: str, journal_records: Iterable[Json]) -> tuple[Skill, Audience]:
    """With who may see it. The operator keeps their own work for everyone, but not what a player whispered."""
    work = _last_work(journal_records)
    if not work:
        raise CrofterError("There is no verified work to keep; have the bot dig, place, give or go somewhere first.")
    if work[0].get("at_private_spot"):
        raise CrofterError("That work was done where a private job left the bot; have it done somewhere else.")
    draft = _DRAFTERS[work[0]["action"]](work)
    done = "\n".join(f"- {escape_markdown(record['detail'])}" for record in work)
    files = {
        GUIDE: guide_text(name, draft.description, f"# {name}\n\n{draft.description}\n\n## Kept from\n\n{done}"),
        CODE: f"import bot\n\n\n{draft.run}",
        CONTRACT: Contract(goal=(draft.goal,), effects=frozenset(draft.effects)).to_yaml(),
    }
    audience = work[0].get("audience")
    return Skill.read(name, files), EVERYONE if audience == OPERATOR else Audience(audience)


def _last_work(records: Iterable[Json]) -> list[Json]:
    work: list[Json] = []
    for record in records:
        is_outcome = record.get("kind") == "outcome" and record["root"] and record["status"] == "verified"
        if is_outcome and record["action"] in _DRAFTERS:
            work = [*work, record] if work and _continues(work[-1], record) else [record]
    return work


def _continues(earlier: Json, later: Json) -> bool:
    def kind(record: Json) -> tuple[object, ...]:
        material = record["evidence"]["before"] if record["action"] == "dig" else record["args"].get("item")
        return record["action"], record["who"], record.get("audience"), material

    pause = datetime.fromisoformat(later["ts"]) - datetime.fromisoformat(earlier["ts"])
    return kind(earlier) == kind(later) and later["action"] in ("dig", "place") and pause <= LONGEST_PAUSE


def _from_digs(work: list[Json]) -> _Draft:
    block = work[0]["evidence"]["before"]
    # Only a drop that came every time can be promised; gravel and leaves drop by chance.
    sure_drops = set.intersection(*(set(record["evidence"]["picked_up"]) for record in work))
    by_chance = block == "gravel" or any(kind.fullmatch(block) for kind in (traits.LEAVES, traits.GIVES_WAY))
    drop = None if by_chance else min(sure_drops, default=None)
    return _Draft(
        f"Dig the nearest {block}" + (f" and collect the {drop}." if drop else "."),
        {"gained": {"item": drop, "count": "$count"}} if drop else {"dug": {"block": block, "count": "$count"}},
        {Effect.MOVE, Effect.DIG},
        f"""async def run(count: int = {len(work)}) -> None:
    done = 0
    for found in await bot.find_blocks("{block}", radius=32, count=count + 8):
        try:
            {"evidence = " if drop else ""}await bot.dig(found["x"], found["y"], found["z"])
        except RuntimeError:
            continue
        done += {f'evidence["picked_up"].get("{drop}", 0)' if drop else 1}
        if done >= count:
            return
""",
    )


def _from_placements(work: list[Json]) -> _Draft:
    (item,) = work[0]["evidence"]["spent"]
    x, y, z = work[0]["evidence"]["position"]
    positions = dict.fromkeys(tuple(record["evidence"]["position"]) for record in work)
    offsets = [(at[0] - x, at[1] - y, at[2] - z) for at in positions]
    return _Draft(
        f"Place {len(offsets)} {item} in the same pattern, beginning at x y z.",
        {"placed": {"block": item, "count": len(offsets)}},
        {Effect.MOVE, Effect.PLACE},
        f"""async def run(x: int = {x}, y: int = {y}, z: int = {z}) -> None:
    for dx, dy, dz in {offsets}:
        await bot.place("{item}", x + dx, y + dy, z + dz)
""",
    )


def _from_gift(work: list[Json]) -> _Draft:
    evidence = work[0]["evidence"]
    # A gift of "logs" may have been of several kinds.
    item, count = max(evidence["spent"].items(), key=lambda share: share[1])
    return _Draft(
        f"Bring {item} to a player.",
        {"delivered": {"item": item, "count": "$count", "player": "$player"}},
        {Effect.MOVE, Effect.GIVE},
        f"""async def run(player: str = {evidence["player"]!r}, count: int = {count}) -> None:
    await bot.give(player, "{item}", count)
""",
    )


def _from_trip(work: list[Json]) -> _Draft:
    x, y, z = (int(axis // 1) for axis in work[0]["evidence"]["position"])
    return _Draft(
        f"Walk to {x} {y} {z}.",
        {"at": {"x": x, "y": y, "z": z}},
        {Effect.MOVE},
        f"async def run() -> None:\n    await bot.goto({x}, {y}, {z})\n",
    )


_DRAFTERS: dict[str, Callable[[list[Json]], _Draft]] = {
    "dig": _from_digs,
    "place": _from_placements,
    "give": _from_gift,
    "goto": _from_trip,
}
