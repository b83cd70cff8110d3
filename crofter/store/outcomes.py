"""How the last jobs in a world ended. The bot's words about its work are checked against this, also after a restart."""

from dataclasses import dataclass, replace
from datetime import datetime
from operator import itemgetter
from pathlib import Path

from crofter.core.audience import Audience
from crofter.core.secrets import Secrets
from crofter.store.table import Table

MOST_EACH, MOST_IN_ALL = 8, 400
LONGEST_TEXT = 140


@dataclass(frozen=True)
class JobEnding:
    job: str
    ts: datetime
    who: str
    audience: Audience
    call: str
    status: str
    detail: str


class Outcomes:
    def __init__(self, path: Path, secrets: Secrets) -> None:
        self._table = Table(path, JobEnding, itemgetter("job"), most_stale=400)
        self._secrets = secrets

    def note(self, ending: JobEnding) -> None:
        """Each requester has their own few, so that a night of idle life does not push out a friend's house."""
        call, detail = (self._secrets.hide(text)[:LONGEST_TEXT] for text in (ending.call, ending.detail))
        self._table.note(replace(ending, call=call, detail=detail), sync=False)
        kept = list(self._table.values())
        theirs = [each for each in kept if (each.who, each.audience) == (ending.who, ending.audience)]
        for oldest in theirs[:-MOST_EACH] or kept[:-MOST_IN_ALL]:
            self._table.note({"job": oldest.job, "removed": True}, sync=False)

    def known_to(self, listeners: Audience) -> list[JobEnding]:
        """Newest first."""
        return [each for each in self._table.values() if each.audience.admits(listeners)][::-1]
