"""Land that the bot must keep out of."""

from crofter.abilities.areas.denials import Denials
from crofter.abilities.areas.keepout import Keepout, LeaveClosedArea, keep_body_out
from crofter.kernel.ability import Ability
from crofter.kernel.services import Services


def _follow_areas(services: Services) -> Denials:
    keep_body_out(services.body, services.areas)
    denials = Denials(services.areas, services.clock, services.ledger)
    services.body.listeners.add(denials.follow)
    return denials


ABILITY = Ability(
    actions=(Keepout,),
    routines=(LeaveClosedArea,),
    parts=(_follow_areas,),
)
