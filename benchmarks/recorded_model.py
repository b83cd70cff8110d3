"""A model's replies, recorded and played again, so that a benchmark can be repeated with no model."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crofter.core.errors import CrofterError
from crofter.core.values import Json
from crofter.mind.drafting.graph import Author
from crofter.mind.model.client import Message, Reply


@dataclass
class RecordedModel:
    """Gives the replies that it holds for a purpose, in order. When none is left it asks the model, if it has one."""

    model: Author | None
    recorded: list[Json] = field(default_factory=list)
    replies: list[Json] = field(default_factory=list)
    """Those that were given."""

    async def reply(self, purpose: str, messages: Sequence[Message], *, who: str | None = None) -> Reply:
        if left := [each for each in self.recorded if each["purpose"] == purpose]:
            self.recorded.remove(left[0])
            reply = Reply(left[0]["text"])
        elif self.model:
            reply = await self.model.reply(purpose, messages)
        else:
            raise CrofterError(f"No further {purpose} reply was recorded; it was asked: {messages[-1][1][:600]}")
        self.replies.append({"purpose": purpose, "text": reply.text})
        return reply


@dataclass(frozen=True)
class FolderModel:
    """For a model with no endpoint: each prompt is written to `X.prompt`, and its answer awaited in `X.reply`."""

    folder: Path

    async def reply(self, purpose: str, messages: Sequence[Message], *, who: str | None = None) -> Reply:
        text = "\n\n".join(f"<{role}>\n{content}\n</{role}>" for role, content in messages)
        answer = self.folder / f"{hashlib.sha256(text.encode()).hexdigest()[:12]}.reply"
        answer.with_suffix(".prompt").write_text(text)
        while not (answer.exists() and (said := answer.read_text().strip())):  # noqa: ASYNC110
            await asyncio.sleep(1)
        return Reply(said)
