"""Views for plans, builds and schematics."""

from rich.console import Group, RenderableType

from crofter.core.plural import counted
from crofter.core.values import Json
from crofter.operator.views import plain, table
from crofter.operator.views.jobs import outcome
from crofter.operator.views.sight import picture


def builds(data: list[Json]) -> RenderableType:
    rows = (
        (each["name"], " ".join(map(str, each["from"])), str(each["blocks"]), each["state"], each["who"], each["id"])
        for each in data
    )
    return table(("Name", "At", "Blocks", "State", "For", "ID"), rows) if data else "It has built nothing yet."


def plan(data: Json) -> RenderableType:
    if "png" not in data:
        return outcome(data)
    found = data["evidence"]
    cannot = {item: f"cannot: {each['why']}" for item, each in found["cannot"].items()}
    rows = (
        (item, str(count), cannot.get(item) or str(found["missing"].get(item, "")))
        for item, count in found["bill"].items()
    )
    bill = [table(("Material", "Needs", "Lacks"), rows)] if found["bill"] else []
    return Group(picture(data), *bill, plain(f"The picture is in {data['path']}."))


def schematics(data: list[Json]) -> RenderableType:
    rows = (
        (each["name"], "", "", each["problem"]) if "problem" in each else (each["name"], *_facts(each)) for each in data
    )
    empty = "No schematics. Add one with `schematics import FILE`."
    return table(("Name", "Size", "Blocks", "Format"), rows) if data else empty


def schematic(data: Json) -> RenderableType:
    size, *_ = _facts(data)
    bill = table(("Material", "Count"), ((item, str(count)) for item, count in data["bill"].items()))
    return Group(plain(f"{data['name']}: {size}, {counted(data['blocks'], 'block')}"), bill)


def added(data: Json) -> RenderableType:
    size, *_ = _facts(data)
    how = f'do build shape="schematic {data["name"]}" X Y Z'
    text = f"{data['name']} ({size}, {counted(data['blocks'], 'block')}) is in the library; `{how}` builds it."
    if unknown := data["unknown"]:
        kinds = ", ".join(f"{count} {name}" for name, count in [*unknown.items()][:5]) + ", ..." * (len(unknown) > 5)
        text += f"\nThe game does not have {sum(unknown.values())} of them ({kinds}); `skip=missing` leaves those out."
    return plain(text)


def exported(data: Json) -> RenderableType:
    return plain(f"Wrote {data['name']} to {data['path']} as {data['format']}.")


def removed(data: Json) -> RenderableType:
    return plain(f"{data['name']} is no longer in the library.")


def _facts(data: Json) -> tuple[str, str, str]:
    return "x".join(map(str, data["size"])), f"{data['blocks']:,}", data["format"]
