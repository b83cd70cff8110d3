"""Views for idle life and projects."""

from rich.console import RenderableType
from rich.table import Table

from crofter.core.values import Json
from crofter.operator.views import block_position, plain


def mode(data: Json) -> str:
    return f"{data['mode']}: {data['pursuit']}" if data.get("pursuit") else str(data["mode"])


def idle(data: Json) -> RenderableType:
    after = data["idle_after_seconds"]
    rows = [("Mode", mode(data) + (" (idle life is off)" if after is None else f" (idle after {after:g} s)"))]
    rows.append(
        ("Base", f"{block_position(data['base'])}, with {', '.join(data['plots'])}" if data["base"] else "none yet")
    )
    for label, state in (("Reached", True), ("To do", False)):
        if names := [name for name, reached in data["milestones"].items() if reached is state]:
            rows.append((label, ", ".join(names)))
    if direction := data["direction"]:
        rows.append(
            ("Direction", " ".join(filter(None, (f"{direction['item'] or direction['focus']}.", direction["why"]))))
        )
    for each in data["set_aside"]:
        rows.append(("Set aside", f"{each['name']}, for {-(-each['seconds_left'] // 60)} min: {each['why']}"))
    grid = Table.grid(padding=(0, 2))
    for label, value in rows:
        grid.add_row(plain(label, "bold"), plain(value))
    return grid


def projects(data: list[Json]) -> RenderableType:
    if not data:
        return "There are no projects; `projects start NAME STEP...` begins one."
    table = Table("Project", "State", "For", "Steps", "Actions", "Next", box=None)
    for each in data:
        is_open = each["state"] in ("active", "paused")
        upcoming = "\n".join(filter(None, (each["steps"][each["done"]] if is_open else "", each["why"])))
        counts = f"{each['done']}/{len(each['steps'])}", f"{each['spent']}/{each['budget']}"
        table.add_row(*map(plain, (each["name"], each["state"], each["by"], *counts, upcoming)))
    return table
