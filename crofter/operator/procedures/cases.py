"""The case for an approval, as data that each surface lays out in its own way."""

import base64
import io

from crofter.core.audience import Audience
from crofter.core.values import Json
from crofter.learning import decisions
from crofter.learning.evidence.runs import Run, Runs
from crofter.learning.review.case import brief, brief_runs, case_for, run_heading
from crofter.operator.bot import Bot

_GAP = 6


def case_card(bot: Bot, name: str, listeners: Audience, screen: str) -> Json:
    """The newest version's standing and `brief`; and where its runs have pictures, a `png` and its `caption`.

    It counts as shown on that screen, so an approval that is typed there is for this version.
    """
    case = case_for(bot.library, bot.library.newest(name), listeners)
    last_failure = next((run.ts for run in reversed(case.runs) if run.status != "verified"), None)
    card = {**bot.review_queue.describe(name, listeners), "brief": brief(case), "last_failure": last_failure}
    decisions.note_shown(bot.library, case.entry, screen)
    return card | _before_and_after(bot.library.runs, brief_runs(case))


def _before_and_after(runs: Runs, listed: list[Run]) -> Json:
    """One picture, with a row for the last run that was verified and one for the last that was not."""
    rows: dict[bool, tuple[Run, list[bytes]]] = {}
    for run in reversed(listed):
        if (is_verified := run.status == "verified") not in rows:
            pair = [png for name in run.pictures if (png := runs.picture(name))]
            rows |= {is_verified: (run, pair)} if len(pair) == 2 else {}
    shown = list(reversed(rows.values()))
    if not shown or not (sheet := _sheet([pair for _, pair in shown])):
        return {}
    told = "; below it, ".join(f"{run_heading(run)} ({run.status})" for run, _ in shown)
    return {"png": base64.b64encode(sheet).decode(), "caption": f"Pictured before and after: {told}"}


def _sheet(rows: list[list[bytes]]) -> bytes | None:
    """None if a picture is damaged, which must not hold up the decision."""
    # Pillow is slow to load, and most commands draw nothing.
    from PIL import Image

    try:
        opened = [[Image.open(io.BytesIO(png)).convert("RGB") for png in row] for row in rows]
    except (OSError, SyntaxError, ValueError):
        return None
    width, height = (max(each.size[axis] for row in opened for each in row) + _GAP for axis in (0, 1))
    sheet, saved = Image.new("RGB", (2 * width - _GAP, len(rows) * height - _GAP), "white"), io.BytesIO()
    for down, row in enumerate(opened):
        for across, picture in enumerate(row):
            sheet.paste(picture, (across * width, down * height))
    sheet.save(saved, "PNG")
    return saved.getvalue()
