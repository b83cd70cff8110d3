"""The form in which one endpoint takes requests. It begins as the provider's usual one, and gives way to refusals."""

import base64
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

from crofter.core.prompts import Prompts
from crofter.core.providers import Provider
from crofter.core.settings import Effort
from crofter.core.values import Json
from crofter.mind.model import json_mode
from crofter.mind.model.errors import Kind, ModelError
from crofter.mind.model.question import Question, Usage

# Generous allowances for what no text shows: a provider's own framing of a request, and a picture.
_FRAMING_TOKENS, _PICTURE_TOKENS = 256, 20_000
LEVELS: tuple[Effort, ...] = get_args(Effort)
_LISTING = re.compile(r"(?:supported|valid|allowed) (?:values|levels)|(?:must|should) be|one of", re.IGNORECASE)


class Efforts:
    """The levels of reasoning effort that a model takes. No provider lists them, so they are learnt from refusals."""

    def __init__(self) -> None:
        self._taken = set(LEVELS)

    def nearest(self, wanted: Effort | None) -> Effort | None:
        """Of two that are as near, the cheaper. None leaves the effort to the provider."""
        if not wanted:
            return None
        place = LEVELS.index(wanted)
        return min(
            filter(self._taken.__contains__, LEVELS), key=lambda each: abs(LEVELS.index(each) - place), default=None
        )

    def below(self, effort: Effort | None) -> Effort | None:
        """One that is much less, if the model takes one."""
        less = self.nearest("none" if effort in ("none", "minimal", "low") else "low")
        return less if effort and less and LEVELS.index(less) < LEVELS.index(effort) else effort

    def refused(self, effort: Effort, complaint: str) -> None:
        listing = _LISTING.search(complaint)
        if listed := set(re.findall(r"\w+", complaint[listing.end() :].lower() if listing else "")) & set(LEVELS):
            self._taken &= listed
        elif effort in ("none", "minimal"):
            self._taken -= {"none", "minimal"}
        elif effort in ("low", "medium", "high"):
            # Every model that has levels has these.
            self._taken.clear()
        self._taken.discard(effort)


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


class RequestBody(NamedTuple):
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

    def adapt(self, question: Question, sent: Form, failure: ModelError) -> None:
        """Gives up, for good, what the refusal names. Several requests under way may bring the same refusal."""
        if sent.responses_api and not self._provider.is_openai and _is_unknown_path(failure):
            # A gateway passed on OpenAI's advice, but does not serve that API itself.
            self._responses_api, self._lacks_responses_api = False, True
        elif failure.kind is Kind.NEEDS_RESPONSES_API:
            self._responses_api = not self._lacks_responses_api
        elif failure.kind is Kind.NEEDS_REASONING_CONTENT:
            self._reasoning_content = True
        elif failure.kind is Kind.NEEDS_NEW_LENGTH_KEY:
            self._length_key = "max_completion_tokens"
        elif failure.kind is Kind.EFFORT and sent.effort:
            self.efforts.refused(sent.effort, str(failure))
        elif failure.kind is Kind.NO_TOOLS and question.tools and self._provider.output == "auto":
            self._as_json = True
        elif sent.schema and (failure.kind is Kind.SCHEMA or "schema" in str(failure).lower()):
            self._schema = "strict" if sent.schema == "exact" and "strict" in str(failure) else None

    def most_usage(self, question: Question, form: Form) -> Usage:
        """No token is shorter than a byte."""
        text = json.dumps(self.body(replace(question, images=()), form), ensure_ascii=False)
        sent = len(text.encode(errors="replace")) + _FRAMING_TOKENS + _PICTURE_TOKENS * len(question.images)
        return Usage(sent, question.most_tokens, estimated=True)

    def body(self, question: Question, form: Form) -> RequestBody:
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
        return RequestBody(messages, () if form.as_json else question.tools, options)


def _is_unknown_path(failure: ModelError) -> bool:
    return failure.status in (404, 405, 501) and failure.kind in (Kind.OTHER, Kind.PASSING)
