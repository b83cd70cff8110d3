"""Writing, checking and rehearsing skills. Whatever is written here is a candidate, which still needs review."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click
from rich.console import Group, RenderableType
from rich.text import Text

from crofter.core.text import counted
from crofter.core.values import Json
from crofter.operator.command import NAME, command, pairs, sentence
from crofter.operator.verb import Tool, VerbCall, verb
from crofter.operator.verbs.jobs import do
from crofter.operator.verbs.skills import show_standing
from crofter.operator.views import plain, show_outcome, status_word

if TYPE_CHECKING:
    from crofter.operator.parameters import Takes


def show_check(data: Json) -> RenderableType:
    name = data["name"] + ("" if data["committed"] else " (as edited, not yet committed)")
    return plain(f"{name} passes its checks.", "green") if data["ok"] else plain(f"{name}: {data['problem']}", "red")


def show_rehearsal(data: Json) -> RenderableType:
    name = data["name"] + ("" if data["committed"] else " (as edited, not yet committed)")
    where = f" in {data['scene']}" if data["takes"] else ""
    # The result's own status is "failed" also for a take that escalated or was refused.
    status = data["takes"][-1]["status"] if data["takes"] else data["status"]
    parts: list[RenderableType] = [
        Text.assemble(plain(f"{name}{where}: "), status_word(status), plain(f", {data['detail']}"))
    ]
    for take in (take for take in data["takes"] if "seconds" in take["evidence"]):
        seen, given = take["evidence"], "".join(f" {name}={value}" for name, value in take["arguments"].items())
        start = " ".join(map(str, seen["start"])) + (f" with{given}" if given else "")
        done = f"{seen['seconds']} s of game time, {counted(seen['changed'], 'block')} changed"
        parts.append(plain(f"From {start}: {take['status']}, {done}.", "dim"))
    if data["takes"] and data["status"] != "verified":
        last = data["takes"][-1]["evidence"]
        parts += [plain(f"  {line}", "dim") for line in (*last.get("steps", ()), *last.get("printed", "").splitlines())]
    return Group(*parts)


@command("skills learn", show_outcome, sentence("text"))
@verb(live=True)
async def learn_skill(call: VerbCall, /, text: str) -> Json:
    """Have the model draft a skill for a request.

    The bot then tries it, if that is safe.
    """
    return await do(call, "learn", {"request": text})


@command("skills keep", show_standing, NAME)
@verb(live=False)
async def keep_skill(call: VerbCall, /, name: str) -> Json:
    """Draft a skill from the last verified work, with no model."""
    from crofter.operator.procedures import candidates

    return await candidates.keep_last_work(call, name)


@verb(live=False, reads=True, tool=Tool("mc_skill_api"))
async def skill_api(call: VerbCall, /) -> str:
    """Give the actions that a skill may call, and the goals and effects of a contract. Read it before writing one."""
    from crofter.operator.procedures.actions_page import actions_page

    return actions_page()


@verb(live=False, tool=Tool("mc_write_skill"))
async def write_skill(
    call: VerbCall, /, name: str, skill_md: str, skill_py: str | None = None, contract_yaml: str | None = None
) -> Json:
    """Check a new skill's SKILL.md, skill.py and contract.yaml, and commit them as a candidate for review.

    Guidance is a SKILL.md alone.
    """
    from crofter.operator.procedures import candidates

    return await candidates.write(call, name, candidates.files(skill_md, skill_py, contract_yaml))


@verb(live=False, tool=Tool("mc_revise_skill"))
async def revise_skill(
    call: VerbCall,
    /,
    name: str,
    skill_md: str | None = None,
    skill_py: str | None = None,
    contract_yaml: str | None = None,
    replaces: str | None = None,
) -> Json:
    """Give a skill new files, each whole, and commit it as a candidate for review. Files that are left out stay.

    Where a draft waits already, `replaces` must be its revision.
    """
    from crofter.operator.procedures import candidates

    return await candidates.revise(call, name, candidates.files(skill_md, skill_py, contract_yaml), replaces)


@command("skills submit", show_standing, NAME)
@verb(live=False, tool=Tool("mc_submit_skill"))
async def submit_skill(call: VerbCall, /, name: str) -> Json:
    """Move the uncommitted skills/NAME/ to its own branch, for review.

    The branch is skill/NAME.
    """
    from crofter.operator.procedures import candidates

    return await candidates.submit(call, name)


@command("skills check", show_check, NAME, exit_status=lambda result: int(not result["ok"]))
@verb(live=False, reads=True, tool=Tool("mc_check_skill"))
async def check_skill(call: VerbCall, /, name: str) -> Json:
    """Check a skill's files, code and types, uncommitted edits included.

    It also checks the skill's calls, and names the callers that it `breaks`.
    """
    from crofter.operator.procedures import checking

    return await checking.check(call, name)


@command(
    "skills rehearse",
    show_rehearsal,
    NAME,
    pairs(),
    click.Option(
        ["--takes"], type=click.IntRange(1, 10), default=1, help="How many times; the start and the arguments vary."
    ),
    exit_status=lambda result: int(result["status"] == "failed"),
    help="Run a skill in a fast practice world, uncommitted edits included.\n\nThe exit status is 1 only if it failed.",
)
@verb(live=False, tool=Tool("mc_rehearse_skill"))
async def rehearse_skill(call: VerbCall, /, name: str, args: Json | None = None, takes: Takes = 1) -> Json:
    """Run a skill in a fast practice world, where mistakes cost nothing, until a run is not verified.

    Each take has another start, and later ones vary the arguments.
    """
    from crofter.operator.procedures import checking

    return await checking.rehearse(call, name, args, takes)
