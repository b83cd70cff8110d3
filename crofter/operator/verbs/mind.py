"""Talking to the mind, and what it did and what that cost."""

import json
from collections.abc import Iterator
from dataclasses import asdict

import click
from rich.console import Group, RenderableType
from rich.text import Text

from crofter.core.errors import CrofterError
from crofter.core.text import counted
from crofter.core.values import Json
from crofter.operator.command import Session, Topic, command, custom_command, sentence
from crofter.operator.verb import Tool, VerbCall, verb
from crofter.operator.views import plain, status_word, table

MOST_RUNS = 20
"""One job may call a skill hundreds of times."""


def show_reply(data: Json) -> RenderableType:
    return plain(data["reply"] or "(no answer)")


def _is_priced(data: Json) -> bool:
    return data["limits"]["cost"] is not None or bool(data["cost"])


def spending(data: Json) -> str:
    limits = data["limits"]
    parts = [f"{data['calls']:,} of {limits['calls']:,} calls", f"{data['tokens']:,} of {limits['tokens']:,} tokens"]
    if _is_priced(data):
        parts.append(f"cost {data['cost']:.4f}" + ("" if limits["cost"] is None else f" of {limits['cost']:g}"))
    return ", ".join(parts) + ("; spent until midnight" if data["spent"] else "")


def show_budget(data: Json) -> RenderableType:
    payers = data["payers"]
    rest = {key: max(0, data[key] - sum(used[key] for used in payers.values())) for key in ("calls", "tokens", "cost")}
    rows = [
        (who, used["calls"], f"{used['tokens']:,}", f"{used['cost']:.4f}" if _is_priced(data) else "no prices set")
        for who, used in (payers | {"(you, and the rest)": rest} if rest["calls"] else payers).items()
    ]
    total = plain(f"{data['date']}: {spending(data)}. A player may use {data['player_share']:.0%}.")
    return Group(total, table(("For", "Calls", "Tokens", "Cost"), rows)) if rows else total


def show_turns(data: list[Json]) -> RenderableType:
    rows = [
        (each["id"], each["ts"][11:19], *("\n".join(each[key]) for key in ("lines", "calls", "said"))) for each in data
    ]
    return table(("Turn", "Time", "Heard", "Called", "Said"), rows) if rows else plain("The bot has had no turn yet.")


def show_why(data: Json) -> RenderableType:
    parts: list[RenderableType] = []
    if job := data.get("job"):
        parts += _section(plain(f"Job {job['id']}, for {job['for']}, {_when(job['began'])}", "bold"), _job(job))
    for run in data.get("runs", ()):
        heading = f"Run of {run['skill']} (code hash {run['digest']}), {run['where']}, {_when(run['ts'])}"
        parts += _section(plain(heading, "bold"), _run(run, with_steps=not job))
    if data["id"]:
        parts.append(plain(f"Turn {data['id']}", "bold"))
    shown: list[Json] = []
    for step in data["steps"]:
        heading = step["step"].replace("_", " ").capitalize()
        parts += _section(Text.assemble((step["ts"][11:23], "dim"), " ", plain(heading, "bold")), _told(step, shown))
    return Group(*parts)


def _section(heading: Text, lines: Iterator[Text]) -> list[RenderableType]:
    # Padding would crop each line where the console does not wrap, as in a pipe.
    return [heading, *(Text("  ") + Text("\n  ").join(line.split(allow_blank=True)) for line in lines)]


def _when(stamp: str) -> str:
    return stamp[:19].replace("T", " ")


def _ending(data: Json) -> Text:
    return Text.assemble(status_word(data["status"]), plain(f" ({data['reason']}): {data['detail']}"))


def _job(job: Json) -> Iterator[Text]:
    if job["words"]:
        yield plain(f"Asked: {job['words']}")
    yield Text.assemble(plain(f"{job['call']}: "), _ending(job))
    if job["steps_left_out"]:
        yield plain(f"Left out: {counted(job['steps_left_out'], 'earlier step')}", "dim")
    for step in job["steps"]:
        yield Text.assemble((step["ts"][11:19], "dim"), plain(f" {step['call']}: "), _ending(step))
    # The steps above and the run below tell the rest of a skill's evidence.
    told = ("steps", "failed_steps", "setbacks", "seconds", "digest", "skill") if "goal" in job["evidence"] else ()
    if evidence := {key: each for key, each in job["evidence"].items() if key not in told and each != ""}:
        yield plain(f"Evidence: {json.dumps(evidence, ensure_ascii=False)}", "dim")


def _run(run: Json, *, with_steps: bool) -> Iterator[Text]:
    yield _ending(run)
    blame = "; ".join(filter(None, ("its own fault" if run["own_fault"] else "not held against it", run["blame"])))
    facts = {
        "Blame": "" if run["status"] == "verified" else blame,
        "Arguments": json.dumps(run["arguments"], ensure_ascii=False) if run["arguments"] else "",
        "Changed": run["changed"],
        "Materials": run["materials"],
        "Time": "" if run["seconds"] is None else f"{run['seconds']} s",
    }
    yield from (plain(f"{label}: {fact}") for label, fact in facts.items() if fact)
    yield from (plain(f"Step: {step}") for step in run["steps"] if with_steps)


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
            yield _ending(step)
            yield plain(f"job {step['job']}, evidence {json.dumps(step['evidence'], ensure_ascii=False)}")
        case _:
            yield plain(step.get("text") or step.get("problem"))


@command("ask", show_reply, sentence("text"), listed=(Topic.STEER, 1))
@verb(live=True, tool=Tool("mc_ask"))
async def ask(call: VerbCall, /, text: str) -> Json:
    """Talk to the mind, off the game.

    It gives the `reply` and the `jobs` that were started.
    """
    said: list[str] = []
    returned, actor = False, call.actor

    def speak(line: str) -> None:
        said.append(line)
        # A late line, such as the end of a trip, still reaches the terminal and the log.
        call.bot.journal.note("answered", text=line, late=returned, surface=actor.surface, reply_to=actor.reply_to)

    call.bot.journal.note("asked", text=text)
    request, under_way = call.mind.hear(call.actor.origin(text), speak)
    await under_way.wait()
    returned = True
    return {"reply": " ".join(said), "jobs": [job.to_json() for job in request.jobs]}


@command("budget", show_budget, listed=(Topic.WATCH, 9))
@verb(live=False, reads=True, tool=Tool("mc_budget"))
async def budget(call: VerbCall, /) -> Json:
    """Show what the model has used today, and the limits.

    It gives calls, tokens and money, and who used them.
    """
    return call.mind.budget.to_json()


@verb(live=False, reads=True, tool=Tool("mc_why"))
async def why(call: VerbCall, /, id: str | int | None = None) -> Json:
    """Tell what happened in a recent turn of the mind, by its number, or else in the last one.

    Given the id of a job or a skill's run of any age, it also gives `job` and `runs`, and its `id` may then be null.
    """
    import asyncio

    from crofter.store.journal import recall_job

    bot, wanted = call.bot, str(id).strip() if id is not None else None
    number = await asyncio.to_thread(bot.mind.turns.find, wanted or None)
    turn = {"id": number, "steps": bot.mind.turns.steps(number) if number else []}
    if not wanted and not number:
        raise CrofterError("The bot has had no turn yet; say something to it first.")
    if not wanted or wanted == str(number):
        return turn
    job = await asyncio.to_thread(recall_job, bot.journal, wanted)
    runs = await asyncio.to_thread(bot.library.runs.containing, "job", wanted)
    if not (number or job or runs):
        runs = await asyncio.to_thread(bot.library.runs.containing, "id", wanted)
    if not (number or job or runs):
        raise CrofterError(
            f"No job or run has the id {wanted[:40]}, and no recent turn that number; "
            "`crofter why --list` lists the turns, and `crofter skills history NAME` a skill's runs."
        )
    return {"job": job, "runs": [{**asdict(run), "where": run.where} for run in runs[-MOST_RUNS:]], **turn}


@verb(live=False, reads=True)
async def turns(call: VerbCall, /) -> list[Json]:
    """List the last 20 turns in brief, oldest first."""
    record, found = call.mind.turns, []
    for number in record.numbers()[-20:]:
        if steps := record.steps(number):
            calls = [step["call"] for step in steps if step["step"] == "gate"]
            said = [step["text"] for step in steps if step["step"] == "said"]
            found.append(
                {"id": number, "ts": steps[0]["ts"], "lines": steps[0].get("lines", []), "calls": calls, "said": said}
            )
    return found


@custom_command(
    "why",
    click.Argument(["id"], required=False),
    click.Option(["--list", "as_list"], is_flag=True, help="List the recent turns instead."),
    verbs=[why, turns],
    remote=True,
    listed=(Topic.WATCH, 10),
)
def why_command(session: Session, id: str | None, as_list: bool) -> None:
    """Show a turn, a job or a skill's run: what was asked, what was done, and the evidence.

    ID is a turn's number, or the id of a job or a run of any age; without it, the last turn is shown.
    """
    if as_list:
        session.show(session.call(turns), show_turns)
    else:
        session.show(session.call(why, id=id), show_why)
