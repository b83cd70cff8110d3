"""Whether one skill's calls fit the skill that they name."""

import ast

from crofter.core.errors import UsageError, did_you_mean
from crofter.learning.files.code import Parameter, calls_of
from crofter.learning.files.skill import CODE, Skill


def problem_with_call(caller: Skill, name: str, callee: Skill | None) -> str | None:
    """A clause that begins with the caller's file and line. `callee` is None when there is no such skill."""
    for call in calls_of(caller.program.code, name) if caller.program else ():
        assert caller.program
        place = f"{CODE}, line {call.lineno}: {caller.name} calls {name}"
        if not (callee and callee.program):
            return f"{place}, which is no reviewed skill with code"
        if excess := callee.program.contract.effects - caller.program.contract.effects:
            return f"{place}, but the contract of {caller.name} lacks the effects {', '.join(sorted(excess))}"
        if fault := _problem_with_arguments(call, {each.name: each for each in callee.program.parameters}):
            return f"{place}, {fault}"
    return None


def _problem_with_arguments(call: ast.Call, parameters: dict[str, Parameter]) -> str | None:
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    for name, value in given.items():
        if name and name not in parameters:
            return f"which has no argument {name}{did_you_mean(name, parameters)}"
        if name and isinstance(value, ast.Constant):
            try:
                parameters[name].convert(value.value)
            except UsageError as error:
                return f"whose {str(error).rstrip('.')}"
    # What `**arguments` holds is known only when it runs.
    missing = [] if None in given else [name for name, each in parameters.items() if each.default is None]
    return next((f"which needs the argument {name}" for name in missing if name not in given), None)
