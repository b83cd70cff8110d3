"""How a block must be clicked into place, so that the game gives it the state that is wanted."""

import math
from functools import cache
from typing import NamedTuple, NotRequired, TypedDict

from crofter.blueprints.ground import EYE_HEIGHT
from crofter.blueprints.states import COMPASS, STEPS, State, opposite, turn
from crofter.core.boxes import Cell
from crofter.game import traits

_ALL = ("down", *COMPASS, "up")
_YAWS = {"south": 0, "west": 90, "north": 180, "east": 270}
_AXES = {"x": ("west", "east"), "y": ("down", "up"), "z": ("north", "south")}
# How far from its point a click may land, and still be on the block.
_MISS = 0.15


class ClickJson(TypedDict):
    """`point` is within the new block's cell. Angles are the game's degrees, each as a middle and a leeway."""

    against: Cell
    point: tuple[float, float, float]
    yaw: NotRequired[tuple[float, float] | None]
    pitch: NotRequired[tuple[float, float] | None]
    sneak: NotRequired[bool]
    merge: NotRequired[bool]


class Click(NamedTuple):
    against: str
    """The side of the cell on which the clicked block is."""
    height: float = 0.5
    """Of the click on a side."""
    look: str | None = None
    level: bool = False
    """Whether the gaze must also be nearer to level than to straight up or down."""
    yaw: float | None = None
    lean: str | None = None
    """Towards which side of the face."""
    holds: bool = False
    """Whether the clicked block keeps the new one up, and so cannot be a prop."""
    sneak: bool = False

    def to_json(self) -> ClickJson:
        step, lean = STEPS[self.against], STEPS[self.lean] if self.lean else (0, 0, 0)
        point = [0.5 + step[axis] / 2 + lean[axis] / 4 for axis in range(3)]
        point[1] = point[1] if step[1] else self.height
        yaw = (self.yaw, 4) if self.yaw is not None else (_YAWS[self.look], 38) if self.look in _YAWS else None
        pitch = {"up": (-75, 15), "down": (75, 15)}.get(self.look or "", (0, 30) if self.level else None)
        return {
            "against": step,
            "point": (point[0], point[1], point[2]),
            "yaw": yaw,
            "pitch": pitch,
            "sneak": self.sneak,
        }

    def can_be_aimed(self, feet: Cell, cell: Cell) -> bool:
        """Whether a player who stands there, and faces as the block needs, looks at the clicked block."""
        if self.look is None and self.yaw is None and not self.level:
            return True
        click, eye = self.to_json(), (0.5, EYE_HEIGHT, 0.5)
        x, y, z = (cell[axis] + click["point"][axis] - feet[axis] - eye[axis] for axis in range(3))
        away = math.hypot(x, z)

        def fits(angle: float, wanted: tuple[float, float] | None, distance: float) -> bool:
            slack = math.degrees(math.atan2(_MISS, distance))
            return not wanted or abs(math.remainder(math.degrees(angle) - wanted[0], 360)) <= wanted[1] + slack

        fits_yaw = not away or fits(math.atan2(-x, z), click["yaw"], away)
        return fits_yaw and fits(-math.atan2(y, away), click["pitch"], math.hypot(away, y))


@cache
def clicks_for(state: State) -> tuple[Click, ...]:
    """Every way, the plainest first."""
    name, facing = state.name, state.get("facing") or None
    if name.endswith(("_stairs", "_slab")):
        return _in_half(state.get("half") or state.get("type"), facing)
    if name.endswith("_trapdoor"):
        return _trapdoor(state.get("half"), facing)
    if fixed := _fixture(state, facing):
        return (fixed,)
    if facing and name == "hopper":
        return (Click(facing), Click("up")) if facing == "down" else (Click(facing),)
    if facing and traits.FACES_OUT_OF_ITS_SUPPORT.fullmatch(name):
        return (Click(opposite(facing)),)
    look = facing and _look_direction(name, facing)
    if traits.ON_A_FLOOR.fullmatch(name):
        lean = turn(facing, 1 if state.get("hinge") == "right" else -1) if facing and state.get("hinge") else None
        return (Click("down", look=look, yaw=_yaw_for(state), lean=lean, holds=True),)
    level, sneak = (
        bool(look and traits.FACES_SIX_WAYS.fullmatch(name)),
        bool(traits.PAIRS_UP.fullmatch(name) and state.get("type")),
    )
    return tuple(Click(side, look=look, level=level, sneak=sneak) for side in _AXES.get(state.get("axis"), _ALL))


def partner_side(state: State) -> str | None:
    """Where the other half of a double chest is. Whoever sneaks joins a chest only to the one that they click."""
    quarters = {"left": 1, "right": -1}.get(state.get("type"))
    return turn(state.get("facing"), quarters) if quarters and state.get("facing") else None


def would_merge(state: State, click: Click, clicked: State) -> bool:
    """A click on the empty half of a slab fills that half, and one on a chest's side may join the two."""
    if state.name != clicked.name:
        return False
    if traits.PAIRS_UP.fullmatch(state.name):
        return click.sneak and click.against in COMPASS and click.against != partner_side(state)
    empty_half = {"bottom": "top", "top": "bottom"}.get(clicked.get("type"))
    clicked_half = {"down": "top", "up": "bottom"}.get(click.against, "top" if click.height > 0.5 else "bottom")
    return clicked_half == empty_half


def second_slab(there: State) -> ClickJson:
    """The click on a slab that makes it a double one."""
    against: Cell = STEPS["down" if there.get("type") == "bottom" else "up"]
    return {"against": against, "point": (0.5, 0.5, 0.5), "yaw": None, "pitch": None, "sneak": False, "merge": True}


def _in_half(half: str, look: str | None) -> tuple[Click, ...]:
    end, height = ("up", 0.75) if half == "top" else ("down", 0.25)
    return tuple(Click(side, height, look) for side in (end, *COMPASS))


def _trapdoor(half: str, facing: str | None) -> tuple[Click, ...]:
    end, height = ("up", 0.75) if half == "top" else ("down", 0.25)
    hinges = (opposite(facing),) if facing else COMPASS
    return *(Click(side, height) for side in hinges), Click(end, look=facing and opposite(facing))


def _fixture(state: State, facing: str | None) -> Click | None:
    """What is fixed to a wall or a ceiling, or can be."""
    face = state.get("face")
    if facing and (face == "wall" or traits.ON_A_WALL.fullmatch(state.name)):
        return Click(opposite(facing), look=opposite(facing), holds=True)
    if face in ("floor", "ceiling"):
        return Click("down" if face == "floor" else "up", look=facing, holds=True)
    if state.get("hanging") == "true" or state.name.endswith("_hanging_sign"):
        return Click("up", yaw=_yaw_for(state), holds=True)
    return None


def _look_direction(name: str, facing: str) -> str:
    if name.endswith("anvil"):
        return turn(facing, -1)
    return facing if traits.FACES_AS_ONE_LOOKS.fullmatch(name) else opposite(facing)


def _yaw_for(state: State) -> float | None:
    if rotation := state.get("rotation"):
        return int(rotation) * 22.5 + (0 if state.name.endswith(("_head", "_skull")) else 180)
    return {"east_west": 90.0, "north_south": 0.0}.get(state.get("shape"))
