"""Every action by name. The model's tools, `!commands`, `crofter do` and the skill API all come from here."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Protocol

from pydantic import ValidationError

from crofter.abilities.animals.actions import Animals, Hunt, Lure
from crofter.abilities.areas.keepout import Keepout
from crofter.abilities.base.actions import ClaimPlot, ClimbHome, Level
from crofter.abilities.blocks.actions import Dig, FindBlocks, Place
from crofter.abilities.blocks.questions import BlockAt, BlocksIn, OwnBlocks
from crofter.abilities.building.actions import Build, PlanBuild
from crofter.abilities.building.undo import Undo
from crofter.abilities.chat.actions import Say
from crofter.abilities.chests.actions import Deposit, ListChest, Stores, Withdraw
from crofter.abilities.control.actions import Escalate, Stop
from crofter.abilities.crafting.actions import Craft, Recipes, Smelt
from crofter.abilities.farming.actions import Harvest, Sow, Till
from crofter.abilities.items.actions import Discard, Equip, Give, PickUp
from crofter.abilities.looking.actions import Condition, Inventory, OwnPosition, Signs, Surroundings
from crofter.abilities.looking.game_data import ItemsCalled, SourcesOf
from crofter.abilities.looking.view import View
from crofter.abilities.memory.actions import Recall, Remember, Settle
from crofter.abilities.mining.explore import Explore
from crofter.abilities.mining.fell import Fell
from crofter.abilities.mining.mine import Mine
from crofter.abilities.mining.tidying import ClimbOut, TidyUp
from crofter.abilities.night.shelter import Burrow, Shut, Wait
from crofter.abilities.night.sleep import Sleep
from crofter.abilities.obtaining.actions import Obtain
from crofter.abilities.places.actions import ForgetPlace, ListPlaces, NamePlace
from crofter.abilities.projects.actions import ListProjects
from crofter.abilities.survival.actions import DigOut, Eat, FetchThings
from crofter.abilities.travel.actions import Follow, Goto, Guard
from crofter.abilities.using.actions import Use
from crofter.core.documents import explain
from crofter.core.errors import did_you_mean
from crofter.core.values import Call, Ended, Json, Origin, Status
from crofter.kernel.action import Action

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
