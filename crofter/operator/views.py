"""How results look to a person. Data is always `Text`, so that nothing a player wrote is taken for markup."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.markdown import Markdown
from rich.rule import Rule
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from crofter.core.boxes import Box
from crofter.core.values import Json, Position

_COLOURS = {
    "verified": "green",
    "active": "green",
    "ok": "green",
    "warning": "yellow",
    "skipped": "dim",
    "running": "cyan",
    "candidate": "yellow",
    "escalated": "yellow",
    "unknown": "yellow",
    "cancelled": "dim",
    "failed": "red",
    "refused": "red",
}


def plain(value: object, style: str = "") -> Text:
    """Without control characters, which could drive the terminal."""
    return Text(printable(str(value)), style)


def printable(text: str) -> str:
    return "".join(letter for letter in text if letter.isprintable() or letter == "\n")


def block_position(position: Sequence[float]) -> str:
    return str(Position(*position))


def pending_count(count: int) -> str:
    return f"{count} pending escalation{'' if count == 1 else 's'}"


def status(data: Json) -> RenderableType:
    rows: dict[str, object] = {"Server": f"{data['server']}, as {data['name']}"}
    if data["position"]:
        rows["Position"] = block_position(data["position"])
        rows["Health"] = f"{data['health']:.0f}/20, food {data['food']:.0f}/20"
        rows["Carries"] = ", ".join(f"{count} {item}" for item, count in data["inventory"].items()) or "nothing"
        rows["Players"] = ", ".join(data["players"]) or "none"
    else:
        rows["Offline"] = data["problem"] or "joining"
    rows["Job"] = f"{data['job']['call']} (for {data['job']['for']})" if data["job"] else "none"
    if data.get("reflex"):
        rows["Reflex"] = data["reflex"]
    if held := hold(data):
        rows["Held"] = held
    rows["Model"] = data["model_problem"] or data["model"] or "none; see .env.example to add one"
    rows["Waiting"] = pending_count(data["pending_escalations"])
    grid = Table.grid(padding=(0, 2))
    for label, value in rows.items():
        grid.add_row(plain(label, "bold"), plain(value))
    return grid


def hold(data: Json) -> str:
    """How the operator holds the body, and how to let go; empty when they do not."""
    paused = "It is paused; `crofter resume` lets it go on. " if data["paused"] else ""
    driven = "The operator drives; `crofter driver mind` hands it back." if data["driver"] == "operator" else ""
    return (paused + driven).strip()


def controls(data: Json) -> RenderableType:
    job = f" Its job is {data['job']['call']}." if data["job"] else ""
    return plain((hold(data) or "The mind drives, and it is not paused.") + job)


def actions(data: list[Json]) -> RenderableType:
    rows = ((each["usage"], each["summary"], "yes" if each["ready"] else f"no: {each['why_not']}") for each in data)
    return _table(("Action", "Does", "Ready"), rows)


def outcome(data: Json) -> RenderableType:
    detail = f"job {data['job']}" if data["status"] == "running" else data["detail"]
    lines = [Text.assemble(_status(data["status"]), plain(f" ({data['reason']}) ", "dim"), plain(detail))]
    evidence = data["evidence"]
    if "escalation" in evidence:
        lines.append(plain(f"To allow it: escalations approve {evidence['escalation']}"))
    if "verified_runs" in evidence:
        lines.append(plain(f"Verified runs of {evidence['skill']}: {evidence['verified_runs']}"))
    lines += [plain(evidence[key]) for key in ("error", "problem") if key in evidence]
    lines += [plain("  {x} {y} {z}".format(**block)) for block in evidence.get("blocks", ())]
    lines += [plain("  {name}: {x} {y} {z}".format(**place)) for place in evidence.get("places", ())]
    return Group(*lines)


def jobs(data: list[Json]) -> RenderableType:
    rows = (
        (job["job"], job["began"][11:19], job["for"], job["call"], _status(job["status"]), job["detail"])
        for job in data
    )
    return _table(("Job", "Began", "For", "Call", "Status", ""), rows) if data else "No jobs yet."


def reply(data: Json) -> RenderableType:
    return plain(data["reply"] or "(no answer)")


def escalations(data: list[Json]) -> RenderableType:
    keys = ("id", "requester", "request", "classification", "would_have")
    data = [each if each["verified"] else {**each, "requester": f"{each['requester']} (unverified)"} for each in data]
    table = _table(("ID", "From", "Request", "Kind", "Would have"), ([each[key] for key in keys] for each in data))
    return Group(pending_count(len(data)), *([table] if data else []))


def decision(data: Json) -> RenderableType:
    return Group(plain(f"Escalation {data['id']} {data['decision']}."), *([outcome(data)] if "status" in data else []))


def _why_and_until(area: Json) -> str:
    until = f" (until {area['expires'][:16].replace('T', ' ')})" if area.get("expires") else ""
    return f"{area['why']}{until}"


def areas(data: list[Json]) -> RenderableType:
    rows = (
        (each["id"], Box.between(each["from"], each["to"]), each["dimension"], each["forbid"], _why_and_until(each))
        for each in data
    )
    empty = "No areas. List them in rules.yaml, or close one with `do keepout x=X z=Z`."
    return _table(("ID", "Where", "In", "Forbids", "Why"), rows) if data else empty


def removed_area(data: Json) -> RenderableType:
    return plain(f"Area {data['id']} ({Box.between(data['from'], data['to'])}) is lifted.")


def diary(data: Json) -> RenderableType:
    return Markdown(printable(data["text"])) if data["text"] else f"The diary has nothing for {data['date']}."


def skills(data: list[Json]) -> RenderableType:
    rows = (
        (
            each["usage"],
            _status(each["status"]),
            each["verified_runs"],
            ", ".join(each["needs"]),
            each["problem"] or each["description"],
        )
        for each in data
    )
    empty = "No skills yet. `skills keep NAME` makes one from the last verified work."
    return _table(("Skill", "Status", "Runs", "Needs", "About"), rows) if data else empty


def standing(data: Json) -> RenderableType:
    where = f" on {data['branch']}" if data["branch"] else ""
    needs = f"; it needs {' and '.join(data['needs'])}" if data["needs"] else ""
    return Text.assemble(plain(data["name"], "bold"), ": ", _status(data["status"]), plain(f"{where}{needs}."))


def skill(data: Json) -> RenderableType:
    parts = [standing(data), *([plain(data["problem"], "red")] if data["problem"] else [])]
    for name, text in data["files"].items():
        code = Syntax(
            printable(text.expandtabs()).rstrip(), Syntax.guess_lexer(name), theme="ansi_dark", word_wrap=True
        )
        parts += [Rule(name, align="left", style="dim"), code]
    runs = [(run["ts"][:19], run["server"], _status(run["status"]), run["detail"]) for run in data["runs"][-10:]]
    return Group(*parts, *([_table(("Run", "Server", "Status", ""), runs)] if runs else []))


def check(data: Json) -> RenderableType:
    name = data["name"] + ("" if data["committed"] else " (as edited, not yet committed)")
    return plain(f"{name} passes its checks.", "green") if data["ok"] else plain(f"{name}: {data['problem']}", "red")


def finding(data: Json) -> RenderableType:
    remedy = f"\n{'':18}Remedy: {data['remedy']}." if data["remedy"] else ""
    status = plain(f"{data['status']:8}", _COLOURS[data["status"]])
    return Text.assemble(status, plain(f"{data['name']:10}", "bold"), plain(data["detail"] + remedy))


def checkup(data: Json) -> RenderableType:
    failed = dict.fromkeys(each["name"] for each in data["checks"] if each["status"] == "failed")
    report = f"\nA report for a bug ticket is in {data['report']}" if data["report"] else ""
    return plain((f"To mend: {', '.join(failed)}." if failed else "Nothing stops the bot from running.") + report)


def _status(word: str) -> Text:
    return plain(word, _COLOURS.get(word, ""))


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    return table
