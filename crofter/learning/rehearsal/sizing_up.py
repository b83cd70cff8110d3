"""What drafting asks of a world before any code is written. Both questions only look."""

from crofter.actions.action import Means
from crofter.actions.goals.account import Account
from crofter.actions.goals.goal import shortfalls
from crofter.actions.job import Job
from crofter.actions.places import known_places
from crofter.core.audience import Audience
from crofter.core.boxes import cell_of
from crofter.core.values import Call, Ended, Json, Origin
from crofter.learning.contract import Contract

MOST_KINDS = 24


async def situation(means: Means, listeners: Audience) -> Json:
    seen, around = await means.body.observe(), await means.body.ask("surroundings", radius=16)
    return {
        "feet_at": cell_of(seen.position),
        "standing_on": around["standing_on"],
        "is_day": seen.is_day,
        "food": seen.food,
        "carries": seen.inventory,
        "players_in_sight": {name: cell_of(at) for name, at in seen.players.items() if at},
        "places": {name: cell_of(at) for name, at in known_places(means, seen, listeners).items()},
        "exposed_blocks_within_16": dict(list(around["blocks"].items())[:MOST_KINDS]),
        "entities": [f"{each['name']} at {each['x']} {each['y']} {each['z']}" for each in around["entities"]],
    }


async def objection(means: Means, contract: Contract, arguments: Json, origin: Origin) -> str | None:
    """Why no run from here could prove anything."""
    account = Account(means, Job(Call("learn"), origin, ""), await means.body.observe())
    goals = contract.goals(arguments)
    try:
        for goal in goals:
            await goal.begin(account)
    except Ended as ended:
        return f"contract.yaml: {ended.outcome.detail}."
    if not await shortfalls(goals, account):
        return "contract.yaml: the goal holds already, before any work, so a run would prove nothing."
    return None
