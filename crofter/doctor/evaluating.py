"""Sets an evaluation up: the home's own prompts and skills, and its budget, with none of its memory and no fallback."""

import tempfile
import time
from collections.abc import Callable
from itertools import chain, zip_longest
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text

from crofter.assembly import assemble
from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.core.values import Json
from crofter.mind.evaluation import Evaluation, Situations, score
from crofter.mind.model.client import Model
from crofter.operator.views import plain, table
from crofter.store.journal import Journal


async def evaluate(
    home: Home, settings: Settings, kind: str | None, limit: int | None, tell: Callable[[Json], None]
) -> Json:
    if not Model.is_set_up(settings):
        raise UsageError("There is no model to evaluate; set OPENAI_API_KEY (or OPENAI_BASE_URL) and MODEL in .env.")
    bot = assemble(home, settings)
    stock, clock = Situations.read(bot.prompts, bot.services.body.name), bot.gate.services.clock
    if kind and kind not in stock.situations:
        raise UsageError(f"There are no situations of the kind {kind[:40]}; choose from {', '.join(stock.situations)}.")
    kinds = [[(name, each) for each in listed] for name, listed in stock.situations.items() if kind in (None, name)]
    # In turns, so that the first few are a fair sample.
    chosen = [pair for pair in chain(*zip_longest(*kinds)) if pair][:limit]
    await bot.library.refresh()
    with tempfile.TemporaryDirectory() as folder:
        settings = settings.model_copy(update={"fallback_model": None})
        journal = Journal(Path(folder), clock, bot.secrets)
        model = Model(settings, journal, bot.secrets, bot.prompts, bot.mind.budget, clock)
        await model.warm_up()
        results, began = [], time.monotonic()
        evaluation = Evaluation(model, bot.mind.prompt_builder, bot.gate.registry, bot.prompts, bot.services.body.name)
        async for result in evaluation.run(stock.facts, chosen):
            tell(result)
            results.append(result)
        calls = list(journal.recent(kind="model_usage"))
    used = {
        "calls": len(calls),
        "tokens": sum(each["input_tokens"] + each["output_tokens"] for each in calls),
        "cost": sum(each["cost"] or 0 for each in calls),
    }
    asked = {"model": model.name, "how": str(model.main.answered or "not asked")}
    return {**asked, "seconds": round(time.monotonic() - began, 1), **used, **score(results)}


def show_result(data: Json) -> Text:
    got = "; ".join([*data["calls"], *filter(None, [data["text"]])]) or "(silence)"
    wanted = "" if data["passed"] else f"  (wanted {' or '.join(data['want'])})"
    mark = plain("pass", "green") if data["passed"] else plain("FAIL", "red")
    return Text.assemble(mark, plain(f" {data['line']} -> {' '.join(got.split())}"), plain(wanted, "dim"))


def show_score(data: Json) -> RenderableType:
    groups = {**data["kinds"], **data["languages"], "all": data}
    rows = [
        (name, f"{each['passed']}/{each['of']}", f"{each['passed'] / max(each['of'], 1):.0%}")
        for name, each in groups.items()
    ]
    cost = f", cost {data['cost']:.4f}" if data["cost"] else ""
    used = plain(f"{data['model']}: {data['calls']} calls, {data['tokens']:,} tokens{cost}, {data['seconds']:.0f} s.")
    return Group(plain(""), table(("Situations", "Passed", ""), rows), used, plain(f"Asked for {data['how']}."))
