"""Two pictures of one place from one corner, before and after, with the blocks that were changed outlined."""

import io
import itertools
from collections.abc import Collection
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from crofter.blueprints.block_data import BlockData
from crofter.blueprints.states import Blocks
from crofter.core.boxes import UP, Box, Cell, moved
from crofter.sight.plan_picture import INK, PAPER, Projection, draw_blocks

_WIDTH, _HEIGHT, _MARGIN = 480, 340, 8
# So the line of sight runs along the diagonal of a block, steeply enough to see into a hole.
_TILT, _UPRIGHT = 0.55, 1.1
_CHANGED, _BOT = (230, 20, 90), (20, 90, 220)
_MOST_OUTLINED = 64


class Moment(NamedTuple):
    blocks: Blocks
    bot: Cell


def pictures_of_change(
    box: Box, before: Moment, after: Moment, edited: Collection[Cell], block_data: BlockData
) -> list[bytes]:
    """`edited` may have cells beyond the box, and cells that were put back as they were."""
    changed = {cell for cell in edited if cell in box and before.blocks.get(cell) != after.blocks.get(cell)}
    hidden = _in_the_way(changed or {after.bot}, box, after.blocks) - changed
    notes = ["outlined: what it changed" if changed else "no block changed"]
    notes += ["more changed elsewhere"] * any(cell not in box for cell in edited)
    notes += ["cut open"] * any(cell in after.blocks for cell in hidden)
    view = Projection.fitting(box, (_MARGIN, _MARGIN, _WIDTH - 2 * _MARGIN, _HEIGHT - 3 * _MARGIN), _TILT, _UPRIGHT)
    pictures = []
    for title, moment in (("Before", before), ("After", after)):
        image = Image.new("RGB", (_WIDTH, _HEIGHT), PAPER)
        pen = ImageDraw.Draw(image)
        shown = {cell: state for cell, state in moment.blocks.items() if cell not in hidden}
        draw_blocks(pen, shown, block_data, view)
        _outline(pen, changed, {cell for cell, state in shown.items() if state.name in block_data.cubes}, view)
        if moment.bot in box:
            _pin(pen, moment.bot, view)
        pen.text((_MARGIN, _MARGIN), title, INK, ImageFont.load_default(20))
        pen.text((_MARGIN, _HEIGHT - _MARGIN), "; ".join(notes), INK, ImageFont.load_default(12), "ls")
        image.save(written := io.BytesIO(), "PNG")
        pictures.append(written.getvalue())
    return pictures


def _in_the_way(cells: Collection[Cell], box: Box, blocks: Blocks) -> set[Cell]:
    """For each cell that is buried, all that is higher in the quarter between it and the eye."""
    floors: dict[tuple[int, int], int] = {}
    for cell in cells:
        sight = (moved(cell, (1, 1, 1), steps) for steps in range(1, box.high[1] - cell[1] + 1))
        if any(each in blocks and each not in cells for each in (moved(cell, UP), *sight)):
            corner = (cell[0] - 1, cell[2] - 1)
            floors[corner] = min(cell[1], floors.get(corner, cell[1]))
    for x, z in itertools.product(range(box.low[0], box.high[0] + 1), range(box.low[2], box.high[2] + 1)):
        floors[x, z] = min(floors.get(each, box.high[1]) for each in ((x, z), (x - 1, z), (x, z - 1)))
    return {(x, y, z) for x, y, z in box if y > floors[x, z]}


def _outline(pen: ImageDraw.ImageDraw, cells: set[Cell], cubes: set[Cell], view: Projection) -> None:
    """The faces that they turn to the eye, unless those lie against another block."""
    for cell, axis in itertools.product(cells, range(3)):
        out, one, other = ((int(at == 0), int(at == 1), int(at == 2)) for at in (axis, (axis + 1) % 3, (axis + 2) % 3))
        if (corner := moved(cell, out)) not in cells and corner not in cubes:
            corners = (corner, moved(corner, one), moved(moved(corner, one), other), moved(corner, other), corner)
            pen.line([view.point(*each) for each in corners], _CHANGED, 2 if len(cells) <= _MOST_OUTLINED else 1)


def _pin(pen: ImageDraw.ImageDraw, at: Cell, view: Projection) -> None:
    feet, head = (view.point(at[0] + 0.5, at[1] + height, at[2] + 0.5) for height in (0, 1.6))
    pen.line([feet, head], _BOT, 3)
    pen.circle(head, 5, _BOT, PAPER)
    pen.text((head[0] + 8, head[1]), "bot", _BOT, ImageFont.load_default(12), "lm", stroke_width=2, stroke_fill=PAPER)
