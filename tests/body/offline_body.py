"""A body with no connection, which is handed the bridge's events directly."""

from crofter.body.body import Body
from crofter.body.hearing import Hearing
from crofter.body.outbox import Outbox
from crofter.core.chat_formats import ChatRules
from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from crofter.core.values import Event
from tests.support.home import NAME


class OfflineBody:
    def __init__(self, secrets=(), **rules):
        hidden = Secrets(secrets)
        self.body = Body(NAME, Outbox(Clock(), hidden, 15), Hearing(ChatRules(**rules)), hidden)

    def hear(self, text, **packet):
        """The one event that a line becomes, or None."""
        events = []
        with self.body.listeners.during(events.append):
            self.body.sense(Event("line", {"text": text, **packet}))
        assert len(events) <= 1
        return events[0] if events else None

    def gist(self, text, **packet):
        """`notice`, `echo`, or the speaker, their words and whichever flags are set."""
        event = self.hear(text, **packet)
        if event.kind != "heard":
            return event.kind
        flags = [flag for flag in ("verified", "private", "emote") if event.data[flag]]
        return (event.data["speaker"], event.data["text"], *flags)
