"""A skill's contract: the goal that a run must make true, and the effects that it may have."""

from collections.abc import Mapping
from typing import Any

import yaml
from pydantic import Field, ValidationError

from crofter.actions.goals import GOALS
from crofter.actions.goals.goal import AnyOf, Goal
from crofter.core.documents import Strict, explain
from crofter.core.errors import UsageError, did_you_mean
from crofter.core.values import Effect, Json

USUAL_MINUTES = 20


class Contract(Strict):
    goal: tuple[Json, ...] = Field(min_length=1)
    """Each entry is one goal word with its fields, or `any` with a list of such; `$name` stands for an argument."""
    effects: frozenset[Effect] = frozenset()
    minutes: int = Field(USUAL_MINUTES, ge=1, le=60)
    """How long a run may take."""

    def goals(self, arguments: Mapping[str, Any]) -> list[Goal]:
        """Raises `UsageError` for a goal that is outside the vocabulary or does not fit the arguments."""
        goals = [_goal(word, fields, arguments) for entry in self.goal for word, fields in entry.items() or [("", {})]]
        if all(goal.is_limit for goal in goals):
            raise UsageError("contract.yaml: limits hold when the bot does nothing; add a goal that takes work.")
        return goals

    def to_yaml(self) -> str:
        data: Json = {"goal": list(self.goal), "effects": sorted(effect.value for effect in self.effects)}
        if self.minutes != USUAL_MINUTES:
            data["minutes"] = self.minutes
        return yaml.safe_dump(data, sort_keys=False, default_flow_style=None)


def _goal(word: str, fields: Any, arguments: Mapping[str, Any]) -> Goal:
    if word == AnyOf.word:
        return _any_of(fields, arguments)
    if word not in GOALS:
        hint = did_you_mean(word, GOALS) or f" (the goals are {', '.join(GOALS)})"
        raise UsageError(f"contract.yaml: {word[:40]!r} is not a goal{hint}.")
    if not isinstance(fields, dict | None):
        raise UsageError(f"contract.yaml: the goal {word} takes a mapping, as in `{word}: {{}}`.")
    bound = dict(fields or {})
    for key, value in bound.items():
        if isinstance(value, str) and value.startswith("$"):
            if value[1:] not in arguments:
                raise UsageError(f"contract.yaml: {value} is not an argument of run(); add it there, or mend the name.")
            bound[key] = arguments[value[1:]]
    try:
        return GOALS[word].model_validate(bound)
    except ValidationError as error:
        raise UsageError(f"contract.yaml: in the goal {word}, {explain(error)}.") from None


def _any_of(entries: Any, arguments: Mapping[str, Any]) -> AnyOf:
    if not (isinstance(entries, list) and entries and all(isinstance(each, dict) and each for each in entries)):
        raise UsageError("contract.yaml: `any` takes a list of goals.")
    options = tuple(_goal(str(word), fields, arguments) for entry in entries for word, fields in entry.items())
    if any(goal.is_limit or isinstance(goal, AnyOf) for goal in options):
        raise UsageError("contract.yaml: `any` may hold neither a limit nor another `any`.")
    return AnyOf(of=options)
