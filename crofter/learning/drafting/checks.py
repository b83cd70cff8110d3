"""What is wrong with a draft's contract or code, as far as that can be told without a world or a model."""

import ast
from collections.abc import Iterable, Iterator

from crofter.core.errors import UsageError
from crofter.core.values import Json
from crofter.kernel.goals.goal import AnyOf, Goal
from crofter.learning.files.contract import Contract
from crofter.learning.files.skill import Program, Skill

_SUBJECTS = ("item", "block", "crop", "animal", "place")


def check_effects(contract: Contract, arguments: Json) -> None:
    for goal in _aims(contract.goals(arguments)):
        if goal.needs and not goal.needs & contract.effects:
            raise UsageError(f"contract.yaml: the goal {goal.word} needs the effect {' or '.join(sorted(goal.needs))}.")


def unread_arguments(program: Program) -> set[str]:
    read = {node.id for node in _body(program) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    return {each.name for each in program.parameters} - read


def hard_coded(program: Program) -> str | None:
    """A text argument of the goal, whose default the code spells out instead. No rehearsal can vary those."""
    unread = unread_arguments(program) & {name for _, _, name in program.contract.references()}
    nodes = list(ast.walk(ast.parse(program.code)))
    defaults = [each for node in nodes if isinstance(node, ast.arguments) for each in node.defaults + node.kw_defaults]
    spelt = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in defaults]
    for each in program.parameters:
        if each.name in unread and isinstance(each.default, str) and each.default in spelt:
            return f"skill.py: use the argument {each.name} in place of {each.default!r}, which is only its default."
    return None


def duplicate_of(contract: Contract, arguments: Json, others: Iterable[Skill]) -> Skill | None:
    """One that aims at the same things by the same means, whatever the amounts."""
    for other in others:
        if not other.program or other.program.contract.effects != contract.effects:
            continue
        theirs = {each.name: arguments.get(each.name, each.default) for each in other.program.parameters}
        try:
            if _outline(other.program.contract.goals(theirs)) == _outline(contract.goals(arguments)):
                return other
        except UsageError:
            continue
    return None


def _body(program: Program) -> Iterator[ast.AST]:
    for node in ast.parse(program.code).body:
        if isinstance(node, ast.AsyncFunctionDef) and node.name == "run":
            yield from ast.walk(node)


def _outline(goals: list[Goal]) -> set[tuple[str, ...]]:
    # A count of blocks says nothing of their shape, so two skills that place the same block need not be alike.
    return {
        (
            goal.word,
            *_subjects(goal),
            *([goal.model_dump_json()] if hasattr(goal, "x") or goal.word == "placed" else []),
        )
        for goal in _aims(goals)
    }


def _aims(goals: Iterable[Goal]) -> Iterator[Goal]:
    for goal in goals:
        yield from goal.of if isinstance(goal, AnyOf) else () if goal.is_limit else (goal,)


def _subjects(goal: Goal) -> list[str]:
    return [subject for field in _SUBJECTS if (subject := getattr(goal, field, None))]
