"""What the gate makes of actions that go wrong."""

from crofter.abilities.travel.actions import Goto
from crofter.assembly import assemble
from crofter.body.operations import GotoWork
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.core.values import Call, Effect, Origin, Position, Rank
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


class Undeclared(Action):
    """Moves, and says that it has no effect."""

    verb = "undeclared"
    intents = Action.step_by_step
    needs_world = False

    async def run(self, context):
        return await context.work(GotoWork(x=1, y=None, z=1))


async def test_an_action_that_declares_no_effect_cannot_work_with_the_body(home, caplog):
    gate = Gate(Registry([Undeclared]), assemble(Home(home.root), Settings()).services, [])
    job = await gate.submit(Call("undeclared"), Origin("cli", "operator", Rank.OPERATOR), start=Position(0, 64, 0))
    assert (await job.finished()).reason == "internal_error"
    assert "undeclared works with the body, so it must declare `effects`" in caplog.text
