"""After a crash, work that began and never ended is `unknown`. It is never run again by itself."""

from datetime import date

from crofter.actions.job import INTERRUPTED, Job
from crofter.actions.jobs import Jobs
from crofter.core.values import Call, Json, Origin
from crofter.store.journal import Journal


def close_unfinished(journal: Journal, jobs: Jobs, today: date) -> None:
    for record in _unfinished(journal, jobs, today):
        call = {key: record[key] for key in ("job", "root", "who", "action", "args", "audience") if key in record}
        origin = Origin.from_json(record["origin"])
        job = Job(Call(record["action"], record["args"]), origin, record["ts"], record["job"])
        job.admitted, job.asker = True, Origin.from_json(record["asker"]) if record.get("asker") else None
        job.escalation = record.get("escalation")
        job.end(INTERRUPTED)
        # Whoever asked is told first: after another crash, to hear it twice is better than never.
        jobs.announce("ended", job)
        journal.note("outcome", **call, **INTERRUPTED.to_json(), notable=True)
        jobs.on_disk.close(job.id)
    journal.sync()
    for job_id in list(jobs.on_disk.begun):
        jobs.on_disk.forget_begun(job_id)


def _unfinished(journal: Journal, jobs: Jobs, today: date) -> list[Json]:
    """The clock may have jumped either way, so neither the last days nor the order of the days can be relied on."""
    begun, days = jobs.on_disk.begun, journal.days()
    is_listed = begun.path.exists()
    if is_listed and not begun:
        return []
    likely = {*days[-2:], *[day for day in days if day <= today][-2:], *(each.day for each in begun.values())}
    records = [record for day in sorted(likely) for record in journal.having(day, root=True)]
    ended = {record["job"] for record in records if record.get("kind") == "outcome"}
    calls = (record for record in records if record.get("kind") == "call" and record["job"] not in ended)
    return [record for record in calls if record["job"] in begun or not is_listed]
