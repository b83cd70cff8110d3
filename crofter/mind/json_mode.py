"""Tools for a model that cannot call any: they are told in the prompt, and the reply is held to a JSON schema."""

from collections.abc import Sequence

from crofter.core.prompts import Prompts
from crofter.core.values import Json

MOST_CALLS = 4
LONGEST_SAYING = 250


def instructions(tools: Sequence[Json], prompts: Prompts) -> str:
    functions = (tool["function"] for tool in tools)
    lines = (
        f"- {f['name']}({', '.join(f['parameters']['properties'])}): {f.get('description', '')}" for f in functions
    )
    return prompts.text("json-reply.md", tools="\n".join(lines))


def response_format(tools: Sequence[Json]) -> Json:
    """The calls come first, so that a small model has chosen what to do before it says so."""
    calls = [
        _object(name={"type": "string", "enum": [function["name"]]}, args=function["parameters"])
        for function in (tool["function"] for tool in tools)
    ]
    schema = _object(
        calls={"type": "array", "items": {"anyOf": calls}, "maxItems": MOST_CALLS},
        say={"type": "string", "maxLength": LONGEST_SAYING},
    )
    return {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
