"""Tools for a model that cannot call any: they are told in the prompt, and the reply is held to a JSON schema."""

from collections.abc import Sequence
from typing import Literal

from crofter.core.prompts import Prompts
from crofter.core.values import Json

MOST_CALLS = 4
LONGEST_SAYING = 250

Schema = Literal["exact", "strict"]
"""Anthropic takes only a strict one, which may have no bounds and no open objects; arguments are then JSON text."""


def instructions(tools: Sequence[Json], prompts: Prompts) -> str:
    functions = (tool["function"] for tool in tools)
    lines = (
        f"- {f['name']}({', '.join(f['parameters']['properties'])}): {f.get('description', '')}" for f in functions
    )
    return prompts.text("json-reply.md", tools="\n".join(lines))


def schema(tools: Sequence[Json], kind: Schema) -> Json:
    """The calls come first, so that a small model has chosen what to do before it says so."""
    functions = [tool["function"] for tool in tools]
    if kind == "strict":
        name = {"type": "string", "enum": [function["name"] for function in functions]}
        call = _object(name=name, args={"type": "string", "description": "The arguments, as a JSON object."})
        closed = _object(calls={"type": "array", "items": call}, say={"type": "string"})
        return {"name": "reply", "strict": True, "schema": closed}
    calls = [_object(name={"type": "string", "enum": [each["name"]]}, args=each["parameters"]) for each in functions]
    exact = _object(
        calls={"type": "array", "items": {"anyOf": calls}, "maxItems": MOST_CALLS},
        say={"type": "string", "maxLength": LONGEST_SAYING},
    )
    return {"name": "reply", "schema": exact}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
