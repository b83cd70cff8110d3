"""Verbs for the requests that wait, and the areas that the bot leaves alone."""

from dataclasses import asdict
from typing import Literal

from crofter.core.errors import CrofterError
from crofter.core.values import Call, Ended, Json
from crofter.mind.reports import report
from crofter.operator.errand import Errand, verb


@verb(live=False, reads=True)
async def escalations(errand: Errand, /) -> list[Json]:
    return [asdict(escalation) for escalation in errand.bot.gate.means.escalations.pending()]


@verb(live=False)
async def decide(errand: Errand, /, id: str, decision: Literal["approved", "denied"]) -> Json:
    """Approving carries out the call that the gate held, once. Denying a `!keepout` lifts its area."""
    means = errand.bot.gate.means
    escalation = means.escalations.get(id)
    held = Call(**escalation.call) if escalation.call and decision == "approved" else None
    if held and not means.body.connected:
        raise CrofterError(f"Escalation {id} stays pending: approving runs `{held}`, so start the bot first.")
    if held and means.jobs.controls.paused:
        raise CrofterError(f"Escalation {id} stays pending: approving runs `{held}`, so `crofter resume` first.")
    if held and "player" in held.args:
        try:
            (await means.body.observe()).find_player(str(held.args["player"]))
        except Ended as absent:
            raise CrofterError(f"Escalation {id} stays pending until they meet: {absent.outcome.detail}.") from None
    # Another door may have decided it during that look.
    escalation = means.escalations.get(id)
    # The area goes first: after a crash between the two, the escalation can still be denied.
    for area in means.areas.all():
        if area.escalation == escalation.id and decision == "denied":
            means.areas.lift(area.id)
    means.escalations.decide(escalation, decision, errand.actor.label)

    def tell_requester(text: str) -> None:
        means.body.outbox.say(text, escalation.audience)

    phrases = errand.bot.mind.conversations.phrases_for(escalation.requester, escalation.request)
    tell_requester(phrases.phrase(decision, requester=escalation.requester))
    decided = {"id": escalation.id, "decision": decision}
    if not held:
        return decided
    job = await errand.bot.gate.submit(held, errand.actor.origin(), approved=escalation.would_have)
    await job.finished()
    tell_requester(report(job, phrases))
    return {**decided, **job.to_json()}


@verb(live=False, reads=True)
async def areas(errand: Errand, /) -> list[Json]:
    return [area.to_json() for area in errand.bot.gate.means.areas.all()]


@verb(live=False)
async def remove_area(errand: Errand, /, id: str) -> Json:
    means = errand.bot.gate.means
    area = means.areas.lift(id)
    if any(waiting.id == area.escalation for waiting in means.escalations.pending()):
        await decide(errand, str(area.escalation), "denied")
    return area.to_json()
