"""After a crash in mid-build: reads the site, tells the operator what it found, and goes on where that is safe."""

from crofter.actions.building.plot import ground_for, is_in_sight
from crofter.actions.building.sitework import MOST_OVERLOOKED, note_scaffolding
from crofter.actions.building.undertaking import conflicts_in, history_of
from crofter.actions.gate import Gate
from crofter.building.plan import Plan
from crofter.building.states import AIR
from crofter.core.boxes import spoken
from crofter.core.values import Call, Ended, Json, Origin, Rank
from crofter.store.journal import Journal

_SECONDS_FOR_CHUNKS = 20


class Recovery:
    def __init__(self, gate: Gate, journal: Journal) -> None:
        self._gate = gate
        self._journal = journal

    async def run(self) -> None:
        means = self._gate.means
        if not (work := means.builds.in_hand()) or not (stored := means.builds.plan(work["plan"])):
            return
        plan = Plan.from_json(stored)
        while means.builds.in_hand() == work:
            try:
                await self._recover(plan, work)
                return
            except Ended:
                await means.clock.sleep(1)

    async def _recover(self, plan: Plan, work: Json) -> None:
        """Raises `Ended` while it is not on the server."""
        means = self._gate.means
        is_seen = await self._comes_into_sight(plan)
        what = f"I was shut down while building {plan.name} at {spoken(plan.box.low)}"
        if not is_seen:
            means.builds.put_down()
            self._tell(plan, f"{what}, and cannot see it from here. Ask for it again, and I go on.")
            return
        ground = await ground_for(means, plan.box)
        # Whoever has asked for something in the meantime reads the site for themselves.
        if means.jobs.owner and means.jobs.owner.call.action in ("build", "undo"):
            return
        history = await history_of(means, plan.id, ground)
        note_scaffolding(means, plan.id, plan.dimension, plan.box, history.scaffold)
        conflicts = conflicts_in(plan, ground, history, means.ledger)
        right = plan.blocks - sum(plan.wanted[cell] != AIR for cell in plan.differences(ground.blocks))
        found = (
            f"{what}. I found {right} of its {plan.blocks} blocks right and {len(conflicts)} changed by someone else"
        )
        means.builds.put_down()
        if doubt := self._doubt(plan, work, len(conflicts)):
            self._tell(plan, f"{found}. I leave it for now, since {doubt}.", right=right, conflicts=conflicts[:50])
            return
        self._tell(plan, f"{found}. I go on, and leave what others changed.", right=right, conflicts=conflicts)
        origin = Origin(**{**work["origin"], "rank": Rank[work["origin"]["rank"].upper()]})
        await self._gate.submit(Call(work["call"]["action"], {**work["call"]["args"], **work["corner"]}), origin)

    def _doubt(self, plan: Plan, work: Json, conflicts: int) -> str | None:
        means = self._gate.means
        if "call" not in work or work["origin"]["rank"] == "idle":
            return "it was one step of other work"
        if plan.expires <= means.clock.now():
            return "its plan has expired"
        if conflicts > MOST_OVERLOOKED:
            return "someone seems to be building there"
        if means.jobs.owner and means.jobs.owner.origin.rank is not Rank.IDLE:
            return "I have been given other work"
        return None

    async def _comes_into_sight(self, plan: Plan) -> bool:
        means = self._gate.means
        for _ in range(_SECONDS_FOR_CHUNKS):
            if (await means.body.observe()).dimension == plan.dimension and await is_in_sight(means, plan.box):
                return True
            await means.clock.sleep(1)
        return False

    def _tell(self, plan: Plan, text: str, **found: object) -> None:
        self._journal.note("tell_operator", topic="build", text=text, plan=plan.id, **found)
