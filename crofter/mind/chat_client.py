"""LangChain's client, made to accept what nearly compatible servers send. Importing it takes seconds."""

import json
from typing import Any

from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, SecretStr

from crofter.core.providers import Provider
from crofter.core.values import Json


class _Lenient(ChatOpenAI):
    def _create_chat_result(self, response: Any, generation_info: Json | None = None) -> ChatResult:
        body = response.model_dump(warnings=False) if isinstance(response, BaseModel) else response
        # OpenRouter sends the errors of the providers behind it with status 200.
        if isinstance(body, dict) and body.get("error"):
            raise ValueError(body["error"])
        try:
            choice = body["choices"][0]
            choices = [{"message": _message(choice["message"]), "finish_reason": choice.get("finish_reason")}]
        except (LookupError, TypeError, AttributeError):
            raise ValueError("the answer was no chat completion") from None
        return super()._create_chat_result({"choices": choices, "usage": _usage(body.get("usage"))}, generation_info)


def connect(provider: Provider) -> ChatOpenAI:
    return _Lenient(
        model=provider.model,
        base_url=provider.url,
        # Local servers need no key, but the client refuses an empty one.
        api_key=SecretStr(provider.key or "none"),
        # The endpoint keeps the deadline and decides what is tried again.
        max_retries=0,
        # Some model names would switch it to an API that only OpenAI serves.
        use_responses_api=False,
    )


def _message(message: Json) -> Json:
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    calls = [{"id": "call", "function": _function(call["function"])} for call in message.get("tool_calls") or ()]
    return {"role": "assistant", "content": str(content), "tool_calls": calls}


def _function(function: Json) -> Json:
    """Arguments come as an object too, or not at all. What is no object becomes text that LangChain calls invalid."""
    arguments = function.get("arguments") or {}
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    text = "{}" if text == "null" else text if text.lstrip().startswith("{") else f"invalid: {text}"
    return {"name": str(function.get("name")), "arguments": text}


def _usage(usage: Any) -> Json | None:
    sent, received = map(usage.get, ("prompt_tokens", "completion_tokens")) if isinstance(usage, dict) else (0, 0)
    counted = isinstance(sent, int) and isinstance(received, int) and sent > 0 and received >= 0
    return {"prompt_tokens": sent, "completion_tokens": received} if counted else None
