"""The `bot` module that skills import, made from the registry."""

from typing import Any

from crofter.actions.action import Action
from crofter.actions.registry import Registry, parameters, summary
from crofter.core.values import Call, Outcome

_PYTHON_TYPES = {"integer": "int", "number": "float", "string": "str", "boolean": "bool"}

_PREAMBLE = """from typing import Any

# An action that is not verified raises RuntimeError("reason: detail"). One that is returns its evidence.
"""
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


def _signature(action: type[Action]) -> str:
    arguments = []
    for name, schema in parameters(action)["properties"].items():
        field, kind = action.model_fields[name], _PYTHON_TYPES[schema["type"]]
        optional = " | None" if field.default is None else ""
        arguments.append(f"{name}: {kind}" + ("" if field.is_required() else f"{optional} = {field.default!r}"))
    returns = action.answers_with[1] if action.answers_with else "dict[str, Any]"
    effects = f" Effects: {', '.join(sorted(action.effects))}." if action.effects else ""
    return f'async def {action.verb}({", ".join(arguments)}) -> {returns}:\n    """{summary(action)}{effects}"""\n'
