"""A skill's contract: the goal that a run must make true, and the effects that it may have."""

from collections.abc import Mapping
from typing import Any

import yaml
from pydantic import Field, ValidationError

from crofter.actions.goals import GOALS, Goal
from crofter.core.documents import Strict, explain
from crofter.core.errors import UsageError, did_you_mean
from crofter.core.values import Effect


class Contract(Strict):
    goal: tuple[dict[str, dict[str, Any]], ...] = Field(min_length=1)
    """Each entry is one goal word with its fields; `$name` stands for an argument of the run."""
    effects: frozenset[Effect] = frozenset()

    def goals(self, arguments: Mapping[str, Any]) -> list[Goal]:
        """Raises `UsageError` for a goal that is outside the vocabulary or does not fit the arguments."""
        return [_goal(word, fields, arguments) for entry in self.goal for word, fields in entry.items() or [("", {})]]

    def to_yaml(self) -> str:
        data = {"goal": list(self.goal), "effects": sorted(effect.value for effect in self.effects)}
        return yaml.safe_dump(data, sort_keys=False, default_flow_style=None)


def _goal(word: str, fields: Mapping[str, Any], arguments: Mapping[str, Any]) -> Goal:
    if word not in GOALS:
        hint = did_you_mean(word, GOALS) or f" (the goals are {', '.join(GOALS)})"
        raise UsageError(f"contract.yaml: {word[:40]!r} is not a goal{hint}.")
    bound = dict(fields)
    for key, value in fields.items():
        if isinstance(value, str) and value.startswith("$"):
            if value[1:] not in arguments:
                raise UsageError(f"contract.yaml: {value} is not an argument of run(); add it there, or mend the name.")
            bound[key] = arguments[value[1:]]
    try:
        return GOALS[word].model_validate(bound)
    except ValidationError as error:
        raise UsageError(f"contract.yaml: in the goal {word}, {explain(error)}.") from None
