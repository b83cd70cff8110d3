"""Pins a call's coordinates to the world before it is judged, so that an approval is for one fixed place."""

from crofter.core.coordinates import AXES, absolute, is_relative
from crofter.core.errors import UsageError
from crofter.core.values import Call, Ended, Origin, Status
from crofter.kernel.action import Action, Actions
from crofter.kernel.services import Services


async def resolve_coordinates(call: Call, actions: Actions, services: Services, origin: Origin) -> Call:
    """Raises `Ended` for coordinates that make no sense, or that were copied in another dimension."""
    try:
        args = (actions.get(call.action) or Action).rewrite(dict(call.args))
        dimension = args.pop("dimension", None) if "x" in args else None
        if is_from_here := any(is_relative(args.get(axis)) for axis in AXES):
            await services.privacy.refuse_unless_known_to(origin.audience)
        if dimension or is_from_here:
            seen = await services.body.observe()
            if dimension and dimension != seen.dimension:
                detail = f"that is in {str(dimension)[:40]}, and I am in {seen.dimension}"
                raise Ended(Status.FAILED, "other_dimension", detail)
            args = absolute(args, seen.position)
    except UsageError as error:
        raise Ended(Status.REFUSED, "bad_arguments", str(error).rstrip(".")) from None
    return Call(call.action, args)
