"""Stopping, and handing a request to the operator."""

from pydantic import Field

from crofter.actions.action import Action, Context
from crofter.core.values import Outcome, Status
from crofter.store.escalations import Classification


class Stop(Action):
    """Stop the present job and stand still."""

    verb = "stop"
    is_urgent = True
    intents = Action.touches_nothing
    needs_world = False
    is_tool = True
    is_summons = True
    in_skills = False

    async def run(self, context: Context) -> Outcome:
        stopped = await context.means.jobs.stop(context.job.origin)
        if not stopped:
            return Outcome(Status.VERIFIED, "idle", "was not doing anything")
        is_known = stopped.origin.audience.admits(context.job.origin.audience)
        what = f"`{stopped.call.action}`" if is_known else "a private errand"
        return Outcome(Status.VERIFIED, "stopped", f"stopped {what}", {"job": stopped.id})


class Escalate(Action):
    """Hand a destructive, ambiguous or off-policy request to the operator, instead of doing or refusing it."""

    verb = "escalate"
    intents = Action.touches_nothing
    needs_world = False
    is_tool = True

    reason: str = Field(min_length=1, max_length=1000)
    classification: Classification = "ambiguous"
    would_have: str = Field("", max_length=1000, description="What you would have done")

    async def run(self, context: Context) -> Outcome:
        would_have = self.would_have or "done as asked"
        raised = context.means.escalations.raise_one(context.job.origin, self.classification, self.reason, would_have)
        return Outcome(Status.ESCALATED, self.classification, "that is not mine to decide", {"escalation": raised.id})
