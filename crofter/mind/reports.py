"""What the bot says about its jobs. These lines come from outcomes, never from the model."""

from crofter.actions.jobs import Job
from crofter.core.prompts import Prompts


def report(job: Job, prompts: Prompts) -> str:
    """The most specific stock phrase for how the job stands; it may be empty."""
    stage = job.outcome.status.value if job.outcome else "started"
    action = job.call.action
    keys = [f"{stage}.{which}.{job.outcome.reason}" for which in (action, "*")] if job.outcome else []
    key = next(key for key in (*keys, f"{stage}.{action}", stage) if key in prompts.phrases)
    return prompts.phrase(key, action=action, detail=job.outcome.detail if job.outcome else "")
