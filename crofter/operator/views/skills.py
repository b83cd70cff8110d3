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
            ", ".join(each["needs"]),
            each["problem"] or each["description"],
        )
        for each in data
    )
    empty = "No skills yet. `skills keep NAME` makes one from the last verified work."
    return table(("Skill", "Status", "Runs", "Needs", "About"), rows) if data else empty


def standing(data: Json) -> RenderableType:
    where = f" on {data['branch']}" if data["branch"] else ""
    needs = f"; it needs {' and '.join(data['needs'])}" if data["needs"] else ""
    return Text.assemble(plain(data["name"], "bold"), ": ", status_word(data["status"]), plain(f"{where}{needs}."))


def skill(data: Json) -> RenderableType:
    parts = [standing(data), *([plain(data["problem"], "red")] if data["problem"] else [])]
    for name, text in data["files"].items():
        code = Syntax(
            printable(text.expandtabs()).rstrip(), Syntax.guess_lexer(name), theme="ansi_dark", word_wrap=True
        )
        parts += [Rule(name, align="left", style="dim"), code]
    runs = [(run["ts"][:19], run["server"], status_word(run["status"]), run["detail"]) for run in data["runs"][-10:]]
    return Group(*parts, *([table(("Run", "Server", "Status", ""), runs)] if runs else []))


def check(data: Json) -> RenderableType:
    name = data["name"] + ("" if data["committed"] else " (as edited, not yet committed)")
    return plain(f"{name} passes its checks.", "green") if data["ok"] else plain(f"{name}: {data['problem']}", "red")
