"""Every action by name. The model's tools, `!commands`, `crofter do` and the skill API all come from here."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from pydantic import ValidationError

from crofter.core.documents import explain
from crofter.core.errors import did_you_mean
from crofter.core.values import Call, Ended, Json, Origin, Status
from crofter.kernel.action import Action


class SkillSource(Protocol):
    async def action_for(self, call: Call, origin: Origin) -> Action | None:
        """None when no skill has that name. Raises `Ended` when one has, but cannot be called so."""

    def names(self) -> Iterable[str]: ...

    def may_talk(self, name: str) -> bool: ...


class Registry:
    def __init__(
        self, actions: Iterable[type[Action]], skills: Callable[["Registry"], SkillSource] | None = None
    ) -> None:
        """`skills` is given the registry, since skills are checked against its actions."""
        self._actions: dict[str, type[Action]] = {}
        for action in actions:
            if (first := self._actions.setdefault(action.verb, action)) is not action:
                raise TypeError(f"both {first.__module__} and {action.__module__} have an action {action.verb}")
        self.skills = skills(self) if skills else None

    def __iter__(self) -> Iterator[type[Action]]:
        return iter(self._actions.values())

    def get(self, verb: str) -> type[Action] | None:
        return self._actions.get(verb)

    def speech_of(self, call: Call) -> str:
        """Empty for a call that cannot run. The operator reviews a skill's own words, but not those handed to it."""
        if not (action := self.get(call.action)):
            is_talker = self.skills and self.skills.may_talk(call.action)
            return " ".join(str(each) for each in call.args.values() if is_talker and not isinstance(each, int | float))
        try:
            made = action.model_validate(call.args)
        except ValidationError:
            return ""
        return " ".join(filter(None, (made.speech(), *map(self.speech_of, made.later_calls()))))

    async def resolve(self, call: Call, origin: Origin) -> Action:
        if action := self.get(call.action):
            try:
                return action.model_validate(call.args)
            except ValidationError as error:
                raise Ended(Status.REFUSED, "bad_arguments", f"{explain(error)}; use {usage(action)}") from None
        if self.skills and (skill := await self.skills.action_for(call, origin)):
            return skill
        hint = did_you_mean(call.action, [*self._actions, *(self.skills.names() if self.skills else ())])
        raise Ended(Status.REFUSED, "unknown_action", f"I have no action or skill called {call.action[:40]}{hint}")


def summary(action: type[Action]) -> str:
    return " ".join((inspect.getdoc(action) or "").split())


def usage(action: type[Action]) -> str:
    """In the form `verb needed= [optional=default]`."""
    arguments = (
        f"{name}=" if field.is_required() else f"[{name}={field.default or ''}]"
        for name, field in action.model_fields.items()
    )
    return " ".join([action.verb, *arguments])


def parameters(action: type[Action]) -> Json:
    """The arguments as a short JSON schema; the gate checks the rest."""
    schema = action.model_json_schema()
    properties = {}
    for name, full in schema["properties"].items():
        plain = {**full.get("anyOf", [{}])[0], **full}
        properties[name] = {key: plain[key] for key in ("type", "enum", "description") if key in plain}
    return {"type": "object", "properties": properties, "required": schema.get("required", [])}
