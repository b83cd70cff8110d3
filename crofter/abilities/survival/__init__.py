"""Eating, digging free, and going back for its things after a death."""

from crofter.abilities.survival import goals
from crofter.abilities.survival.actions import DigOut, Eat, FetchThings
from crofter.abilities.survival.reflexes import ClimbOutOfPit, FetchAfterDeath, Reflexes
from crofter.kernel.ability import Ability

ABILITY = Ability(
    actions=(Eat, DigOut, FetchThings),
    goals=(goals.Sated, goals.NoDeath, goals.Unhurt, goals.InTime, goals.Returned),
    routines=(FetchAfterDeath, ClimbOutOfPit),
    parts=(Reflexes,),
)
