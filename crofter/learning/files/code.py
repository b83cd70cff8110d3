"""Reads a skill's code without running it: its arguments, and what the sandbox could not run."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from crofter.core.errors import UsageError, did_you_mean

IMPORTS = ("bot", "math", "itertools", "collections", "dataclasses", "re", "json", "typing")
CALL_SKILL = "skill"
_NAMED = re.compile(rf"""\.{CALL_SKILL}\(\s*["']([a-z0-9-]+)["']""")
_TYPES: dict[str, type] = {"int": int, "float": float, "str": str, "bool": bool}
# The sandbox lacks these, and its type checker does not say so.
_MISSING: dict[type[ast.AST], str] = {
    ast.Yield: "yield",
    ast.YieldFrom: "yield",
    ast.Delete: "del",
    ast.AsyncWith: "async with",
    ast.AsyncFor: "async for",
}
_AT_TOP = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: type
    default: Any = None
    """None when the argument is required."""

    def __str__(self) -> str:
        return f"{self.name}=" if self.default is None else f"[{self.name}={self.default}]"

    def convert(self, value: Any) -> Any:
        try:
            return TypeAdapter(self.type, config=ConfigDict(allow_inf_nan=False)).validate_python(value)
        except ValidationError:
            raise UsageError(f"{self.name} should be of type {self.type.__name__}.") from None


def bind(parameters: tuple[Parameter, ...], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every argument with its typed value, defaults included."""
    names = [parameter.name for parameter in parameters]
    for key in given:
        if key not in names:
            raise UsageError(f"{key[:40]} is not an argument{did_you_mean(key, names)}.")
    values = {parameter: given.get(parameter.name, parameter.default) for parameter in parameters}
    if missing := [parameter.name for parameter, value in values.items() if value is None]:
        raise UsageError(f"{missing[0]} is missing.")
    return {parameter.name: parameter.convert(value) for parameter, value in values.items()}


def read_code(code: str) -> tuple[tuple[Parameter, ...], set[str]]:
    """The parameters of `run`, and the names used from `bot`. Raises `UsageError` at the first fault."""
    try:
        tree = ast.parse(code)
    except SyntaxError as error:
        raise UsageError(f"skill.py, line {error.lineno or 1}: {error.msg}.") from None
    except (ValueError, RecursionError, MemoryError):
        raise UsageError("skill.py is not readable Python; it is nested too deeply or is not text.") from None
    for statement in tree.body:
        is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if not (is_docstring or isinstance(statement, _AT_TOP)):
            raise _error(statement, "only imports, constants and definitions may stand outside a function")
    used = set()
    for node in ast.walk(tree):
        _lint(node)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "bot":
            used.add(node.attr)
    runs = [node for node in tree.body if isinstance(node, ast.AsyncFunctionDef) and node.name == "run"]
    if len(runs) != 1:
        raise UsageError("skill.py must define `async def run(...)`, once.")
    return _parameters(runs[0]), used


def called_skills(code: str) -> set[str]:
    """The skills that readable code calls."""
    return {name for node in ast.walk(ast.parse(code)) if (name := _skill_called(node))}


def named_skills(code: str) -> set[str]:
    """A call must name its skill in plain text, so a whole library can be searched without parsing it."""
    return set(_NAMED.findall(code))


def calls_of(code: str, name: str) -> list[ast.Call]:
    """Where readable code calls that skill."""
    return [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call) and _skill_called(node) == name]


def _skill_called(node: ast.AST) -> str | None:
    match node:
        case ast.Call(ast.Attribute(ast.Name("bot"), function), arguments) if function == CALL_SKILL:
            match arguments:
                case [ast.Constant(str(name))]:
                    return name
            raise _error(node, f'name the skill in plain text, as in bot.{CALL_SKILL}("gather-sand", count=2)')
    return None


def _lint(node: ast.AST) -> None:
    _skill_called(node)
    if type(node) in _MISSING:
        raise _error(node, f"the sandbox has no `{_MISSING[type(node)]}`")
    if isinstance(node, ast.Name) and node.id in ("super", "property", "open", "eval", "exec"):
        raise _error(node, f"the sandbox has no `{node.id}`")
    match node:
        case ast.Call(ast.Name("next"), [ast.GeneratorExp(), *_]):
            raise _error(node, "in the sandbox a generator expression is a list, so `next` cannot take it")
    if isinstance(node, ast.Import | ast.ImportFrom):
        modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module or "."]
        if others := [module for module in modules if module not in IMPORTS]:
            raise _error(node, f"{others[0]} cannot be imported, only {', '.join(IMPORTS)}")


def _parameters(run: ast.AsyncFunctionDef) -> tuple[Parameter, ...]:
    arguments = run.args
    if arguments.vararg or arguments.kwarg or arguments.posonlyargs:
        raise _error(run, "run() takes only named arguments")
    defaults = [*[None] * (len(arguments.args) - len(arguments.defaults)), *arguments.defaults, *arguments.kw_defaults]
    parameters = []
    for argument, default in zip([*arguments.args, *arguments.kwonlyargs], defaults, strict=True):
        kind = _TYPES.get(ast.unparse(argument.annotation)) if argument.annotation else None
        if not kind:
            raise _error(argument, f"give {argument.arg} one of the types {', '.join(_TYPES)}")
        try:
            value = Parameter(argument.arg, kind).convert(ast.literal_eval(default)) if default else None
        except (ValueError, TypeError, UsageError):
            raise _error(argument, f"the default of {argument.arg} must be a plain {kind.__name__}") from None
        parameters.append(Parameter(argument.arg, kind, value))
    return tuple(parameters)


def _error(node: ast.AST, problem: str) -> UsageError:
    return UsageError(f"skill.py, line {getattr(node, 'lineno', 1)}: {problem}.")
