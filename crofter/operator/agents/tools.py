"""The agents' tools: one for each action, and one for each verb that declares a `Tool`.

A result is marked as untrusted data, and the servers' addresses are taken out of it.
"""

import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import create_model

from crofter.core.errors import CrofterError, UsageError, did_you_mean
from crofter.core.values import Json
from crofter.kernel.action import Action
from crofter.kernel.registry import Registry, parameters, summary
from crofter.operator.fingerprints import fingerprint
from crofter.operator.verb import VERBS, Tool, Verb, VerbCall

LONGEST_RESULT = 40_000
_ASKS = " The person at the keyboard is asked to confirm."
_ACTION_NAMES = {"say": "chat"}
_NOT_DONE = ("failed", "refused", "unknown", "cancelled")


@dataclass(frozen=True)
class Offered:
    tool: Tool
    description: str
    schema: Json
    read_only: bool
    run: Callable[[VerbCall, Json], Awaitable[Any]]

    def to_json(self) -> Json:
        return {
            "name": self.tool.name,
            "description": self.description,
            "schema": self.schema,
            "read_only": self.read_only,
        }


def all_tools(registry: Registry) -> dict[str, Offered]:
    # Where an action and a verb share a name, the verb's tool wins, since it gives a picture.
    offered = [*map(_for_action, registry), *(_for_verb(each, each.tool) for each in VERBS.values() if each.tool)]
    return {each.tool.name: each for each in offered}


def _for_action(action: type[Action]) -> Offered:
    async def run(call: VerbCall, args: Json) -> Any:
        job = await call.perform("do", {"action": action.verb, "args": args, "wait": False})
        return await call.perform("await_job", {"id": job["job"]})

    tool = Tool(f"mc_{_ACTION_NAMES.get(action.verb, action.verb)}")
    return Offered(tool, summary(action), parameters(action), bool(action.answers_with) and not action.effects, run)


def _for_verb(verb: Verb, tool: Tool) -> Offered:
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default) for each in verb.parameters
    }
    description, schema = verb.description + _ASKS * verb.confirm, parameters(create_model(verb.name, **fields))
    return Offered(tool, description, schema, verb.reads, lambda call, args: call.perform(verb.name, args))


async def use(call: VerbCall, name: str, args: Json, confirmed: str | None) -> Json:
    tools = all_tools(call.gate.registry)
    try:
        if not (offered := tools.get(name)):
            raise UsageError(f"There is no tool {name[:40]}{did_you_mean(name, tools)}.")
        if offered.tool.question:
            question = await offered.tool.question(call, args)
            if confirmed != (asked := fingerprint(name, args, question.text, question.about)):
                return {"question": question.text, "seal": asked}
            args = {**args, **question.pinned}
        result = await offered.run(call, args)
    except CrofterError as error:
        return {"content": _content({"error": str(error)}, call), "is_error": True}
    if isinstance(result, str):
        return {"content": [{"type": "text", "text": result}], "is_error": False}
    failed = isinstance(result, dict) and (result.get("status") in _NOT_DONE or result.get("ok") is False)
    return {"content": _content(result, call), "is_error": failed and not offered.tool.reports_on_a_job}


def _content(result: object, call: VerbCall) -> list[Json]:
    """In the shape that MCP and Pi share."""
    if isinstance(result, dict) and "png" in result:
        picture = {"type": "image", "data": result["png"], "mimeType": "image/png"}
        return [picture, *_content({key: result[key] for key in result.keys() - {"png", "path"}}, call)]
    # The whole of it is marked, since a player's words can turn up in any field: a sign, a place, a job's call.
    text = _without_addresses(json.dumps(result, ensure_ascii=False), call)
    if len(text) > LONGEST_RESULT:
        text = f"{text[: LONGEST_RESULT // 2]} [the middle is left out] {text[-LONGEST_RESULT // 2 :]}"
    # Still the same JSON, and with no way to close the tag.
    return [{"type": "text", "text": call.bot.prompts.text("untrusted.md", data=text.replace("<", "\\u003c"))}]


def _without_addresses(text: str, call: VerbCall) -> str:
    """Whatever an agent reads goes to its model's provider, and may come back out through mc_chat."""
    services = call.services
    listed = [address for each in services.rules.servers.values() for address in (each.address, *each.may_transfer_to)]
    hosts = {each.host for each in (services.settings.address, *services.settings.may_transfer_to, *listed) if each}
    # A folder under state/ has the host's name, with dashes for colons and the port after an underscore.
    forms = sorted((re.escape(host).replace(":", "[:-]") for host in hosts), key=len, reverse=True)
    numeric = r"\d{1,3}(?:\.\d{1,3}){3}"
    # A bare name, such as a container's, may be an ordinary word, so it is hidden only with its port.
    forms = [form if re.search(r"[.:]", form) else rf"{form}(?=[:_]\d)" for form in forms]
    return re.sub(rf"(?i)(?<![\w-])(?:{'|'.join([*forms, numeric])})(?:[:_]\d+)?", "[server]", text)
