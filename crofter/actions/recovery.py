"""After a crash, work that began and never ended is `unknown`. It is never run again by itself."""

from crofter.core.values import Outcome, Status
from crofter.store.journal import Journal


def close_unfinished(journal: Journal) -> None:
    unfinished = {}
    for record in journal.recent(root=True):
        if record.get("kind") == "call":
            unfinished[record["job"]] = record
        elif record.get("kind") == "outcome":
            unfinished.pop(record["job"], None)
    outcome = Outcome(Status.UNKNOWN, "interrupted", "I was shut down in the middle of it")
    for record in unfinished.values():
        call = {key: record[key] for key in ("job", "root", "who", "action", "args")}
        journal.note("outcome", **call, **outcome.to_json(), notable=True)
