"""Views for the requests that wait, and the areas that the bot leaves alone."""

from rich.console import Group, RenderableType

from crofter.core.boxes import Box
from crofter.core.values import Json
from crofter.operator.views import pending_count, plain, table
from crofter.operator.views.jobs import outcome


def escalations(data: list[Json]) -> RenderableType:
    keys = ("id", "requester", "request", "classification", "would_have")
    data = [each if each["verified"] else {**each, "requester": f"{each['requester']} (unverified)"} for each in data]
    listed = table(("ID", "From", "Request", "Kind", "Would have"), ([each[key] for key in keys] for each in data))
    notes = (plain(f"{each['id']}: {each['on_approval']}", "dim") for each in data if not each["call"])
    return Group(pending_count(len(data)), *([listed] if data else []), *notes)


def decision(data: Json) -> RenderableType:
    decided = f"Escalation {data['id']} {data['decision']}. {data.get('note', '')}".rstrip()
    return Group(plain(decided), *([outcome(data)] if "status" in data else []))


def _why_and_until(area: Json) -> str:
    until = f" (until {area['expires'][:16].replace('T', ' ')})" if area.get("expires") else ""
    return f"{area['why']}{until}"


def areas(data: list[Json]) -> RenderableType:
    rows = (
        (each["id"], Box.between(each["from"], each["to"]), each["dimension"], each["forbid"], _why_and_until(each))
        for each in data
    )
    empty = "No areas. List them in rules.yaml, or close one with `do keepout x=X z=Z`."
    return table(("ID", "Where", "In", "Forbids", "Why"), rows) if data else empty


def removed_area(data: Json) -> RenderableType:
    return plain(f"Area {data['id']} ({Box.between(data['from'], data['to'])}) is lifted.")
