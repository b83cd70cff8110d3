"""A picture of a plan from two opposite corners, beside its bill of materials."""

import io
from collections.abc import Mapping
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from crofter.building.catalogue import Catalogue
from crofter.building.plan import Plan
from crofter.building.shapes import bounds, rotated, shifted, size_of
from crofter.building.states import AIR, STEPS, Blocks, State, opposite
from crofter.core.boxes import moved
from crofter.sight.colours import colour_of

Part = tuple[float, float, float, float, float, float]

_VIEW, _MARGIN, _BILL, _LINE = 560, 20, 250, 20
_PAPER, _INK = (244, 242, 236), (40, 40, 40)
_WHOLE: Part = (0, 0, 0, 1, 1, 1)
_POST: Part = (0.38, 0, 0.38, 0.62, 1, 0.62)
_SMALL: Part = (0.35, 0, 0.35, 0.65, 0.6, 0.65)
# From low enough to see under the eaves.
_TILT, _UPRIGHT = 0.28, 1.35
# On a map these share their wood's colour, and here they must stand out from it.
_TONES = {"door": 1.5, "trapdoor": 1.3, "log": 0.7, "stairs": 0.9}
_GLASS = (190, 222, 235)


def picture_of(plan: Plan, catalogue: Catalogue, bill: Mapping[str, int]) -> bytes:
    image = Image.new("RGB", (2 * _VIEW + _BILL + 4 * _MARGIN, _VIEW + 4 * _MARGIN), _PAPER)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(14)
    blocks = {cell: state for cell, state in plan.wanted.items() if state != AIR}
    for index, corner in enumerate(("south-east", "north-west")):
        left = _MARGIN + index * (_VIEW + _MARGIN)
        if blocks:
            _draw(pen, rotated(blocks, 2 * index), catalogue, left, 2 * _MARGIN)
        pen.text((left + _VIEW / 2, _VIEW + 3 * _MARGIN), f"from the {corner}", _INK, font, "mm")
    size = "x".join(map(str, size_of(plan.box)))
    pen.text((_MARGIN, _MARGIN), f"{plan.name}: {size}, {plan.blocks} blocks", _INK, ImageFont.load_default(18), "lm")
    left, room = 2 * _VIEW + 3 * _MARGIN, _VIEW // _LINE
    for row, (item, count) in enumerate([*bill.items()][:room]):
        top = 2 * _MARGIN + row * _LINE
        pen.rectangle((left, top, left + 12, top + 12), _colour(item), _INK)
        pen.text((left + 20, top + 6), f"{count} {item}", _INK, font, "lm")
    if len(bill) > room:
        pen.text((left + 20, 2 * _MARGIN + room * _LINE + 6), f"and {len(bill) - room} more kinds", _INK, font, "lm")
    image.save(written := io.BytesIO(), "PNG")
    return written.getvalue()


def _draw(pen: ImageDraw.ImageDraw, blocks: Blocks, catalogue: Catalogue, left: int, top: int) -> None:
    """From the back to the front, as a painter would."""
    blocks = shifted(blocks, moved((0, 0, 0), bounds(blocks).low, -1))
    width, height, depth = size_of(bounds(blocks))
    across, down = width + depth, (width + depth) * _TILT + _UPRIGHT * height
    scale = min(48, _VIEW / max(across, down))
    x0, y0 = left + (_VIEW - across * scale) / 2, top + (_VIEW - down * scale) / 2

    def point(x: float, y: float, z: float) -> tuple[float, float]:
        return x0 + (x - z + depth) * scale, y0 + ((x + z) * _TILT + _UPRIGHT * (height - y)) * scale

    cubes = {cell for cell, state in blocks.items() if state.name in catalogue.cubes}
    for (x, y, z), state in sorted(blocks.items(), key=lambda block: sum(block[0])):
        if {(x + 1, y, z), (x, y + 1, z), (x, y, z + 1)} <= cubes:
            continue
        for west, low, north, east, high, south in _parts(state, catalogue):
            west, east, low, high, north, south = x + west, x + east, y + low, y + high, z + north, z + south
            faces = {
                1.0: ((west, high, north), (east, high, north), (east, high, south), (west, high, south)),
                0.8: ((west, high, south), (east, high, south), (east, low, south), (west, low, south)),
                0.62: ((east, high, north), (east, high, south), (east, low, south), (east, low, north)),
            }
            for light, corners in faces.items():
                edge = _shaded(state.item, light * 0.8) if scale >= 5 else None
                pen.polygon([point(*corner) for corner in corners], _shaded(state.item, light), edge)


@cache
def _parts(state: State, catalogue: Catalogue) -> list[Part]:
    name, facing = state.name, state.get("facing", "north")
    is_top = "top" in (state.get("half"), state.get("type"))
    half, other = ((0.5, 1.0), (0.0, 0.5)) if is_top else ((0.0, 0.5), (0.5, 1.0))
    if name.endswith("_stairs"):
        return sorted([_side(facing, 1, *half), _side(facing, 0.5, *other)], key=lambda part: part[1])
    if name.endswith(("_slab", "_bed")) and state.get("type") != "double":
        return [_side(facing, 1, *half)]
    if name.endswith(("_door", "ladder")) or (name.endswith("_trapdoor") and state.get("open") == "true"):
        return [_side(opposite(facing), 0.19, 0, 1)]
    if name.endswith(("_trapdoor", "_carpet", "_pressure_plate")):
        return [_side(facing, 1, *((0.81, 1) if is_top else (0, 0.12)))]
    if name.endswith(("_fence", "_wall")):
        return [_POST]
    return [_SMALL if name in catalogue.intangible or name.endswith("lantern") else _WHOLE]


def _side(side: str, thickness: float, low: float, high: float) -> Part:
    dx, _, dz = STEPS[side]
    (west, east), (north, south) = ({1: (1 - thickness, 1), -1: (0, thickness), 0: (0, 1)}[step] for step in (dx, dz))
    return west, low, north, east, high, south


def _colour(name: str) -> tuple[int, int, int]:
    tone = 1.2 * _TONES.get(name.rpartition("_")[2], 1)
    red, green, blue = (min(255, round(channel * tone)) for channel in colour_of(name))
    return _GLASS if name in ("glass", "glass_pane") else (red, green, blue)


@cache
def _shaded(name: str, light: float) -> tuple[int, ...]:
    return tuple(round(channel * light) for channel in _colour(name))
