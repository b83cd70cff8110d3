"""The form in which one endpoint takes requests. It begins as the provider's usual one, and gives way to refusals."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from crofter.core.prompts import Prompts
from crofter.core.providers import Provider
from crofter.core.settings import Effort
from crofter.core.values import Json
from crofter.mind import json_mode
from crofter.mind.effort import Efforts
from crofter.mind.question import Question, Usage
from crofter.mind.troubles import Kind, Trouble

# Generous allowances for what no text shows: a provider's own framing of a request, and a picture.
_FRAMING_TOKENS, _PICTURE_TOKENS = 256, 20_000


@dataclass(frozen=True)
class Form:
    """How one request is put."""

    responses_api: bool
    as_json: bool
    schema: json_mode.Schema | None
    effort: Effort | None
    length_key: str
    reasoning_content: bool

    def __str__(self) -> str:
        api = "the Responses API" if self.responses_api else "chat completions"
        effort = f"reasoning effort {self.effort}" if self.effort else "no reasoning effort set"
        return f"{'JSON replies' if self.as_json else 'tool calls'} through {api}, {effort}"


class Body(NamedTuple):
    messages: list[Json]
    tools: Sequence[Json]
    options: Json


class Dialect:
    def __init__(self, provider: Provider, prompts: Prompts) -> None:
        self.efforts = Efforts()
        self._provider = provider
        self._prompts = prompts
        self._responses_api = provider.is_openai
        self._lacks_responses_api = False
        self._as_json = provider.output == "json"
        self._schema: json_mode.Schema | None = "exact"
        # OpenAI's newer models refuse the old name, and other servers ignore the new one.
        self._length_key = "max_tokens"
        self._reasoning_content = False

    def form(self, question: Question) -> Form:
        as_json = bool(question.tools) and self._as_json
        # On chat completions, the models that ask for the Responses API take tools only with no reasoning.
        must_not_reason = self._lacks_responses_api and question.tools and not as_json
        return Form(
            self._responses_api,
            as_json,
            self._schema if as_json else None,
            self.efforts.nearest("none" if must_not_reason else question.effort),
            "max_output_tokens" if self._responses_api else self._length_key,
            self._reasoning_content,
        )

    def adapt(self, question: Question, sent: Form, trouble: Trouble) -> None:
        """Gives up, for good, what the refusal names. Several requests under way may bring the same refusal."""
        if sent.responses_api and not self._provider.is_openai and _is_unknown_path(trouble):
            # A gateway passed on OpenAI's advice, but does not serve that API itself.
            self._responses_api, self._lacks_responses_api = False, True
        elif trouble.kind is Kind.NEEDS_RESPONSES_API:
            self._responses_api = not self._lacks_responses_api
        elif trouble.kind is Kind.NEEDS_REASONING_CONTENT:
            self._reasoning_content = True
        elif trouble.kind is Kind.NEEDS_NEW_LENGTH_KEY:
            self._length_key = "max_completion_tokens"
        elif trouble.kind is Kind.EFFORT and sent.effort:
            self.efforts.refused(sent.effort, str(trouble))
        elif trouble.kind is Kind.NO_TOOLS and question.tools and self._provider.output == "auto":
            self._as_json = True
        elif sent.schema and (trouble.kind is Kind.SCHEMA or "schema" in str(trouble).lower()):
            self._schema = "strict" if sent.schema == "exact" and "strict" in str(trouble) else None

    def most_usage(self, question: Question, form: Form) -> Usage:
        """No token is shorter than a byte."""
        text = json.dumps(self.body(replace(question, images=()), form), ensure_ascii=False)
        sent = len(text.encode(errors="replace")) + _FRAMING_TOKENS + _PICTURE_TOKENS * len(question.images)
        return Usage(sent, question.most_tokens, estimated=True)

    def body(self, question: Question, form: Form) -> Body:
        options: Json = {form.length_key: question.most_tokens}
        messages: list[Json] = [{"role": role, "content": text} for role, text in question.messages]
        if form.effort:
            options |= (
                {"reasoning": {"effort": form.effort}} if form.responses_api else {"reasoning_effort": form.effort}
            )
        if form.as_json:
            rules = messages.pop(0)["content"] if messages[0]["role"] == "system" else ""
            told = f"{rules}\n\n{json_mode.instructions(question.tools, self._prompts)}".strip()
            messages.insert(0, {"role": "system", "content": told})
        if form.schema:
            schema = json_mode.schema(question.tools, form.schema)
            if form.responses_api:
                options["text"] = {"format": {"type": "json_schema", "strict": False, **schema}}
            else:
                options["response_format"] = {"type": "json_schema", "json_schema": schema}
        if form.reasoning_content:
            # DeepSeek wants the field on each earlier turn of the assistant. No thoughts are kept, and a blank will do.
            messages = [each | {"reasoning_content": " "} if each["role"] == "assistant" else each for each in messages]
        if question.images:
            urls = (f"data:image/png;base64,{base64.b64encode(png).decode()}" for png in question.images)
            shown = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
            messages[-1]["content"] = [{"type": "text", "text": messages[-1]["content"]}, *shown]
        return Body(messages, () if form.as_json else question.tools, options)


def _is_unknown_path(trouble: Trouble) -> bool:
    return trouble.status in (404, 405, 501) and trouble.kind in (Kind.OTHER, Kind.PASSING)
