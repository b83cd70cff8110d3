"""The live view in a terminal: lines of commentary, and the panel beneath them."""

from rich.console import Console
from rich.text import Text

from crofter.core.values import Json
from crofter.operator.views import block_position, pending_count, plain

_STYLES = {"good": "green", "bad": "red", "warn": "yellow", "info": "cyan", "quiet": "dim"}
_FULL = 20
_GAP = "   "


def print_line(console: Console, line: Json) -> None:
    if line["aside"]:
        return
    style, time = _STYLES.get(line["tone"], ""), f"{line['ts'][11:19]} "
    # Indented, so that no text can pass for a line of its own.
    text = line["text"].replace("\n", "\n" + " " * len(time))
    words = plain(text, style)
    if line["speaker"]:
        remark = f" ({line['remark']})" if line["remark"] else ""
        words = Text.assemble(plain(f"<{line['speaker']}>", f"bold {style}"), plain(remark, "dim"), " ", plain(text))
    console.print(Text.assemble((time, "dim"), words), soft_wrap=True)


def panel(glance: Json, width: int) -> Text:
    """A rule and three rows. Each part of a row is left out whole when there is no room for it."""
    rule = Text.assemble(("── ", "dim"), _words(glance["name"], "bold"), _words(f" on {glance['server']} ", "dim"))
    health = "health" if glance["position"] else "server"
    parts = {health: _vitals(glance), "job": _work(glance, width), "waits": _waiting(glance)}
    rows = [_fit(label, row, width) for label, row in parts.items()]
    rule.append("─" * width, "dim").truncate(width)
    return Text("\n").join([rule, *rows])


def progress(work: Json, room: int) -> list[Text]:
    call = _words(work["call"], "bold")
    call.truncate(max(20, room // 3), overflow="ellipsis")
    whose = _words(" on its own" if work["for"] == "idle" else f" for {work['for']}", "dim")
    time = Text(_duration(work["seconds"]), "dim")
    if work["done"] is not None:
        time = Text.assemble(_bar(work["done"], 16, "cyan"), (f" about {_duration(work['seconds_left'])} left", "dim"))
    return [Text.assemble(call, whose), time, _words(work["doing"], "dim")]


def _vitals(glance: Json) -> list[Text]:
    if not glance["position"]:
        return [_words(glance["problem"] or "Joining…", "red")]
    parts = [
        Text.assemble((label, "dim"), _bar(level / _FULL, 10, "red" if level <= 6 else style), f" {level:2.0f}")
        for label, level, style in (("", glance["health"], "green"), ("food ", glance["food"], "yellow"))
    ]
    where = Text.assemble(("at ", "dim"), block_position(glance["position"]), ("" if glance["is_day"] else ", night"))
    company = Text.assemble(("with ", "dim"), _words(", ".join(glance["players"]))) if glance["players"] else Text()
    return [*parts, where, company]


def _work(glance: Json, width: int) -> list[Text]:
    held = {
        "paused": glance["paused"],
        "you drive": glance["driver"] == "operator",
        f"reflex: {glance.get('reflex')}": glance.get("reflex"),
    }
    doing = progress(glance["work"][0], width) if glance["work"] else [Text("standing by", "dim")]
    return [*(_words(words, "yellow") for words, holds in held.items() if holds), *doing]


def _waiting(glance: Json) -> list[Text]:
    escalations, skills = len(glance["escalations"]), glance["candidate_count"]
    parts = [
        Text(pending_count(escalations), "yellow") if escalations else Text(),
        Text(f"{skills} skill{'s' * (skills > 1)} to review", "yellow") if skills else Text(),
    ]
    return [*(parts if escalations or skills else [Text("nothing", "dim")]), _budget(glance)]


def _budget(glance: Json) -> Text:
    """By the measure that is nearest to its limit."""
    if not glance["model"]:
        return Text("no model", "dim")
    budget = glance["budget"]
    shares = {name: budget[name] / limit for name, limit in budget["limits"].items() if limit}
    if budget["spent"] or glance["model_problem"] or not shares:
        trouble = "budget spent" if budget["spent"] else "model failing" if glance["model_problem"] else ""
        return Text(trouble, "red") if trouble else Text(f"{budget['calls']} model calls today", "dim")
    share = max(shares.values())
    used = f" {share:.0%}, {budget['calls']} call{'s' * (budget['calls'] != 1)} today"
    return Text.assemble(("budget ", "dim"), _bar(share, 10, "yellow" if share > 0.8 else "blue"), (used, "dim"))


def _words(text: str, style: str = "") -> Text:
    return plain(text.replace("\n", " "), style)


def _bar(fraction: float, width: int, style: str) -> Text:
    filled = round(width * max(0, min(1, fraction)))
    return Text.assemble(("━" * filled, style), ("─" * (width - filled), "dim"))


def _duration(seconds: int) -> str:
    return f"{seconds} s" if seconds < 90 else f"{seconds // 60} min"


def _fit(label: str, parts: list[Text], width: int) -> Text:
    first, *others = filter(None, parts)
    row = Text.assemble((f" {label:7}", "dim"), first)
    for part in others:
        if row.cell_len + len(_GAP) + part.cell_len < width:
            row.append(_GAP).append_text(part)
    row.truncate(width - 1, overflow="ellipsis")
    return row
