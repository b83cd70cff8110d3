"""Walking out to see new land."""

import math
from typing import Literal

from pydantic import Field

from crofter.abilities.mining.excavation import raise_unless_verified
from crofter.body.operations import GotoWork, SurroundingsQuery
from crofter.core.values import Effect, Ended, Outcome, Position, Status
from crofter.kernel.action import Action, Context
from crofter.rails.intents import Travel

Direction = Literal["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"]
_BEARINGS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")
_MOST_TRIES = 3


class Explore(Action):
    """Walk about `distance` blocks, in a direction or else to where this job has not yet been, and tell the biome."""

    verb = "explore"
    effects = frozenset({Effect.MOVE})
    intents = Action.step_by_step
    deadline = 600

    distance: int = Field(48, ge=8, le=256)
    direction: Direction | None = None

    async def run(self, context: Context) -> Outcome:
        start = (await context.body.observe()).position
        visited = context.job.explored
        visited.append(start)
        outcome = Outcome(Status.REFUSED, "too_far", f"I go at most {context.max_travel} blocks from where I set out")
        for _ in range(1 if self.direction else _MOST_TRIES):
            if not (goal := await self._goal(context, start)):
                break
            visited.append(goal)
            outcome = await context.work(GotoWork(x=math.floor(goal.x), y=None, z=math.floor(goal.z)))
            here = (await context.body.observe()).position
            # A cliff or a lake may stop it short of the goal, and it has still seen new land.
            walked = round(math.dist(start[::2], here[::2]))
            if outcome.verified or (outcome.reason == "path_blocked" and walked >= self.distance / 2):
                biome = (await context.body.ask(SurroundingsQuery(radius=1)))["biome"]
                evidence = {"position": here, "biome": biome, "walked": walked}
                return Outcome(Status.VERIFIED, "explored", f"walked {walked} blocks to {biome} at {here}", evidence)
            if outcome.reason != "path_blocked":
                break
        raise_unless_verified(outcome)
        return outcome

    async def _goal(self, context: Context, here: Position) -> Position | None:
        visited, home = context.job.explored, context.job.start or here
        goals = []
        for index, bearing in enumerate(_BEARINGS):
            angle = index * math.pi / 4
            goal = Position(here.x + self.distance * math.cos(angle), here.y, here.z + self.distance * math.sin(angle))
            objection = await context.objection([Travel(goal)])
            if objection and bearing == self.direction:
                raise Ended(Status.REFUSED, objection.reason, objection.detail)
            if not objection and self.direction in (None, bearing):
                goals.append(goal)

        def novelty(goal: Position) -> float:
            """Among equally new places the nearer to where it set out, so that a search circles outwards."""
            unseen = min(math.dist(goal[::2], place[::2]) for place in visited)
            return min(unseen, self.distance) - math.dist(goal[::2], home[::2]) / 5

        # Each job sets out another way.
        turn = int(context.job.id, 16) % max(1, len(goals))
        return max(goals[turn:] + goals[:turn], key=lambda goal: round(novelty(goal)), default=None)
