"""The verb behind the live views: the terminal's panel, and the page."""

import datetime

from crofter.body.observation import Observation
from crofter.core.values import Json, Rank
from crofter.kernel.job import Job
from crofter.operator.verb import VerbCall, verb
from crofter.operator.verbs.escalations import card
from crofter.operator.verbs.presence import status

ENDED_JOBS = 8
STEPS = 4
MOST_CANDIDATES = 20


@verb(live=True, reads=True)
async def glance(verb_call: VerbCall, /, after: int | None = None) -> Json:
    """The status, with the work under way, what waits, the budget, and the commentary after the line `after`."""
    bot, services = verb_call.bot, verb_call.bot.gate.services
    state, now, jobs = await status(verb_call), services.clock.now(), services.jobs.all()
    seen = Observation.model_validate(state) if state["position"] else None
    running = sorted((job for job in jobs if not job.outcome), key=lambda job: job is not services.jobs.owner)
    names = bot.library.waiting_names()
    drafts = filter(None, map(bot.library.waiting, names[:MOST_CANDIDATES]))
    return {
        **state,
        "now": now.isoformat(timespec="seconds"),
        "work": [_progress(job, seen, now) for job in running],
        "ended": [job.to_json() for job in [job for job in jobs if job.outcome][: -ENDED_JOBS - 1 : -1]],
        "escalations": [card(bot, escalation) for escalation in services.escalations.pending()],
        "candidates": [{**entry.to_json(), "last_run": max(entry.tally.recent, default=None)} for entry in drafts],
        "candidate_count": len(names),
        "budget": bot.mind.budget.to_json(),
        "lines": [] if after is None else bot.commentary.after(after),
    }


def _progress(job: Job, seen: Observation | None, now: datetime.datetime) -> Json:
    """`done` is a fraction, for work whose end can be foreseen. `steps` are the latest nested calls, newest first."""
    seconds = round((now - datetime.datetime.fromisoformat(job.began)).total_seconds())
    left = job.heading.seconds_left(seen) if job.heading and seen else None
    steps = [
        {"job": f"{job.id}.{number}", "call": str(call), **outcome.to_json()}
        for number, (call, outcome) in list(enumerate(job.steps, 1))[: -STEPS - 1 : -1]
    ]
    doing = job.heading.words if job.heading else f"step {len(job.steps)}: {steps[0]['detail']}" if steps else ""
    if job.is_queued:
        doing = job.to_json()["detail"]
    return {
        "job": job.id,
        "queued": job.is_queued,
        "call": str(job.call),
        "for": "idle" if job.origin.rank is Rank.IDLE else (job.asker or job.origin).label,
        "doing": f"held by {' and '.join(sorted(job.pauses.by))}" if job.pauses.by else doing,
        "seconds": seconds,
        "seconds_left": left,
        "done": round(seen.work_seconds / (seen.work_seconds + left), 2) if seen and left else None,
        "steps": steps,
    }
