"""Naming places, and finding them again. `spawn` is the server's, and `home` is there until the operator moves it."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from crofter.core.audience import EVERYONE, OPERATOR, free_namesake_number
from crofter.core.coordinates import looks_like_point
from crofter.core.values import Call, Ended, Origin, Outcome, Position, Rank, Status
from crofter.kernel.action import Action, Context
from crofter.kernel.arguments import Coordinate
from crofter.kernel.places import HOME, SPAWN, PlaceName, find_place, known_places
from crofter.store.places import NamedPlace

MOST_EACH = 16
MOST_BY_PLAYERS = 64


def _fit_name(name: str) -> str:
    if not re.fullmatch(r"[^\W\d][\w' -]{0,31}", name) or looks_like_point(name) or name in ("me", "here"):
        raise ValueError("should be up to 32 letters, digits and spaces, begin with a letter, and not be me or here")
    return name


class NamePlace(Action):
    """Remember coordinates under a name, for goto. With none given, it is where the bot stands."""

    verb = "name_place"
    published_argument = "name"
    bare_argument = "name"
    intents = Action.touches_nothing

    name: Annotated[PlaceName, AfterValidator(_fit_name)]
    x: Coordinate | None = None
    y: Coordinate | None = None
    z: Coordinate | None = None

    @model_validator(mode="after")
    def _has_a_whole_point_or_none(self) -> Self:
        if (self.x is None) != (self.z is None) or (self.x is None and self.y is not None):
            raise ValueError("give x and z, or no coordinates")
        return self

    def chooses_a_point(self) -> bool:
        return False

    async def run(self, context: Context) -> Outcome:
        seen, origin, places = await context.body.observe(), context.job.origin, context.services.places
        if None in (self.x, self.y, self.z):
            await context.services.privacy.refuse_unless_known_to(origin.audience)
        given = zip((self.x, self.y, self.z), seen.position, strict=True)
        at = Position(*(own // 1 if axis is None else axis for axis, own in given))
        exact = {"name": self.name, **{axis: int(value) for axis, value in at._asdict().items()}}
        held = Call(self.verb, {**exact, "dimension": seen.dimension})
        earlier = _to_change(context, self.name, seen.dimension, held, f"moved home to {at}")
        if origin.rank is not Rank.OPERATOR and not earlier:
            namers = [place.by for place in places.all(OPERATOR)]
            if namers.count(origin.who) >= MOST_EACH or len(namers) >= MOST_BY_PLAYERS:
                raise Ended(Status.REFUSED, "too_many_places", "I remember too many places; have me forget one first")
        taken = (place.namesake for place in places.called(seen.dimension, self.name))
        places.write(
            _entry(self.name, seen.dimension, at, origin, earlier.namesake if earlier else free_namesake_number(taken))
        )
        return Outcome(Status.VERIFIED, "named", f"know {at} as {self.name} now", {"name": self.name, "position": at})


class ForgetPlace(Action):
    """Forget a named place."""

    verb = "forget_place"
    bare_argument = "name"
    intents = Action.touches_nothing

    name: PlaceName

    async def run(self, context: Context) -> Outcome:
        seen, origin = await context.body.observe(), context.job.origin
        at = find_place(self.name, context.services.places, seen, origin.audience)
        held = Call(self.verb, self.model_dump())
        if place := _to_change(context, self.name, seen.dimension, held, "moved home to spawn"):
            context.services.places.write(_entry(self.name, seen.dimension, None, origin, place.namesake))
        return Outcome(Status.VERIFIED, "forgotten", f"forgot {self.name}, which was at {at}", {"name": self.name})


class ListPlaces(Action):
    """List the named places as {name, x, y, z}."""

    verb = "places"
    intents = Action.touches_nothing
    answers_with = ("places", "list[dict[str, Any]]")
    is_same_anywhere = True

    async def run(self, context: Context) -> Outcome:
        known = known_places(context.services.places, await context.body.observe(), context.job.origin.audience)
        places = [{"name": name, "x": int(x), "y": int(y), "z": int(z)} for name, (x, y, z) in known.items()]
        return Outcome(Status.VERIFIED, "listed", f"know {', '.join(known) or 'no place here'}", {"places": places})


def _entry(name: str, dimension: str, at: Position | None, origin: Origin, namesake: int) -> NamedPlace:
    audience = EVERYONE if name == HOME else origin.shown_to
    return NamedPlace(
        name=name,
        dimension=dimension,
        position=at,
        by=origin.who,
        verified=origin.verified,
        audience=audience,
        namesake=namesake,
    )


def _to_change(context: Context, name: str, dimension: str, held: Call, for_home: str) -> NamedPlace | None:
    """The place that they mean, if any. Raises `Ended` unless they may change it. `held` is what approving runs."""
    origin, places = context.job.origin, context.services.places
    if name == SPAWN:
        raise Ended(Status.REFUSED, "not_yours", "only the server can move spawn")
    # The way home has no distance bound, so neither a player nor a skill may choose where it leads.
    if name == HOME and not (origin.is_off_game_operator and context.job.call.action == held.action):
        detail = "moving my home needs approval"
        raised = context.services.escalations.escalate(origin, "off_policy", detail, for_home, held)
        raise Ended(Status.ESCALATED, "moves_home", detail, escalation=raised.id)
    theirs = (each for each in places.called(dimension, name) if origin.is_from(each.by, verified=each.verified))
    place = places.get(dimension, name, origin.audience) or next(theirs, None)
    # A skill that the operator tries may be an unreviewed draft, so it does not get their right.
    is_operator = origin.rank is Rank.OPERATOR and context.allowed is None
    if place and not is_operator and not origin.is_from(place.by, verified=place.verified):
        raise Ended(Status.REFUSED, "not_yours", f"{place.by} named {name}, and only they or my operator can change it")
    return place
