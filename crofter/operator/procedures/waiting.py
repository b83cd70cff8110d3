"""What waits for the operator, and since when. No skill is read but those that wait."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel

from crofter.core.audience import OPERATOR, Audience
from crofter.core.text import counted
from crofter.learning.library import Library
from crofter.operator.bot import Bot
from crofter.operator.fingerprints import escalation_fingerprint
from crofter.operator.verb import VerbCall
from crofter.operator.views import one_line, pending_count, some_of
from crofter.store import json_file

MOST_LISTED = 5
"""Of each kind."""


@dataclass(frozen=True)
class Pending:
    words: str
    since: str
    audience: Audience


class _Seen(BaseModel):
    escalations: list[str] = []


def demotions(library: Library) -> dict[str, str]:
    """The reviewed skills that wait for a repair or a rollback, each with the time of its demotion."""
    found = {}
    for name in library.names(OPERATOR):
        entry = library.reviewed(name) if library.marks.all("demoted", name) else None
        if entry and entry.status == "demoted":
            found[name] = entry.tally.last_fault
    return found


def overview(bot: Bot, listeners: Audience) -> list[str]:
    """Lines for a person, what has waited longest first in each kind. What the listeners may not hear is left out."""
    library, services = bot.library, bot.services
    drafts = filter(None, map(library.waiting, library.waiting_names()))
    kinds = {
        "Escalations": [
            Pending(f"{each.id}, from {each.requester}: “{one_line(each.request)[:100]}”", each.ts, each.audience)
            for each in services.escalations.pending()
        ],
        "Skills to review": [Pending(each.skill.name, each.since, each.audience) for each in drafts],
        "Demoted skills, to repair or roll back": [
            Pending(name, since, library.audience(name)) for name, since in demotions(library).items()
        ],
    }
    lines, now = [], services.clock.now()
    for kind, pending in kinds.items():
        aged = [(_seconds(each.since, now), each.words) for each in pending if each.audience.admits(listeners)]
        aged.sort(key=lambda each: -each[0])
        lines += [f"{kind} ({len(aged)}):"] * bool(aged)
        lines += [f"• {one_line(words)}, for {_duration(seconds)}" for seconds, words in aged[:MOST_LISTED]]
        lines += [f"• and {len(aged) - MOST_LISTED} more"] * (len(aged) > MOST_LISTED)
    return lines


async def since_last_asked(call: VerbCall) -> list[str]:
    path = call.bot.home.state / call.services.settings.server_key / f"seen-by-{call.actor.surface}.json"
    seen = json_file.read(path, _Seen).escalations
    pending = {escalation_fingerprint(each): each for each in await call.perform("escalations", {})}
    new = [each for mark, each in pending.items() if mark not in seen]
    older = f", and {len(pending) - len(new)} from before" if len(pending) > len(new) else ""
    told = [f"{pending_count(len(new))} since last session{older}"]
    told += [f"  {each['id']}. {one_line(each['requester'])}: “{one_line(each['request'])[:100]}”" for each in new[:5]]
    await call.library.refresh()
    if candidates := call.library.waiting_names():
        told.append(f"Candidate skills that wait for review: {some_of(candidates)}")
    if demoted := list(demotions(call.library)):
        told.append(f"Demoted skills, to repair or roll back: {some_of(demoted)}")
    json_file.write(path, _Seen(escalations=list(pending)))
    return told


def _seconds(since: str, now: datetime) -> float:
    try:
        return (now - datetime.fromisoformat(since).astimezone()).total_seconds()
    except ValueError:
        return 0


def _duration(seconds: float) -> str:
    hours = int(seconds // 3600)
    return counted(hours // 24, "day") if hours >= 48 else counted(hours, "hour") if hours > 0 else "under an hour"
