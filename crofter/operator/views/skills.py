"""Views for a skill's life."""

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.syntax import Syntax
from rich.text import Text

from crofter.core.values import Json
from crofter.operator.views import plain, printable, status_word, table


def skills(data: list[Json]) -> RenderableType:
    rows = (
        (
            each["usage"],
            status_word(each["status"]),
            each["verified_runs"],
            each["uses"],
            ", ".join(each["needs"]),
            "\n".join([each["problem"] or each["description"], *_remarks(each)]),
        )
        for each in data
    )
    empty = "No skills yet. `skills keep NAME` makes one from the last verified work."
    return table(("Skill", "Status", "Verified", "Uses", "Needs", "About"), rows) if data else empty


def standing(data: Json) -> RenderableType:
    where = f" on {data['branch']}" if data["branch"] else ""
    needs = f"; it needs {' and '.join(data['needs'])}" if data["needs"] else ""
    line = Text.assemble(plain(data["name"], "bold"), ": ", status_word(data["status"]), plain(f"{where}{needs}."))
    return Group(line, *(plain(remark, "yellow") for remark in _remarks(data)))


def _remarks(data: Json) -> list[str]:
    remarks = [f"Warning: {warning.rstrip('.')}." for warning in data.get("warnings", ())]
    if data.get("audience", "everyone") != "everyone":
        remarks.append(f"It is private ({data['audience'].removeprefix('player:')}), so it stays out of git.")
    if data.get("serving") not in (None, data["digest"]):
        remarks.append("An earlier version serves meanwhile.")
    if data.get("callers") and data["status"] in ("demoted", "retired"):
        remarks.append(f"It is called by {', '.join(data['callers'])}.")
    return remarks + ([data["url"]] if data.get("url") and data["branch"] else [])


def diff(data: Json) -> RenderableType:
    text = printable(data["diff"].expandtabs()).rstrip()
    return Syntax(text, "diff", theme="ansi_dark", word_wrap=True) if text else "Nothing differs."


def offered(data: list[Json]) -> RenderableType:
    if not data:
        return "This home has been offered every skill that ships with Crofter."
    return Group(*map(standing, data), "Read each with `crofter skills diff NAME`, then `crofter skills approve NAME`.")


def skill(data: Json) -> RenderableType:
    parts = [standing(data), *([plain(data["problem"], "red")] if data["problem"] else [])]
    used = f" Last used {data['last_used'][:16].replace('T', ' ')}." if data["last_used"] else ""
    parts.append(plain(f"Version {data['digest']}: {data['evidence']}.{used}"))
    for name, text in data["files"].items():
        code = Syntax(
            printable(text.expandtabs()).rstrip(), Syntax.guess_lexer(name), theme="ansi_dark", word_wrap=True
        )
        parts += [Rule(name, align="left", style="dim"), code]
    runs = [
        (
            run["ts"][:19],
            "rehearsal" if run["rehearsal"] else run["server"],
            status_word(run["status"]),
            run["detail"] + " (its own fault)" * run["own_fault"],
        )
        for run in data["runs"]
    ]
    return Group(*parts, *([table(("Run", "Where", "Status", ""), runs)] if runs else []))


def check(data: Json) -> RenderableType:
    name = data["name"] + ("" if data["committed"] else " (as edited, not yet committed)")
    return plain(f"{name} passes its checks.", "green") if data["ok"] else plain(f"{name}: {data['problem']}", "red")
