"""Verbs for the requests that wait, and the areas that the bot leaves alone."""

from dataclasses import asdict, replace
from typing import Literal

from crofter.core.values import Call, Ended, Json
from crofter.mind.mind import NO_ACTION
from crofter.mind.reports import report
from crofter.operator.bot import Bot
from crofter.operator.verb import VerbCall, verb
from crofter.store.escalations import Escalation

_ON_APPROVAL = {
    "call": "Approving runs the held call, once.",
    "turn": "Approving has the model take the request up again. What the rails doubt still comes to you.",
    "area": "The area stays closed unless you deny this.",
    "nothing": "No job is held, so approving runs nothing and only tells them yes.",
}


@verb(live=False, reads=True)
async def escalations(verb_call: VerbCall, /) -> list[Json]:
    return [card(verb_call.bot, escalation) for escalation in verb_call.bot.gate.services.escalations.pending()]


def card(bot: Bot, escalation: Escalation) -> Json:
    """With `on_approval`, a sentence that says what a yes would do."""
    return {**asdict(escalation), "on_approval": _ON_APPROVAL[_sequel(bot, escalation)]}


def _sequel(bot: Bot, escalation: Escalation) -> str:
    if escalation.call or escalation.for_area:
        return "call" if escalation.call else "area"
    return "turn" if escalation.as_requester and bot.mind.thinking else "nothing"


@verb(live=False, confirm=True)
async def decide(verb_call: VerbCall, /, id: str, decision: Literal["approved", "denied"]) -> Json:
    """Approving queues the call that is held, or a new turn for the request. Denying a `!keepout` lifts its area."""
    bot, services, queue = verb_call.bot, verb_call.bot.gate.services, verb_call.bot.gate.queue
    escalation = services.escalations.get(id)
    sequel, kept = _sequel(bot, escalation) if decision == "approved" else None, None
    # The area and the job go first: after a crash between them and the decision, it can still be decided.
    services.jobs.on_disk.drop_approval(escalation.id)
    for area in services.areas.all():
        if area.escalation == escalation.id and decision == "denied":
            services.areas.lift(area.id)
    if sequel == "call" and escalation.call:
        call, operator = Call(**escalation.call), replace(verb_call.actor.origin(), inherited=escalation.audience)
        # What no rail wrote lifts no rail's doubt.
        origin, lifted = (escalation.origin, None) if escalation.as_requester else (operator, escalation.would_have)
        kept = queue.keep(call, origin, escalation, lifted)
    elif sequel == "turn":
        kept = queue.keep(None, escalation.origin, escalation)
    services.escalations.decide(escalation, decision, verb_call.actor.label)

    decided, notifier, asker = {"id": escalation.id, "decision": decision}, bot.mind.notifier, escalation.origin
    if asker.in_game:
        notifier.say(asker, "approved.nothing" if sequel == "nothing" else decision)
    if kept:
        job = await queue.see_through(queue.take_up(kept))
        if job.outcome is NO_ACTION:
            return {**decided, "note": f"Nothing was run: {NO_ACTION.detail}."}
        # That it waits would be no news to someone who hears it only on coming back.
        if job.is_queued and job.asker and asker.in_game and await _is_online(bot, asker.who):
            notifier.tell(asker, report(job, notifier.phrases(asker)))
        return {**decided, **job.to_json()}
    return {**decided, "note": "Nothing was run: no job was held."} if sequel == "nothing" else decided


async def _is_online(bot: Bot, player: str) -> bool:
    try:
        return player in (await bot.gate.services.body.observe()).players
    except Ended:
        return False


@verb(live=False, reads=True)
async def areas(verb_call: VerbCall, /) -> list[Json]:
    return [area.to_json() for area in verb_call.bot.gate.services.areas.all()]


@verb(live=False, confirm=True)
async def remove_area(verb_call: VerbCall, /, id: str) -> Json:
    services = verb_call.bot.gate.services
    area = services.areas.lift(id)
    if any(waiting.id == area.escalation for waiting in services.escalations.pending()):
        await decide(verb_call, str(area.escalation), "denied")
    return area.to_json()
