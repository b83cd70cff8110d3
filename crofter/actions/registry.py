"""Every action by name. The model's tools, `!commands`, `crofter do` and the skill API all come from here."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Protocol

from pydantic import ValidationError

from crofter.actions.action import Action
from crofter.actions.animals import Hunt
from crofter.actions.belongings import Discard, PickUp
from crofter.actions.blocks import Dig, FindBlocks, Place
from crofter.actions.building.build import Build, PlanBuild
from crofter.actions.building.undo import Undo
from crofter.actions.burrowing import Burrow, Shut, Wait
from crofter.actions.control import Escalate, Stop
from crofter.actions.farming import Harvest, Sow, Till
from crofter.actions.inspecting import Animals, BlockAt, BlocksIn, Condition, OwnBlocks, Stores
from crofter.actions.keepout import Keepout
from crofter.actions.looking import Inventory, OwnPosition, Recipes, Signs, Surroundings
from crofter.actions.luring import Lure
from crofter.actions.making import Craft, Smelt
from crofter.actions.naming import ItemsCalled, SourcesOf
from crofter.actions.obtaining.exploring import Explore
from crofter.actions.obtaining.felling import Fell
from crofter.actions.obtaining.mining import Mine
from crofter.actions.obtaining.obtain import Obtain
from crofter.actions.obtaining.tidying import ClimbOut, TidyUp
from crofter.actions.places import ForgetPlace, ListPlaces, NamePlace
from crofter.actions.plots import ClaimPlot, ClimbHome, Level
from crofter.actions.projects import ListProjects
from crofter.actions.remembering import Recall, Remember, Settle
from crofter.actions.sleeping import Sleep
from crofter.actions.social import Give, Say
from crofter.actions.storage import Deposit, ListChest, Withdraw
from crofter.actions.survival import DigOut, Eat, Equip, FetchThings
from crofter.actions.travel import Follow, Goto, Guard
from crofter.actions.using import Use
from crofter.actions.viewing import View
from crofter.core.documents import explain
from crofter.core.errors import did_you_mean
from crofter.core.values import Call, Ended, Json, Origin, Status

BUILT_IN: tuple[type[Action], ...] = (
    Say,
    Goto,
    Follow,
    Guard,
    NamePlace,
    ForgetPlace,
    ListPlaces,
    FindBlocks,
    Dig,
    Place,
    Build,
    PlanBuild,
    Undo,
    Give,
    Craft,
    Smelt,
    PickUp,
    Discard,
    Eat,
    Equip,
    DigOut,
    FetchThings,
    Deposit,
    Withdraw,
    ListChest,
    Use,
    Till,
    Sow,
    Harvest,
    Sleep,
    Hunt,
    Lure,
    ClaimPlot,
    Level,
    ClimbHome,
    Burrow,
    Shut,
    Wait,
    Obtain,
    Fell,
    Mine,
    Explore,
    ClimbOut,
    TidyUp,
    OwnPosition,
    Inventory,
    Recipes,
    ItemsCalled,
    SourcesOf,
    Surroundings,
    Signs,
    BlockAt,
    BlocksIn,
    OwnBlocks,
    Animals,
    Condition,
    Stores,
    ListProjects,
    View,
    Remember,
    Recall,
    Settle,
    Stop,
    Escalate,
    Keepout,
)


class SkillSource(Protocol):
    async def action_for(self, call: Call, origin: Origin) -> Action | None:
        """None when no skill has that name. Raises `Ended` when one has, but cannot be called so."""

    def names(self) -> Iterable[str]: ...

    def may_talk(self, name: str) -> bool: ...


class Registry:
    def __init__(self) -> None:
        self._actions = {action.verb: action for action in BUILT_IN}
        self.skills: SkillSource | None = None

    def __iter__(self) -> Iterator[type[Action]]:
        return iter(self._actions.values())

    def add(self, action: type[Action]) -> None:
        self._actions[action.verb] = action

    def get(self, verb: str) -> type[Action] | None:
        return self._actions.get(verb)

    def speech_of(self, call: Call) -> str:
        """Empty for a call that cannot run. The operator reviews a skill's own words, but not those handed to it."""
        if not (action := self.get(call.action)):
            is_talker = self.skills and self.skills.may_talk(call.action)
            return " ".join(str(each) for each in call.args.values() if is_talker and not isinstance(each, int | float))
        try:
            return action.model_validate(call.args).speech()
        except ValidationError:
            return ""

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
    """Such as `give player= item= [count=1]`."""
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
