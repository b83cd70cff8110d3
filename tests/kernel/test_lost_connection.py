"""A connection that ends between two steps of a job."""

from crofter.abilities.travel.actions import Goto
from crofter.assembly import assemble
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.core.values import Call, Effect, Origin, Rank
from crofter.kernel.action import Action
from crofter.kernel.gate import Gate
from crofter.kernel.registry import Registry


class Admitted(Action):
    """Begins, and then finds the connection gone."""

    verb = "admitted"
    effects = frozenset({Effect.USE})
    intents = Action.step_by_step
    needs_world = False

    async def run(self, context):
        await context.body.observe()


async def test_work_that_has_begun_is_unknown_and_work_that_has_not_has_failed(home):
    gate = Gate(Registry([Admitted, Goto]), assemble(Home(home.root), Settings()).services, [])
    endings = []
    for call in (Call("admitted"), Call("goto", {"x": 1, "z": 1})):
        outcome = await (await gate.submit(call, Origin("cli", "operator", Rank.OPERATOR))).finished()
        endings.append((outcome.status, outcome.reason))
    assert endings == [("unknown", "disconnected"), ("failed", "not_connected")]
