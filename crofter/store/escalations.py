"""Requests that wait for the operator. A decision is a later line with the same id."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.secrets import Secrets
from crofter.core.values import Call, Json, Origin
from crofter.store import lines
from crofter.store.journal import Journal

Classification = Literal["destructive", "ambiguous", "off_policy"]


@dataclass(frozen=True)
class Escalation:
    id: str
    ts: str
    requester: str
    request: str
    classification: str
    would_have: str
    reason: str = ""
    surface: str = ""
    call: Json | None = None
    """The call that approving carries out, when the gate held one."""
    verified: bool = True
    """Whether the requester's name came from a packet, and not from display text."""


class Escalations:
    def __init__(self, path: Path, journal: Journal, clock: Clock, secrets: Secrets) -> None:
        self._path = path
        self._journal = journal
        self._clock = clock
        self._secrets = secrets

    def pending(self) -> list[Escalation]:
        waiting: dict[str, Escalation] = {}
        for record in lines.read(self._path):
            if "decision" in record:
                waiting.pop(str(record.get("id")), None)
            elif record.keys() >= {"id", "ts", "requester", "request", "classification", "would_have"}:
                known = {key: record[key] for key in Escalation.__dataclass_fields__ if key in record}
                waiting[str(record["id"])] = Escalation(**{**known, "id": str(record["id"])})
        return list(waiting.values())

    def raise_one(
        self, origin: Origin, classification: Classification, reason: str, would_have: str, held: Call | None = None
    ) -> Escalation:
        """Asking again for what already waits adds nothing."""
        fields = self._secrets.hide_within(
            {
                "requester": origin.who,
                "request": origin.words or str(held or reason),
                "classification": classification,
                "would_have": would_have,
                "reason": reason,
                "surface": origin.surface,
                "verified": origin.verified,
                "call": asdict(held) if held else None,
            }
        )
        same = ("requester", "verified", "call", *(() if held else ("request",)))
        for waiting in self.pending():
            if all(getattr(waiting, key) == fields[key] for key in same):
                return waiting
        taken = (int(number) for record in lines.read(self._path) if (number := str(record.get("id"))).isdecimal())
        escalation = Escalation(id=str(max(taken, default=0) + 1), ts=self._clock.stamp(), **fields)
        lines.append(self._path, asdict(escalation))
        self._journal.note("escalated", id=escalation.id, **fields)
        return escalation

    def get(self, escalation_id: str) -> Escalation:
        for escalation in self.pending():
            if escalation.id == escalation_id.lstrip("#"):
                return escalation
        raise CrofterError(f"No escalation {escalation_id} is pending; `crofter escalations` lists those that are.")

    def decide(self, escalation: Escalation, decision: Literal["approved", "denied"], by: str) -> None:
        lines.append(self._path, {"id": escalation.id, "ts": self._clock.stamp(), "decision": decision, "by": by})
        self._journal.note(decision, id=escalation.id, by=by, requester=escalation.requester)
