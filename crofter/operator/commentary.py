"""The running commentary: one line for each record that matters. The terminal, the plain log and the page show it."""

import time
from collections import deque
from typing import Literal

from crofter.core.clock import Clock
from crofter.core.listeners import Listeners
from crofter.core.secrets import Secrets
from crofter.core.values import Event, Json
from crofter.operator.views import printable, told
from crofter.store.diary import is_own_work
from crofter.store.traces import Traces

Tone = Literal["", "good", "bad", "warn", "info", "quiet"]

KEPT = 200
_LINES: dict[str, tuple[Tone, str]] = {
    "joined": ("good", "Joined as {name} (Minecraft {version})."),
    "disconnected": ("bad", "{problem} Trying again in {retry_in} s."),
    "unreachable": ("bad", "{problem} It joins as soon as the server is up."),
    "stopped": ("bad", "{problem} It does not try again by itself."),
    "away": ("warn", "{problem}"),
    "sign_in": ("warn", "To sign the bot in, open {page} and enter the code {code}."),
    "transferred": ("info", "The server passes the bot on to {address}."),
    "transfer_refused": ("warn", "Refused a transfer to {address}; to allow it, list it under may_transfer_to."),
    "entered_world": ("info", "It now uses its memory of world {world}."),
    "died": ("bad", "The bot died."),
    "reflex": ("quiet", "Reflex {name}: {detail}."),
    "notice": ("quiet", "{text}"),
    "tell_operator": ("warn", "{text}"),
    "ignoring": ("warn", "{speaker} answers like a bot, so for {seconds} s only their simple phrases are obeyed."),
    "escalated": ("warn", "Escalation {id} from {requester}: {request}"),
    "approved": ("quiet", "Escalation {id} was approved by {by}."),
    "denied": ("quiet", "Escalation {id} was denied by {by}."),
    "area_marked": ("warn", "Area {id} ({extent}) is closed to {forbid}: {why}."),
    "drafted": ("info", "Committed the candidate {skill} on skill/{skill}."),
    "drafted_in_private": ("info", "The candidate {skill} was asked for in private, so it stays out of git."),
    "pull_request": ("info", "The pull request for {skill} is at {url}"),
    "promoted": ("good", "The skill {skill} is now active."),
}


class Commentary:
    def __init__(self, clock: Clock, secrets: Secrets) -> None:
        self.listeners = Listeners()
        """They hear each `line`."""
        self._clock = clock
        self._secrets = secrets
        self._lines: deque[Json] = deque(maxlen=KEPT)
        # From the time, so that a reader's place still holds after a restart or a move to another server.
        self._number = time.time_ns() // 1000

    def after(self, number: int) -> list[Json]:
        return [line for line in self._lines if line["n"] > number]

    def forget(self, traces: Traces) -> None:
        kept = (line for line in self._lines if not traces.shows_in([line["speaker"], line["text"]]))
        self._lines = deque(kept, maxlen=KEPT)

    def tell(self, text: str, tone: Tone = "", *, speaker: str = "", remark: str = "", aside: bool = False) -> None:
        """An aside is a question off the game or its prompt answer, which the asker's own surface shows."""
        self._number = max(self._number + 1, time.time_ns() // 1000)
        words = {"text": printable(self._secrets.hide(text)), "speaker": printable(speaker), "remark": remark}
        self._lines.append({"n": self._number, "ts": self._clock.stamp(), **words, "tone": tone, "aside": aside})
        self.listeners.tell(Event("line", self._lines[-1]))

    def follow(self, event: Event, name: str) -> None:
        """Takes a record of the journal. `name` is the bot's."""
        data = event.data
        whisper = ["whisper"] * bool(data.get("private"))
        match event.kind:
            case "heard":
                remark = ", ".join(["unverified"] * (not data["verified"]) + whisper)
                self.tell(data["text"], "info", speaker=data["speaker"], remark=remark)
            case "said":
                self.tell(data["text"], "good", speaker=name, remark="".join(whisper))
            case "asked":
                self.tell(data["text"], "warn", speaker="You", remark="off the game", aside=True)
            case "answered":
                self.tell(data["text"], "good", speaker=name, remark="to you", aside=not data["late"])
            case "outcome" if data.get("notable") and is_own_work(data) and data["status"] == "verified":
                self.tell(f"{told(data)}.", "quiet")
            case "tell_operator" if "for_log" in data:
                # News for the phone, of which the log has shown all but this.
                if data["for_log"]:
                    self.tell(data["for_log"], "warn")
            case kind if kind in _LINES:
                tone, line = _LINES[kind]
                self.tell(line.format(**data), tone)
