"""Speaking to players."""

from crofter.abilities.chat.actions import Say
from crofter.kernel.ability import Ability

ABILITY = Ability(actions=(Say,))
