"""Reads what a chat-completions endpoint sent. Servers and small models bend the format in every way found here."""

import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crofter.core.values import Call, Json

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

# A chat template may open the block itself, and a reply that is cut off never closes it.
_THOUGHT = re.compile(r"<(think(?:ing)?)>.*?(?:</\1>|$)|^.*?</think(?:ing)?>", re.DOTALL | re.IGNORECASE)
# What a server passes on as text when it does not know the model's way of calling tools.
_WRITTEN_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|$)", re.DOTALL)
_FENCE = re.compile(r"^```(?:json)?\s*|\s*```$")


@dataclass(frozen=True)
class Reply:
    text: str
    calls: tuple[Call, ...] = ()
    garbled: bool = False
    """It was cut off, or its calls could not be read. It then has no calls, and only its whole sentences."""


def read_reply(answer: "AIMessage", *, may_call: bool, as_json: bool = False) -> Reply:
    """`as_json` says that the text was asked for in the shape of `json_mode.response_format`."""
    text = _THOUGHT.sub("", answer.text).strip()
    if answer.response_metadata.get("finish_reason") in ("length", "content_filter", "error"):
        whole = re.match(r"(?![{<]).*(?:[.!?](?=\s|$)|\n)", text, re.DOTALL)
        return Reply(whole[0].strip() if whole else "", garbled=True)
    if not may_call:
        return Reply(text)
    if answer.invalid_tool_calls:
        return Reply("", garbled=True)
    if answer.tool_calls:
        return Reply(
            _WRITTEN_CALL.sub("", text).strip(), tuple(Call(each["name"], each["args"]) for each in answer.tool_calls)
        )
    try:
        return _from_text(text, as_json=as_json)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Reply("", garbled=True)


def guess_tokens(text: str) -> int:
    """On the high side: English has about four bytes a token."""
    return len(text.encode(errors="replace")) // 3 + 1


def _from_text(text: str, *, as_json: bool) -> Reply:
    if written := _WRITTEN_CALL.findall(text):
        return Reply(_WRITTEN_CALL.sub("", text).strip(), tuple(_call(json.loads(each)) for each in written))
    bare = _FENCE.sub("", text)
    if not (re.match(r'\{\s*"', bare) or (as_json and bare.startswith("{"))):
        return Reply(text)
    data = json.loads(bare)
    if "name" in data:
        return Reply("", (_call(data),))
    if not data.keys() & {"say", "calls"} and data:
        raise ValueError
    return Reply((data.get("say") or "").strip(), tuple(map(_call, data.get("calls") or ())))


def _call(function: Json) -> Call:
    arguments: object = next((function[key] for key in ("arguments", "args", "parameters") if function.get(key)), {})
    if isinstance(arguments, str):
        arguments = json.loads(arguments)
    if not isinstance(arguments, dict) or not isinstance(function["name"], str):
        raise TypeError
    return Call(function["name"], arguments)
