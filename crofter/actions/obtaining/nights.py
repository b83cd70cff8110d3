"""It works on through the night while it is fit to fight, and otherwise sits the night out."""

from crofter.actions.burrowing import LONGEST_WAIT, leave_burrow
from crofter.actions.obtaining.fieldwork import EARTHWORK, Fieldwork

FIT_TO_FIGHT = 15
# When monsters come out, and when they begin to burn.
DUSK, DAWN = 13_000, 23_400


async def sit_out_night(field: Fieldwork, *, has_died: bool = False) -> bool:
    """Whether it did: in its mine if it is there, and else in a burrow, which it fills in again."""
    body = field.context.body
    seen = await body.observe()
    if not DUSK <= seen.time_of_day < DAWN or (seen.health > FIT_TO_FIGHT and not has_died):
        return False
    is_sheltered = (await body.ask("whereabouts"))["underground"] or (await field.call("burrow", EARTHWORK)).verified
    if is_sheltered:
        await field.call("wait", EARTHWORK, seconds=LONGEST_WAIT, until_day=True)
        await leave_burrow(field.context)
    return bool(is_sheltered)
