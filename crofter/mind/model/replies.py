"""Reads what an endpoint sent. Servers and small models bend the format in every way found here."""

import json
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from crofter.core.values import Call, Json
from crofter.mind.model.thoughts import without_thoughts

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

# What a server passes on as text when it does not know the model's way of calling tools.
_WRITTEN_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|$)", re.DOTALL)
# A call in a way that is not read here, or a special token that is not known. The second bar is DeepSeek's.
_MARKUP = re.compile(r"<[|\uff5c]|\[TOOL_CALLS\]|<function=|</tool_call>")
_FENCE = re.compile(r"^```(?:json)?\s*|\s*```$")


@dataclass(frozen=True)
class Reply:
    text: str
    calls: tuple[Call, ...] = ()
    garbled: bool = False
    """It was cut off, or could not be read. It then has neither text nor calls."""
    cut: bool = False
    """It is garbled because it reached the cap on output."""
    only_thought: bool = False
    """The model reasoned and then said nothing, which may or may not be what it meant."""
    refusal: str = ""
    """Why the model or its provider's filter declined; for the operator alone."""

    @property
    def is_lost(self) -> bool:
        """Whether it is empty for another reason than a plain choice of silence."""
        return self.garbled or self.only_thought or bool(self.refusal)


def read_reply(answer: "AIMessage", *, may_call: bool, as_json: bool = False) -> Reply:
    """`as_json` says that the text was asked for in the shape of `json_mode.schema`."""
    blocks = [each for each in answer.content if isinstance(each, dict)]
    known = answer.response_metadata
    finish = str((known.get("incomplete_details") or {}).get("reason") or known.get("finish_reason")).lower()
    refusals = [str(each.get("refusal") or "no reason given") for each in blocks if each.get("type") == "refusal"]
    if refusals or finish.startswith(("content_filter", "refusal")):
        return Reply("", refusal=" ".join(refusals) or "the provider's content filter stopped the reply")
    if finish in ("length", "max_output_tokens"):
        # Even its whole sentences may be thoughts, whose closing tag never came.
        return Reply("", garbled=True, cut=True)
    if finish in ("error", "failed", "incomplete") or "malformed" in finish or (may_call and answer.invalid_tool_calls):
        return Reply("", garbled=True)
    # A model that comments as it works marks which of its messages is the answer.
    written = "".join(each["text"] for each in blocks if each.get("phase") == "final_answer") or answer.text
    text = without_thoughts(written)
    if may_call and answer.tool_calls:
        calls = tuple(Call(each["name"], each["args"]) for each in answer.tool_calls)
        words = _WRITTEN_CALL.sub("", text).strip()
        return Reply("" if _MARKUP.search(words) else words, calls)
    if not text:
        return Reply("", only_thought=bool(written.strip()) or any(each.get("type") == "reasoning" for each in blocks))
    try:
        reply = _from_text(text, as_json=as_json) if may_call else Reply(text)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Reply("", garbled=True)
    return replace(reply, text="", garbled=not reply.calls) if _MARKUP.search(reply.text) else reply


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
    return Reply(without_thoughts(data.get("say") or ""), tuple(map(_call, data.get("calls") or ())))


def _call(function: Json) -> Call:
    arguments: object = next((function[key] for key in ("arguments", "args", "parameters") if function.get(key)), {})
    if isinstance(arguments, str):
        arguments = json.loads(arguments)
    if not isinstance(arguments, dict) or not isinstance(function["name"], str):
        raise TypeError
    return Call(function["name"], arguments)
