"""Sleeping and sheltering."""

from crofter.abilities.night import goals
from crofter.abilities.night.bedtime import Bedtime
from crofter.abilities.night.shelter import Burrow, Shut, Wait, leave_burrow_to_move
from crofter.abilities.night.sleep import Sleep
from crofter.kernel.ability import Ability
from crofter.kernel.gate import Hooks

ABILITY = Ability(
    uses=("blocks",),
    actions=(Burrow, Shut, Wait, Sleep),
    goals=(goals.Sheltered, goals.SawDawn, goals.Slept),
    routines=(Bedtime,),
    hooks=Hooks(before_call=leave_burrow_to_move),
)
