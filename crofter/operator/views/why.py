"""Views for what the mind did and what it cost."""

import json
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from crofter.core.values import Json
from crofter.operator.views import plain, status_word, table


def _is_priced(data: Json) -> bool:
    return data["limits"]["cost"] is not None or bool(data["cost"])


def spending(data: Json) -> str:
    limits = data["limits"]
    parts = [f"{data['calls']:,} of {limits['calls']:,} calls", f"{data['tokens']:,} of {limits['tokens']:,} tokens"]
    if _is_priced(data):
        parts.append(f"cost {data['cost']:.4f}" + ("" if limits["cost"] is None else f" of {limits['cost']:g}"))
    return ", ".join(parts) + ("; spent until midnight" if data["spent"] else "")


def budget(data: Json) -> RenderableType:
    payers = data["payers"]
    rest = {key: max(0, data[key] - sum(used[key] for used in payers.values())) for key in ("calls", "tokens", "cost")}
    rows = [
        (who, used["calls"], f"{used['tokens']:,}", f"{used['cost']:.4f}" if _is_priced(data) else "no prices set")
        for who, used in (payers | {"(you, and the rest)": rest} if rest["calls"] else payers).items()
    ]
    total = plain(f"{data['date']}: {spending(data)}. A player may use {data['player_share']:.0%}.")
    return Group(total, table(("For", "Calls", "Tokens", "Cost"), rows)) if rows else total


def turns(data: list[Json]) -> RenderableType:
    rows = [
        (each["id"], each["ts"][11:19], *("\n".join(each[key]) for key in ("lines", "calls", "said"))) for each in data
    ]
    return table(("Turn", "Time", "Heard", "Called", "Said"), rows) if rows else plain("The bot has had no turn yet.")


def why(data: Json) -> RenderableType:
    parts: list[RenderableType] = [plain(f"Turn {data['id']}", "bold")]
    shown: list[Json] = []
    for step in data["steps"]:
        heading = step["step"].replace("_", " ").capitalize()
        parts.append(Text.assemble((step["ts"][11:23], "dim"), " ", plain(heading, "bold")))
        parts += (Padding(line, (0, 0, 0, 2), expand=False) for line in _told(step, shown))
    return Group(*parts)


def _told(step: Json, shown: list[Json]) -> Iterator[Text]:
    match step["step"]:
        case "heard":
            yield from (plain(f"{line}  ({step['surface']})") for line in step["lines"])
        case "prompt":
            if not shown:
                yield plain(f"[tools] {', '.join(tool['function']['name'] for tool in step['tools'])}", "dim")
            for message in step["messages"]:
                content = "as before" if message in shown else message["content"]
                yield plain(f"[{message['role']}] {content}", "dim" if message["role"] == "system" else "")
            shown += step["messages"]
        case "reply":
            lines = [
                step["text"],
                *(f"calls {call}" for call in step["calls"]),
                "(cut off or unreadable)" * step["garbled"],
            ]
            yield plain("\n".join(filter(None, lines)) or "(silence)")
        case "gate":
            yield Text.assemble(plain(step["call"]), ": ", status_word(step["decision"]), " ", plain(step["reason"]))
        case "outcome":
            yield Text.assemble(status_word(step["status"]), plain(f" ({step['reason']}): {step['detail']}"))
            yield plain(f"job {step['job']}, evidence {json.dumps(step['evidence'], ensure_ascii=False)}")
        case _:
            yield plain(step.get("text") or step.get("problem"))
