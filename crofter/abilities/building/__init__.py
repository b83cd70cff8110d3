"""Planning, building and undoing."""

from crofter.abilities.building.actions import Build, PlanBuild
from crofter.abilities.building.recovery import Recovery, climb_down
from crofter.abilities.building.undo import Undo
from crofter.blueprints.schematics import Schematics
from crofter.kernel.ability import Ability
from crofter.kernel.gate import Hooks

ABILITY = Ability(
    uses=("chests", "mining", "obtaining"),
    actions=(Build, PlanBuild, Undo),
    routines=(Recovery,),
    parts=(lambda services: Schematics(services.folders.home / "schematics"),),
    hooks=Hooks(before_moving=climb_down),
)
