"""Stopping, and handing a request to the operator."""

from pydantic import Field

from crofter.core.errors import UsageError
from crofter.core.pairs import parse_pairs, split_pairs
from crofter.core.text import counted
from crofter.core.values import Call, Ended, Outcome, Status
from crofter.kernel.action import Action, Context
from crofter.kernel.coordinates import resolve_coordinates
from crofter.store.escalations import Classification


class Stop(Action):
    """Stop the present job and stand still."""

    verb = "stop"
    outlives_a_stop = True
    is_urgent = True
    intents = Action.touches_nothing
    needs_world = False
    is_tool = True
    is_summons = True
    in_skills = False

    async def run(self, context: Context) -> Outcome:
        stopped = await context.services.jobs.stop(context.job.origin)
        waiting = len(context.services.jobs.queued()) * context.job.origin.is_off_game_operator
        rest = f", and still have {counted(waiting, 'approved job')} in the queue" if waiting else ""
        if not stopped:
            return Outcome(Status.VERIFIED, "idle", f"was not doing anything{rest}")
        is_known = stopped.origin.audience.admits(context.job.origin.audience)
        what = f"`{stopped.call.action}`" if is_known else "a private job"
        return Outcome(Status.VERIFIED, "stopped", f"stopped {what}{rest}", {"job": stopped.id})


class Escalate(Action):
    """Hand a destructive, ambiguous or off-policy request to the operator, instead of doing or refusing it."""

    verb = "escalate"
    asks_operator = True
    outlives_a_stop = True
    intents = Action.touches_nothing
    needs_world = False
    is_tool = True

    reason: str = Field(min_length=1, max_length=1000)
    classification: Classification = "ambiguous"
    would_have: str = Field("", max_length=1000, description="What you would have done")
    call: str = Field("", max_length=2000, description="To run if approved: ACTION key=value ...")

    def call_to_approve(self) -> Call | None:
        if not (words := self.call.strip().removeprefix("!").split(maxsplit=1)):
            return None
        try:
            if words[0] != self.verb:
                return Call(words[0], dict(parse_pairs(split_pairs("".join(words[1:])))))
            raise UsageError("An escalation cannot hold another.")
        except UsageError as error:
            raise Ended(Status.REFUSED, "bad_arguments", f"in `call`: {str(error).rstrip('.')}") from None

    async def run(self, context: Context) -> Outcome:
        origin, held = context.job.origin, self.call_to_approve()
        held = held and await resolve_coordinates(held, context.actions, context.services, origin)
        # Only a turn that the model ended so can be taken up again.
        is_the_models = context.allowed is None and bool(origin.words) and not origin.words.lstrip().startswith("!")
        usual = "done as asked" if is_the_models else "done nothing"
        would_have = f"run `{held}`" if held else self.would_have or usual
        raised = context.services.escalations.escalate(
            origin, self.classification, self.reason, would_have, held, as_requester=bool(held) or is_the_models
        )
        return Outcome(Status.ESCALATED, self.classification, "that is not mine to decide", {"escalation": raised.id})
