"""One model at one OpenAI-compatible address: the request, what to try again, and when to leave it alone."""

import asyncio
import base64
import importlib
import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING

from crofter.core.clock import Clock
from crofter.core.prompts import Prompts
from crofter.core.providers import OPENAI_URL, Provider
from crofter.core.tasks import load_aside
from crofter.core.values import Json
from crofter.mind import json_mode
from crofter.mind.replies import Reply, guess_tokens, read_reply

if TYPE_CHECKING:
    from langchain_openai import ChatOpenAI

# These are wall seconds: a fast practice world does not make a provider faster.
RETRY_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 10
REST_SECONDS = 120
LONGEST_REST_SECONDS = 3600

_OVERFLOW = re.compile(r"context.(length|size|window)|(prompt|input) is too long|too many tokens|too large", re.I)
_NO_TOOLS = re.compile(
    r"support\w* (for )?(tool|function)|(tool|function).{0,40}(not supported|unsupported|require)", re.I
)

Message = tuple[str, str]
"""A role and its text."""


@dataclass(frozen=True)
class Question:
    messages: Sequence[Message]
    tools: Sequence[Json]
    images: Sequence[bytes]
    most_tokens: int
    shorter: Sequence[Message] = ()
    """What to send instead when the messages do not fit the model's context."""

    @property
    def tokens(self) -> int:
        return guess_tokens("".join(text for _, text in self.messages) + json.dumps(self.tools))


@dataclass(frozen=True)
class Usage:
    input_tokens: int
    output_tokens: int
    estimated: bool
    seconds: float


class Trouble(Exception):
    """The message is the provider's own, and may hold anything."""

    def __init__(self, cause: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(cause)
        self.status = status
        self.wait = wait
        """How long it should be left alone."""

    @property
    def is_rejection(self) -> bool:
        """Whether the endpoint is up, and it was this request that it would not take."""
        return self.status in (400, 413, 415, 422)


class Endpoint:
    def __init__(self, provider: Provider, prompts: Prompts) -> None:
        self.provider = provider
        self.as_json = provider.output == "json"
        self._prompts = prompts
        self._client: ChatOpenAI | None = None
        # OpenAI's newer models refuse the old name, and other servers ignore the new one.
        self._length_key = "max_completion_tokens" if provider.url.startswith(OPENAI_URL) else "max_tokens"
        self._takes_schema = True
        self._rest: tuple[float, str] = (0, "")

    async def warm_up(self) -> "ChatOpenAI":
        """The import takes seconds, so it happens off the event loop and only for a bot that has a model."""
        if not self._client:
            library = await load_aside(importlib.import_module, "crofter.mind.chat_client")
            self._client = await load_aside(library.connect, self.provider)
        return self._client

    async def ask(self, question: Question, charge: Callable[[Usage], None]) -> Reply:
        """`charge` hears of every request that may be billed. Raises `Trouble`."""
        if time.monotonic() < self._rest[0]:
            raise Trouble(self._rest[1])
        retried = False
        while True:
            try:
                return await self._post(question, charge)
            except Trouble as trouble:
                passing = trouble.status is None or trouble.status in (408, 409, 429) or trouble.status >= 500
                if _OVERFLOW.search(str(trouble)) and question.shorter:
                    question = replace(question, messages=question.shorter, shorter=(), most_tokens=512)
                elif self._adapt(question, str(trouble)):
                    pass
                elif passing and not retried and (trouble.wait or 0) <= LONGEST_WAIT_SECONDS:
                    retried = True
                    await asyncio.sleep(trouble.wait or RETRY_SECONDS)
                else:
                    # A provider that hangs or throttles must not cost each waiting line a wait of its own.
                    self._rest = (time.monotonic() + min(trouble.wait or 0, LONGEST_REST_SECONDS), str(trouble))
                    raise

    def _adapt(self, question: Question, complaint: str) -> bool:
        """Gives up, for good, a feature that the complaint names. False when there is none."""
        if self._length_key == "max_tokens" and "'max_completion_tokens' instead" in complaint:
            self._length_key = "max_completion_tokens"
        elif question.tools and not self.as_json and self.provider.output == "auto" and _NO_TOOLS.search(complaint):
            self.as_json = True
        elif question.tools and self.as_json and self._takes_schema and re.search("response_format|schema", complaint):
            self._takes_schema = False
        else:
            return False
        return True

    async def _post(self, question: Question, charge: Callable[[Usage], None]) -> Reply:
        client, (messages, options), began = await self.warm_up(), self._body(question), time.monotonic()
        try:
            async with Clock.wall_timeout(self.provider.timeout):
                # As `extra_body`, the options go out as they are and the client does not parse the reply for us.
                answer = await client.ainvoke(messages, extra_body=options)
        except (TimeoutError, asyncio.CancelledError) as ended:
            # The provider may well finish it, and bill it.
            charge(Usage(question.tokens, 0, estimated=True, seconds=time.monotonic() - began))
            if isinstance(ended, TimeoutError):
                raise Trouble(f"no answer in {self.provider.timeout:g} s", wait=REST_SECONDS) from None
            raise
        except Exception as error:
            # Whatever a provider sends can surface as any exception of the client library.
            headers = getattr(getattr(error, "response", None), "headers", {})
            wait = _retry_after(headers.get("Retry-After", ""))
            raise Trouble(str(error) or type(error).__name__, getattr(error, "status_code", None), wait) from None
        usage, seconds = answer.usage_metadata, time.monotonic() - began
        guessed = question.tokens, guess_tokens(f"{answer.text}{answer.tool_calls}{answer.invalid_tool_calls}")
        sent, received = (usage["input_tokens"], usage["output_tokens"]) if usage else guessed
        charge(Usage(sent, received, estimated=not usage, seconds=seconds))
        return read_reply(answer, may_call=bool(question.tools), as_json=self.as_json)

    def _body(self, question: Question) -> tuple[list[Json], Json]:
        body: Json = {self._length_key: question.most_tokens}
        messages: list[Json] = [{"role": role, "content": text} for role, text in question.messages]
        if question.tools and self.as_json:
            rules = messages.pop(0)["content"] if messages[0]["role"] == "system" else ""
            told = f"{rules}\n\n{json_mode.instructions(question.tools, self._prompts)}".strip()
            messages.insert(0, {"role": "system", "content": told})
            if self._takes_schema:
                body["response_format"] = json_mode.response_format(question.tools)
        elif question.tools:
            body["tools"] = question.tools
        if question.images:
            urls = (f"data:image/png;base64,{base64.b64encode(png).decode()}" for png in question.images)
            shown = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
            messages[-1]["content"] = [{"type": "text", "text": messages[-1]["content"]}, *shown]
        return messages, body


def _retry_after(value: str) -> float | None:
    """The header holds seconds or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    try:
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except (ValueError, OverflowError):
        return None
