"""Stopping, and handing a request to the operator."""

from crofter.abilities.control.actions import Escalate, Stop
from crofter.kernel.ability import Ability

ABILITY = Ability(actions=(Stop, Escalate))
