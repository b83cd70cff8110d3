"""The `bot` module that skills import, made from the registry."""

from functools import cache
from typing import Any

from crofter.core.values import Call, Outcome
from crofter.kernel.action import Action
from crofter.kernel.registry import Registry, parameters, summary

_PYTHON_TYPES = {"integer": "int", "number": "float", "string": "str", "boolean": "bool"}

_PREAMBLE = """from typing import Any

# A call that the server does not confirm raises RuntimeError("reason: detail"), with a reason such as missing_item,
# path_blocked, not_exposed, occupied, no_support, nothing_there, no_animal or no_chest.
# A {a, b} below is a dict with those keys. Where none is given, do not read what is returned.
"""
# Any count of items is accepted, in effect.
_WORTH_SAYING = 600
_CALL_SKILL = '''async def skill(name: str, /, **arguments: int | float | str | bool) -> dict[str, bool]:
    """Run a reviewed skill, named in plain text, whose effects are all in this contract. Returns {already_met}."""
'''


def offered(registry: Registry) -> list[type[Action]]:
    return [action for action in registry if action.in_skills]


def stub(registry: Registry) -> str:
    """What the type checker, the drafting model and the reference page all read."""
    return "\n".join([_PREAMBLE, *map(_signature, offered(registry)), _CALL_SKILL])


def call_from(action: type[Action], positional: tuple[Any, ...], named: dict[str, Any]) -> Call:
    if len(positional) > len(action.model_fields):
        raise TypeError(f"{action.verb}() takes at most {len(action.model_fields)} arguments")
    return plain_call(action.verb, {**dict(zip(action.model_fields, positional, strict=False)), **named})


def plain_call(name: str, args: dict[str, Any]) -> Call:
    if not all(value is None or isinstance(value, int | float | str) for value in args.values()):
        raise TypeError(f"{name}() takes only numbers and text")
    return Call(name, args)


def result_of(action: type[Action], outcome: Outcome) -> Any:
    return outcome.evidence[action.answers_with[0]] if action.answers_with else outcome.evidence


@cache
def _signature(action: type[Action]) -> str:
    arguments: list[str] = []
    late = []
    for name, schema in parameters(action)["properties"].items():
        field, kind = action.model_fields[name], _PYTHON_TYPES[schema["type"]]
        optional = " | None" if field.default is None else ""
        default = "" if field.is_required() else f"{optional} = {field.default!r}"
        # Python has no way to write a required argument after an optional one.
        if not default and any("=" in earlier for earlier in arguments):
            default = " = ..."
            late.append(name)
        arguments.append(f"{name}: {kind}{default}")
    needed = f" It needs {', '.join(late)}." if late else ""
    returns = action.answers_with[1] if action.answers_with else "dict[str, Any]"
    effects = f" Effects: {', '.join(sorted(action.effects))}." if action.effects else ""
    shape = f" Returns {action.returns}." if action.returns else ""
    about = f"{summary(action)}{needed}{_ranges(action)}{shape}{effects}"
    return f'async def {action.verb}({", ".join(arguments)}) -> {returns}:\n    """{about}"""\n'


def _ranges(action: type[Action]) -> str:
    ranges = []
    for name, full in action.model_json_schema()["properties"].items():
        schema = {**full.get("anyOf", [{}])[0], **full}
        if "enum" in schema:
            ranges.append(f"`{name}` is one of {', '.join(map(str, schema['enum']))}")
        elif "maximum" in schema and schema["maximum"] <= _WORTH_SAYING:
            ranges.append(f"`{name}` is at most {schema['maximum']}")
    return f" {'; '.join(ranges)}." if ranges else ""
