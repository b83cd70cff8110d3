"""Looking at skills, and trying one. authoring.py writes them, and review.py decides on them."""

from __future__ import annotations

import base64
import contextlib
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING

import click
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from crofter.core.audience import OPERATOR
from crofter.core.errors import CrofterError
from crofter.core.text import counted
from crofter.core.values import Json
from crofter.operator.command import NAME, Topic, command, pairs, sentence
from crofter.operator.verb import Tool, VerbCall, verb
from crofter.operator.verbs.jobs import do
from crofter.operator.views import highlighted, plain, show_outcome, status_word, table

if TYPE_CHECKING:
    from crofter.learning.files.skill import Skill
    from crofter.learning.library import Library
    from crofter.operator.parameters import SkillCount


def show_skills(data: list[Json]) -> RenderableType:
    """Not a table, which on a narrow screen leaves a description a word a line."""
    lines = []
    for each in data:
        counts = f" ({counted(each['verified_runs'], 'verified run')}, {counted(each['uses'], 'use')})"
        runs = counts if each["verified_runs"] or each["uses"] else ""
        needs = f"; it needs {' and '.join(each['needs'])}" if each["needs"] else ""
        lines += [
            Text.assemble(plain(each["usage"], "bold"), ": ", status_word(each["status"]), f"{runs}{needs}."),
            plain(f"  {each['problem']}", "red") if each["problem"] else plain(f"  {each['description']}", "dim"),
            *(plain(f"  {remark}", "yellow") for remark in remarks(each)),
        ]
    return Group(*lines) if data else "No skills yet. `skills keep NAME` makes one from the last verified work."


def show_found(data: Json) -> RenderableType:
    more = data["total"] - len(data["skills"])
    if not data["total"]:
        return "No skill has that in its name."
    return Group(show_skills(data["skills"]), *[f"And {more:,} more; give more of the name."] * bool(more))


def show_standing(data: Json) -> RenderableType:
    where = f" on {data['branch']}" if data["branch"] else ""
    needs = f"; it needs {' and '.join(data['needs'])}" if data["needs"] else ""
    line = Text.assemble(plain(data["name"], "bold"), ": ", status_word(data["status"]), plain(f"{where}{needs}."))
    return Group(line, *(plain(remark, "yellow") for remark in remarks(data)))


def remarks(data: Json) -> list[str]:
    said = [f"Warning: {warning.rstrip('.')}." for warning in data.get("warnings", ())]
    if data.get("audience", "everyone") != "everyone":
        said.append(f"It is private ({data['audience'].removeprefix('player:')}), so it stays out of git.")
    if (serving := data.get("gets", {}).get("players")) not in (None, data["revision"]):
        said.append(f"An earlier version serves meanwhile: {serving}.")
    if elsewhere := data.get("earned_elsewhere"):
        said.append(f"{elsewhere[0].upper()}{elsewhere[1:]}.")
    if data.get("callers") and data["status"] in ("demoted", "retired"):
        said.append(f"It is called by {', '.join(data['callers'])}.")
    return said + ([data["url"]] if data.get("url") and data["branch"] else [])


def show_skill(data: Json) -> RenderableType:
    from rich.syntax import Syntax

    parts = [show_standing(data), *([plain(data["problem"], "red")] if data["problem"] else [])]
    used = f" Last used {_when(data['last_used'])}." if data["last_used"] else ""
    parts.append(plain(f"Version {data['revision']}: {data['evidence']}.{used}"))
    for name, text in data["files"].items():
        parts += [Rule(name, align="left", style="dim"), highlighted(text, Syntax.guess_lexer(name))]
    parts += [_table_of_runs(data["runs"])] * bool(data["runs"])
    if old := data["replaces"]:
        about = (plain(f"It would replace version {old['revision']}, which is "), status_word(old["status"]))
        parts += ["", Text.assemble(*about, plain(f": {old['evidence']}."))]
        failed = [run for run in old["runs"] if run["status"] != "verified"]
        parts += [_table_of_runs(failed)] * bool(failed)
    return Group(*parts)


def show_history(data: Json) -> RenderableType:
    parts: list[RenderableType] = []
    for each in data["versions"]:
        serves = " (players get this one)" * each["serving"]
        parts.append(
            Text.assemble(plain(f"Version {each['version']}", "bold"), ": ", status_word(each["status"]), serves)
        )
        acts = [
            f"{act} {_when(each[act])}" + (f" by {each[f'{act}_by']}" if each[f"{act}_by"] else "")
            for act in ("written", "merged")
            if each[act]
        ]
        told = "; ".join([*acts, each["evidence"]])
        parts += [plain(each["subject"], "dim")] * bool(each["subject"])
        parts.append(plain(f"{told[0].upper()}{told[1:]}."))
        parts += [_table_of_runs(each["runs"])] * bool(each["runs"])
        if each["runs_left_out"]:
            parts.append(plain(f"{each['runs_left_out']} earlier runs are left out; --all lists them.", "dim"))
        parts.append("")
    name = data["name"]
    return Group(
        *parts, plain(f"`crofter why RUN` tells of a run; `crofter skills rollback {name} --to VERSION` goes back.")
    )


def _when(stamp: str) -> str:
    return stamp[:16].replace("T", " ")


def _table_of_runs(runs: list[Json]) -> RenderableType:
    def row(run: Json) -> tuple[object, ...]:
        given = " ".join(f"{name}={value}" for name, value in run["arguments"].items())
        did = [each for each in (run["changed"], run["materials"]) if each]
        ending = [run["detail"] + " (its own fault)" * run["own_fault"]] * (run["status"] != "verified" or not did)
        where = "rehearsal" if run["rehearsal"] else run["server"]
        return (
            run["job"],
            _when(run["ts"]),
            where,
            status_word(run["status"]),
            "; ".join(filter(None, (given, *ending, *did))),
        )

    return table(("Run", "When", "Where", "Status", ""), map(row, runs))


@command(
    "skills",
    show_skills,
    fixed={"fetch": True},
    group=True,
    listed=(Topic.DECIDE, 2),
    help="List the skills, or draft, try, review and fix one.",
)
@verb(live=False, reads=True, tool=Tool("mc_skills"))
async def skills(call: VerbCall, /, fetch: bool = False) -> list[Json]:
    """List the newest version of each skill, with its status and what it still needs. `fetch` asks the forge first."""
    import asyncio

    await (call.review_queue.catch_up() if fetch else call.library.refresh())
    described = []
    for name in call.library.names(OPERATOR):
        # The first listing of a large library parses it all, which must not stall play.
        await asyncio.sleep(0)
        with contextlib.suppress(CrofterError):
            described.append(call.review_queue.describe(name))
    return described


@command("skills find", show_found, sentence("text", metavar="WORDS..."))
@verb(live=False, reads=True, tool=Tool("mc_find_skills"))
async def find_skills(call: VerbCall, /, text: str = "", count: SkillCount = 50) -> Json:
    """List the skills whose names hold these words.

    It gives the first `skills` and their `total`. The demoted come first, then the candidates.
    """
    from crofter.operator.procedures.waiting import demotions

    library = call.library
    await library.refresh()
    ranked = dict.fromkeys([*demotions(library), *library.waiting_names(), *library.names(OPERATOR)])
    names = containing(text, ranked)
    return {"skills": [call.review_queue.describe(name) for name in names[:count]], "total": len(names)}


def containing(text: str, names: Iterable[str]) -> list[str]:
    wanted = "-".join(text.lower().split())
    return [name for name in names if wanted in name]


@command("skills show", show_skill, NAME, fixed={"fetch": True})
@verb(live=False, reads=True, tool=Tool("mc_skill"))
async def skill(call: VerbCall, /, name: str, fetch: bool = False) -> Json:
    """Show a skill's files and runs.

    It also gives the status and `revision`, the version that each caller `gets`, and the one that a draft `replaces`.
    `fetch` asks the forge first.
    """
    from crofter.learning import decisions

    library = call.library
    await (call.review_queue.catch_up() if fetch else library.refresh())
    await call.review_queue.check_draft(name)
    decisions.note_shown(library, entry := library.newest(name), call.actor.screen)
    shown, described = entry.skill, call.review_queue.describe(name)
    described["warnings"] += await unsubmitted(call, name)
    reviewed = None if entry.reviewed else library.reviewed(name)
    replaces = reviewed and {**reviewed.to_json(), "runs": _runs(library, reviewed.skill)}
    more = {"runs": _runs(library, shown), "callers": library.callers(name), "replaces": replaces}
    return {**described, "files": dict(shown.files), **more}


async def unsubmitted(call: VerbCall, name: str) -> list[str]:
    """A warning, if the checkout has an edit that is not the version in question."""
    import asyncio

    from crofter.learning.versions import repository

    try:
        edited = await asyncio.to_thread(repository.read_uncommitted, call.bot.home, name)
    except CrofterError:
        # `check` and `submit` say what is wrong with the folder.
        return []
    differs = edited is not None and edited != call.library.newest(name).skill
    return [f"this is without your uncommitted edits; `skills submit {name}` makes them a candidate"] * differs


def _runs(library: Library, skill: Skill) -> list[Json]:
    return [{**asdict(run), "where": run.where} for run in library.runs.of(skill)]


@command(
    "skills history",
    show_history,
    NAME,
    click.Option(
        ["--all", "every_run"], is_flag=True, help="Every run, and not only the last ones and the last failures."
    ),
)
@verb(live=False, reads=True, tool=Tool("mc_skill_history"))
async def skill_history(call: VerbCall, /, name: str, every_run: bool = False) -> Json:
    """List a skill's versions, who wrote and merged each, and their runs.

    The newest comes first, each with its last runs and its last failures. `every_run` gives all runs.
    """
    from crofter.learning.history import history

    await call.review_queue.catch_up()
    return await history(call.library, name, every_run=every_run)


@verb(live=False, reads=True)
async def run_picture(call: VerbCall, /, name: str) -> Json:
    """Give one of the `pictures` that a run names, as `png`."""
    if not (png := call.library.runs.picture(name)):
        raise CrofterError(f"The picture {name[:70]} is not kept; old ones make room for new.")
    return {"png": base64.b64encode(png).decode()}


@command("skills try", show_outcome, NAME, pairs())
@verb(live=True, tool=Tool("mc_try_skill"))
async def try_skill(call: VerbCall, /, name: str, args: Json | None = None) -> Json:
    """Run the newest version once, on the server."""
    await call.review_queue.catch_up()
    call.library.versions(name)
    warnings = await unsubmitted(call, name)
    return {**await do(call, name, args), "warnings": warnings}
