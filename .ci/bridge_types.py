"""Writes bridge/operations.d.ts from the operations that crofter/ declares, so that tsc checks their handlers."""

import importlib
import json
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import crofter
from crofter.body.operations import Command, Operation, Query, Work

SCALARS = {Any: "any", NoneType: "null", bool: "boolean", int: "number", float: "number", str: "string"}
HEAD = """\
// Written by .ci/bridge_types.py from the classes in crofter/. Do not edit it.
declare namespace Op {
type Bot = import('mineflayer').Bot
type Session = import('./runtime/session').Session
type Work = import('./runtime/work').Work
type QueryHandler<Args, Answer> = (bot: Bot, args: Args, session: Session) => Answer | Promise<Answer>
type WorkHandler<Args> = (work: Work, args: Args) => Promise<import('./runtime/outcome').Outcome>
"""


def declared() -> list[Any]:
    """The subclasses of Query, Command and Work in all of crofter/."""
    for module in pkgutil.walk_packages(crofter.__path__, "crofter."):
        if module.name != "crofter.__main__":
            importlib.import_module(module.name)
    return [each for each in _descendants(Operation) if each not in (Query, Command, Work)]


def handled() -> list[Any]:
    """Those that need a handler. A class by another kind of name only lends its fields to others."""
    return [each for each in declared() if each.__name__.endswith(("Query", "Command", "Work"))]


def typescript(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if hint in SCALARS:
        return SCALARS[hint]
    if is_typeddict(hint):
        return _object(get_type_hints(hint), hint.__optional_keys__)
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin in (Union, UnionType):
        return " | ".join(map(typescript, parts))
    if origin in (list, Sequence):
        return f"Array<{typescript(parts[0])}>"
    if origin in (dict, Mapping):
        return f"Record<string, {typescript(parts[1])}>"
    if origin is tuple or hasattr(hint, "_fields"):
        return f"[{', '.join(map(typescript, parts or get_type_hints(hint).values()))}]"
    raise TypeError(f"{hint} cannot cross the bridge: use the types of JSON, Literal, Sequence, Mapping and TypedDict")


def _descendants(base: type) -> Iterator[type]:
    for each in base.__subclasses__():
        yield each
        yield from _descendants(each)


def _object(hints: Mapping[str, Any], optional: frozenset[str] = frozenset()) -> str:
    return "{" + ", ".join(f"{key}{'?' * (key in optional)}: {typescript(hint)}" for key, hint in hints.items()) + "}"


def _arguments(operation: Any) -> str:
    hints = get_type_hints(operation)
    return _object({each.name: hints[each.name] for each in fields(operation)})


def _handler(operation: Any) -> str:
    if issubclass(operation, Work):
        return f"WorkHandler<{operation.__name__}>"
    (answer,) = get_args(operation.__orig_bases__[0])
    # An answer that is undefined arrives as None.
    nothing = " | void" if NoneType in (answer, *get_args(answer)) else ""
    return f"QueryHandler<{operation.__name__}, {typescript(answer)}{nothing}>"


if __name__ == "__main__":
    types = [f"type {each.__name__} = {_arguments(each)}\n" for each in declared()]
    handlers = [f"  {each.__name__}: {_handler(each)}\n" for each in handled()]
    text = "".join([HEAD, *types, "interface Handlers {\n", *handlers, "}\n}\n"])
    (Path(__file__).parent.parent / "bridge/operations.d.ts").write_text(text, encoding="utf-8")
