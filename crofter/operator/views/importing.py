"""The view of what `import` brought."""

from rich.console import Group, RenderableType

from crofter.core.values import Json
from crofter.operator.views import plain, table


def imported(data: Json) -> RenderableType:
    kinds = ("settings", "places", "diaries", "escalations", "notes", "skills")
    rows = [(kind, ", ".join(each) if isinstance(each := data[kind], list) else each) for kind in kinds if data[kind]]
    shown = [table((f"From {data['from']}", ""), rows) if rows else plain(f"Nothing new came from {data['from']}.")]
    if data["skipped"]:
        shown.append(table(("Skipped", "Why"), ((each["what"], each["why"]) for each in data["skipped"])))
    if others := ", ".join(data["other_servers"]):
        shown.append(plain(f"What it knew of {others} is kept for that server, which is not this home's MC_HOST."))
    if data["skills"]:
        shown.append(plain("The skills wait for your review: `crofter skills show NAME`, then `skills approve NAME`."))
    return Group(*shown)
