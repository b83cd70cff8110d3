"""What is asked of a model, and what that used."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from crofter.core.settings import Effort
from crofter.core.values import Json

Message = tuple[str, str]
"""A role and its text."""


@dataclass(frozen=True)
class Question:
    messages: Sequence[Message]
    tools: Sequence[Json]
    images: Sequence[bytes]
    most_tokens: int
    effort: Effort | None = None
    shorter: Sequence[Message] = ()
    """What to send instead when the messages do not fit the model's context."""
    slow: bool = False
    """Whether it may take long on an endpoint that is well."""

    @property
    def tokens(self) -> int:
        return guess_tokens("".join(text for _, text in self.messages) + json.dumps(self.tools))


@dataclass(frozen=True)
class Usage:
    input_tokens: int
    output_tokens: int
    estimated: bool = False
    """Whether it is the most that the request could use, for want of the provider's count."""


def guess_tokens(text: str) -> int:
    """On the high side: English has about four bytes a token."""
    return len(text.encode(errors="replace")) // 3 + 1
