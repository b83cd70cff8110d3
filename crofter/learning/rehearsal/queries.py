"""What drafting asks of a world before any code is written. Both questions only look."""

from crofter.body.operations import SurroundingsQuery
from crofter.core.audience import Audience
from crofter.core.boxes import cell_of
from crofter.core.values import Call, Ended, Json, Origin
from crofter.kernel.goals.goal import shortfalls
from crofter.kernel.goals.history import RunHistory
from crofter.kernel.job import Job
from crofter.kernel.places import known_places
from crofter.kernel.services import Services
from crofter.learning.files.contract import Contract

MOST_KINDS = 24


async def situation(services: Services, readers: Audience) -> Json:
    seen, around = await services.body.observe(), await services.body.ask(SurroundingsQuery(radius=16))
    return {
        "feet_at": cell_of(seen.position),
        "standing_on": around["standing_on"],
        "is_day": seen.is_day,
        "food": seen.food,
        "carries": seen.inventory,
        "players_in_sight": {name: cell_of(at) for name, at in seen.players.items() if at},
        "places": {name: cell_of(at) for name, at in known_places(services.places, seen, readers).items()},
        "exposed_blocks_within_16": dict(list(around["blocks"].items())[:MOST_KINDS]),
        "entities": [f"{each['name']} at {each['x']} {each['y']} {each['z']}" for each in around["entities"]],
    }


async def objection(services: Services, contract: Contract, arguments: Json, origin: Origin) -> str | None:
    """Why no run from here could prove anything."""
    history = RunHistory(services, Job(Call("learn"), origin, ""), await services.body.observe())
    goals = contract.goals(arguments)
    try:
        for goal in goals:
            await goal.begin(history)
    except Ended as ended:
        return f"contract.yaml: {ended.outcome.detail}."
    if not await shortfalls(goals, history):
        return "contract.yaml: the goal holds already, before any work, so a run would prove nothing."
    return None
