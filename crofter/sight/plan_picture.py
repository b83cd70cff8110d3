"""A picture of a plan from two opposite corners, beside its bill of materials."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self

from PIL import Image, ImageDraw, ImageFont

from crofter.blueprints.block_data import BlockData
from crofter.blueprints.plan import Plan
from crofter.blueprints.shapes import bounds, rotated, size_of
from crofter.blueprints.states import AIR, STEPS, Blocks, State, opposite
from crofter.core.boxes import Box
from crofter.sight.colours import colour_of

Part = tuple[float, float, float, float, float, float]

_VIEW, _MARGIN, _BILL, _LINE = 560, 20, 250, 20
PAPER, INK = (244, 242, 236), (40, 40, 40)
_WHOLE: Part = (0, 0, 0, 1, 1, 1)
_POST: Part = (0.38, 0, 0.38, 0.62, 1, 0.62)
_SMALL: Part = (0.35, 0, 0.35, 0.65, 0.6, 0.65)
# From low enough to see under the eaves.
_TILT, _UPRIGHT = 0.28, 1.35
# On a map these share the colour of their wood or their rock, and here they must stand out from it.
_TONES = {"door": 1.5, "trapdoor": 1.3, "log": 0.7, "stairs": 0.9, "ore": 1.4}
_GLASS = (190, 222, 235)
_LIQUID: Part = (0, 0, 0, 1, 0.88, 1)


@dataclass(frozen=True)
class Projection:
    """From the south-east. `left` and `top` are where the middle of the box falls on the page."""

    box: Box
    left: float
    top: float
    scale: float
    tilt: float
    upright: float

    @classmethod
    def fitting(cls, box: Box, frame: tuple[int, int, int, int], tilt: float, upright: float) -> Self:
        """`frame` is the left, top, width and height of its place on the page."""
        (width, height, depth), (left, top, across, down) = size_of(box), frame
        scale = min(48, across / (width + depth), down / ((width + depth) * tilt + upright * height))
        return cls(box, left + across / 2, top + down / 2, scale, tilt, upright)

    def point(self, x: float, y: float, z: float) -> tuple[float, float]:
        low, high = self.box.low, self.box.high
        x, y, z = x - (low[0] + high[0] + 1) / 2, y - (low[1] + high[1] + 1) / 2, z - (low[2] + high[2] + 1) / 2
        return self.left + (x - z) * self.scale, self.top + ((x + z) * self.tilt - self.upright * y) * self.scale


def picture_of(plan: Plan, block_data: BlockData, bill: Mapping[str, int]) -> bytes:
    image = Image.new("RGB", (2 * _VIEW + _BILL + 4 * _MARGIN, _VIEW + 4 * _MARGIN), PAPER)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(14)
    blocks = {cell: state for cell, state in plan.wanted.items() if state != AIR}
    for index, corner in enumerate(("south-east", "north-west")):
        left = _MARGIN + index * (_VIEW + _MARGIN)
        if blocks:
            turned, frame = rotated(blocks, 2 * index), (left, 2 * _MARGIN, _VIEW, _VIEW)
            draw_blocks(pen, turned, block_data, Projection.fitting(bounds(turned), frame, _TILT, _UPRIGHT))
        pen.text((left + _VIEW / 2, _VIEW + 3 * _MARGIN), f"from the {corner}", INK, font, "mm")
    size = "x".join(map(str, size_of(plan.box)))
    pen.text((_MARGIN, _MARGIN), f"{plan.name}: {size}, {plan.blocks} blocks", INK, ImageFont.load_default(18), "lm")
    left, room = 2 * _VIEW + 3 * _MARGIN, _VIEW // _LINE
    for row, (item, count) in enumerate([*bill.items()][:room]):
        top = 2 * _MARGIN + row * _LINE
        pen.rectangle((left, top, left + 12, top + 12), _colour(item), INK)
        pen.text((left + 20, top + 6), f"{count} {item}", INK, font, "lm")
    if len(bill) > room:
        pen.text((left + 20, 2 * _MARGIN + room * _LINE + 6), f"and {len(bill) - room} more kinds", INK, font, "lm")
    image.save(written := io.BytesIO(), "PNG")
    return written.getvalue()


def draw_blocks(pen: ImageDraw.ImageDraw, blocks: Blocks, block_data: BlockData, view: Projection) -> None:
    """From the back to the front, as a painter would."""
    cubes = {cell for cell, state in blocks.items() if state.name in block_data.cubes}
    for (x, y, z), state in sorted(blocks.items(), key=lambda block: sum(block[0])):
        if {(x + 1, y, z), (x, y + 1, z), (x, y, z + 1)} <= cubes:
            continue
        for west, low, north, east, high, south in _parts(state, block_data):
            west, east, low, high, north, south = x + west, x + east, y + low, y + high, z + north, z + south
            faces = {
                1.0: ((west, high, north), (east, high, north), (east, high, south), (west, high, south)),
                0.8: ((west, high, south), (east, high, south), (east, low, south), (west, low, south)),
                0.62: ((east, high, north), (east, high, south), (east, low, south), (east, low, north)),
            }
            for light, corners in faces.items():
                edge = _shaded(state.item, light * 0.8) if view.scale >= 5 else None
                pen.polygon([view.point(*corner) for corner in corners], _shaded(state.item, light), edge)


@cache
def _parts(state: State, block_data: BlockData) -> list[Part]:
    name, facing = state.name, state.get("facing", "north")
    is_top = "top" in (state.get("half"), state.get("type"))
    half, other = ((0.5, 1.0), (0.0, 0.5)) if is_top else ((0.0, 0.5), (0.5, 1.0))
    if name in ("water", "lava"):
        return [_LIQUID]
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
    return [_SMALL if name in block_data.intangible or name.endswith("lantern") else _WHOLE]


def _side(side: str, thickness: float, low: float, high: float) -> Part:
    dx, _, dz = STEPS[side]
    (west, east), (north, south) = ({1: (1 - thickness, 1), -1: (0, thickness), 0: (0, 1)}[step] for step in (dx, dz))
    return west, low, north, east, high, south


def _colour(name: str) -> tuple[int, int, int]:
    tone = 1.2 * _TONES.get(name.rpartition("_")[2], 1)
    red, green, blue = (min(255, round(channel * tone)) for channel in colour_of(name, 4 * (name == "water")))
    return _GLASS if name in ("glass", "glass_pane") else (red, green, blue)


@cache
def _shaded(name: str, light: float) -> tuple[int, ...]:
    return tuple(round(channel * light) for channel in _colour(name))
