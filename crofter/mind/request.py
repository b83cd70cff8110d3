"""Something said to the bot, with the way to answer it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from crofter.actions.jobs import Job
from crofter.core.values import Origin


@dataclass(frozen=True)
class Request:
    origin: Origin
    answer: Callable[[str], None]
    """Answers where the request came from: a whisper gets a whisper, and the operator is answered off the game."""
    jobs: list[Job] = field(default_factory=list)
    """The jobs that it has started."""

    @property
    def conversation(self) -> str:
        """Lines are remembered apart by this, so that what is private stays out of public answers."""
        if not self.origin.in_game:
            return "operator"
        return f"whisper:{self.origin.label}" if self.origin.surface == "whisper" else "chat"
