"""LangChain's client, made to accept what nearly compatible servers send. Importing it takes seconds."""

import json
from typing import Any

import httpx2
from langchain_core.language_models import LanguageModelInput
from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, SecretStr

from crofter.core.providers import Provider
from crofter.core.proxies import http_proxy
from crofter.core.values import Json
from crofter.mind.model.account import METER, NOTHING

# The connection, or the proxy's tunnel, was never made.
_NEVER_LEFT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


class MeteredTransport(httpx2.AsyncBaseTransport):
    """Charges each request to the budget. It lies beneath the libraries, so their retries and redirects count too."""

    def __init__(self) -> None:
        self._certificates = httpx2.create_ssl_context()
        self._routes: dict[str | None, httpx2.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        meter, proxy = METER.get(), http_proxy(str(request.url))
        if proxy not in self._routes:
            self._routes[proxy] = httpx2.AsyncHTTPTransport(verify=self._certificates, proxy=proxy)
        meter.charge()
        try:
            response = await self._routes[proxy].handle_async_request(request)
        except _NEVER_LEFT:
            meter.refund()
            raise
        # After a 303 the work may be under way.
        if response.status_code in (301, 302, 307, 308):
            meter.settle(NOTHING)
        return response


class _Lenient(ChatOpenAI):
    def _get_request_payload(self, input_: LanguageModelInput, **options: Any) -> Json:
        """LangChain leaves out the fields of a message that OpenAI does not have."""
        payload = super()._get_request_payload(input_, **options)
        for sent, given in zip(payload.get("messages", ()), self._convert_input(input_).to_messages(), strict=False):
            if thoughts := given.additional_kwargs.get("reasoning_content"):
                sent["reasoning_content"] = thoughts
        return payload

    def _create_chat_result(self, response: Any, generation_info: Json | None = None) -> ChatResult:
        body: Any = response[0] if isinstance(response, list) and response else response
        body = body.model_dump(warnings=False) if isinstance(body, BaseModel) else body
        # OpenRouter sends the errors of the providers behind it with status 200.
        if isinstance(body, dict) and body.get("error"):
            raise ValueError(body["error"])
        try:
            choice = body["choices"][0]
            if choice.get("error"):
                raise ValueError(choice["error"])
            # Gemini sends no message when its filter stops a reply, or thoughts use up the cap.
            message = choice.get("message") or {} if choice.get("finish_reason") else choice["message"]
            choices = [{"message": _message(message), "finish_reason": choice.get("finish_reason")}]
        except (LookupError, TypeError, AttributeError):
            raise ValueError("the answer was no chat completion") from None
        tidy = {
            "choices": choices,
            "usage": _usage(body.get("usage")),
            "system_fingerprint": body.get("system_fingerprint"),
        }
        return super()._create_chat_result(tidy, generation_info)


def connect(provider: Provider, responses_api: bool) -> ChatOpenAI:
    client = _Lenient(
        model=provider.model,
        base_url=provider.url,
        # Local servers need no key, but the client refuses an empty one.
        api_key=SecretStr(provider.key or "none"),
        # The endpoint keeps the deadline and decides what is tried again.
        max_retries=0,
        http_async_client=httpx2.AsyncClient(
            transport=MeteredTransport(), timeout=None, follow_redirects=True, max_redirects=3
        ),
        # Never used, but the library's own would read the proxy settings, and raise at some.
        http_client=httpx2.Client(transport=httpx2.BaseTransport()),
        openai_proxy=None,
        # Left unset, the model's name would decide, though few addresses serve that API.
        use_responses_api=responses_api,
        # That API keeps each request unless told not to. Chat completions keep none, and Gemini refuses the field.
        store=False if responses_api else None,
    )
    if responses_api:
        # The first use imports it, which would hold up the event loop.
        _ = client.root_async_client.responses
    return client


def _message(message: Json) -> Json:
    """Its content becomes a list of blocks, as the Responses API's is."""
    content = message.get("content") or []
    parts = content if isinstance(content, list) else [str(content)]
    blocks = [{"type": "text", "text": part} if isinstance(part, str) else _block(part) for part in parts]
    if any(map(message.get, ("reasoning", "reasoning_content", "reasoning_details", "thinking"))):
        blocks.append({"type": "reasoning"})
    if message.get("refusal"):
        blocks.append({"type": "refusal", "refusal": message["refusal"]})
    calls = [{"id": "call", "function": _function(call["function"])} for call in message.get("tool_calls") or ()]
    return {"role": "assistant", "content": blocks, "tool_calls": calls}


def _block(part: Json) -> Json:
    if part.get("type") in ("text", "output_text") and not part.get("thought"):
        return {"type": "text", "text": str(part.get("text") or "")}
    return part if part.get("type") == "refusal" else {"type": "reasoning"}


def _function(function: Json) -> Json:
    """Arguments come as an object too, or not at all. What is no object becomes text that LangChain calls invalid."""
    arguments = function.get("arguments") or {}
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    text = "{}" if text == "null" else text if text.lstrip().startswith("{") else f"invalid: {text}"
    return {"name": str(function.get("name")), "arguments": text}


def _usage(usage: Any) -> Json | None:
    counts = usage if isinstance(usage, dict) else {}
    sent, received, total = map(counts.get, ("prompt_tokens", "completion_tokens", "total_tokens"))
    if not isinstance(sent, int) or sent <= 0:
        return None
    # Gemini bills thoughts as output, but counts them only in the total.
    outputs = [each for each in (received, total - sent if isinstance(total, int) else None) if isinstance(each, int)]
    return {"prompt_tokens": sent, "completion_tokens": max(outputs)} if max(outputs, default=-1) >= 0 else None
