"""Views for where the bot is: its status, joining and leaving."""

from rich.console import RenderableType
from rich.table import Table

from crofter.core.values import Json
from crofter.operator.views import block_position, pending_count, plain, table
from crofter.operator.views.idle import mode
from crofter.operator.views.jobs import hold
from crofter.operator.views.why import spending


def status(data: Json) -> RenderableType:
    rows: dict[str, object] = {"Server": f"{data['server']}, as {data['name']}"}
    if (world := data.get("world")) and world["of"] > 1:
        rows["World"] = f"number {world['number']}, of {world['of']} met here; `worlds` lists them"
    if data["position"]:
        rows["Position"] = block_position(data["position"])
        rows["Health"] = f"{data['health']:.0f}/20, food {data['food']:.0f}/20"
        rows["Carries"] = ", ".join(f"{count} {item}" for item, count in data["inventory"].items()) or "nothing"
        if data.get("inventory_in_doubt"):
            rows["Carries"] = f"{rows['Carries']} that it knows of; the server sent an item that it cannot read"
        rows["Players"] = ", ".join(data["players"]) or "none"
    else:
        rows["Offline"] = data["problem"] or "joining"
    rows["Mode"] = mode(data)
    rows["Job"] = f"{data['job']['call']} (for {data['job']['for']})" if data["job"] else "none"
    if data.get("reflex"):
        rows["Reflex"] = data["reflex"]
    if held := hold(data):
        rows["Held"] = held
    rows["Model"] = data["model_problem"] or data["model"] or "none; see .env.example to add one"
    if data["model"]:
        rows["Today"] = spending(data["budget"])
    if queued := data.get("queued"):
        rows["Queued"] = "\n".join(
            f"{job['call']} (for {job['for']}, job {job['job']}): {job['detail']}" for job in queued
        )
    rows["Waiting"] = pending_count(data["pending_escalations"])
    grid = Table.grid(padding=(0, 2))
    for label, value in rows.items():
        grid.add_row(plain(label, "bold"), plain(value))
    return grid


def worlds(data: list[Json]) -> RenderableType:
    rows = [
        (
            f"{each['number']}{' (present)' if each['present'] else ''}",
            (each["last_seen"] or "")[:16].replace("T", " "),
            each["new_because"] or "it was the first",
            each["folder"],
        )
        for each in data
    ]
    return table(("World", "Last seen", "New because", "Memory"), rows)
