"""What the bot says about its jobs. These lines come from outcomes, never from the model."""

from crofter.core.prompts import Prompts
from crofter.kernel.job import PLAYER_AWAY, Job
from crofter.mind.request import Request


def report(job: Job, prompts: Prompts) -> str:
    """The most specific stock phrase for how the job stands; it may be empty."""
    if job.is_told:
        return ""
    if job.ticket and job.is_queued and job.ticket.has_waited:
        return prompts.phrase("queued.player" if job.ticket.reason == PLAYER_AWAY else "queued", player=job.player)
    stage = job.outcome.status.value if job.outcome else "started"
    action = job.call.action
    keys = [f"{stage}.{which}.{job.outcome.reason}" for which in (action, "*")] if job.outcome else []
    keys += [f"{stage}.{action}", stage]
    # A general phrase in the speaker's language is better than an exact one in English, but silence is kept.
    key = next((key for key in keys if key in prompts.native or prompts.phrases.get(key) == ""), None)
    key = key or next(key for key in keys if key in prompts.phrases)
    return prompts.phrase(key, action=action, detail=job.outcome.detail if job.outcome else "")


def note_decision(request: Request, job: Job) -> None:
    """Records that the request made the call, and what the gate said."""
    request.jobs.append(job)
    turned_away = job.outcome if job.outcome and not job.admitted else None
    decision = {"decision": turned_away.status.value, "reason": turned_away.reason} if turned_away else {}
    request.note("gate", job=job.id, call=str(job.call), **(decision or {"decision": "allowed", "reason": ""}))


def note_outcome(request: Request, job: Job) -> None:
    assert job.outcome
    request.note("outcome", job=job.id, call=str(job.call), **job.outcome.to_json())
