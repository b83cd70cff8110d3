"""Reviewing skills: what a candidate changes, and the decisions on it."""

from functools import partial

import click
from rich.console import Group, RenderableType

from crofter.core.audience import OPERATOR
from crofter.core.errors import UsageError
from crofter.core.values import Json
from crofter.operator.command import NAME, command
from crofter.operator.verb import Question, Tool, VerbCall, verb
from crofter.operator.verbs.skills import remarks, show_standing, unsubmitted
from crofter.operator.views import highlighted, one_line, plain, some_of


def show_diff(data: Json) -> RenderableType:
    changes = highlighted(data["diff"], "diff") or plain("Nothing differs.")
    return Group(changes, "", *map(plain, data["brief"]), *(plain(remark, "yellow") for remark in remarks(data)))


def show_rolled_back(data: Json) -> RenderableType:
    return Group(plain(f"Rolled back to version {data['reviewed_version']}."), show_standing(data))


def show_approved(data: Json) -> RenderableType:
    return Group(*[plain(f"Merged version {data['revision']}.")] * data["merged"], show_standing(data))


def show_offered(data: list[Json]) -> RenderableType:
    if not data:
        return "This home has been offered every skill that ships with Crofter."
    return Group(
        *map(show_standing, data), "Read each with `crofter skills diff NAME`, then `crofter skills approve NAME`."
    )


async def _skill_in(call: VerbCall, args: Json) -> str:
    if not isinstance(name := args.get("name"), str):
        raise UsageError("Give the skill's name, as mc_skills has it.")
    await call.review_queue.catch_up()
    return name


async def _ask_to_review(deed: str, call: VerbCall, args: Json) -> Question:
    from crofter.learning import decisions
    from crofter.operator.procedures.cases import case_card

    name = await _skill_in(call, args)
    library, screen = call.library, call.actor.screen
    # A client that confirms each call by itself shows no question, so there the person saw only what the agent read.
    seen = args.get("digest") or decisions.last_shown(library, name, screen)
    decisions.check_unchanged(library.newest(name), str(seen or ""))
    card = case_card(call.bot, name, OPERATOR, screen)
    lines = [f"{deed} the skill {name}?", *card["brief"], *(f"Warning: {one_line(each)}" for each in card["warnings"])]
    return Question("\n".join(lines), pinned={"digest": card["revision"]})


async def _ask_to_roll_back(call: VerbCall, args: Json) -> Question:
    from crofter.learning import decisions

    name = await _skill_in(call, args)
    library = call.library
    target = await decisions.rollback_target(library, name, str(args.get("to") or ""))
    current, tally = library.reviewed(name), library.runs.tally(target)
    assert current
    lines = [
        f"Roll the skill {name} from version {current.skill.revision} back to {target.revision}?",
        f"The present one is {current.status}, and would run no more.",
        f"What the other does: {one_line(target.description)[:200]}",
    ]
    if target.program:
        lines.append(f"Effects that it may have: {', '.join(sorted(target.program.contract.effects)) or 'none'}")
        lines.append(
            f"{tally.successes} of its {tally.uses} live runs were verified{', and it is demoted' * tally.demoted}."
        )
    if broken := list(library.breaks(target)):
        lines.append(f"It would break {some_of(broken)}.")
    return Question("\n".join(lines), pinned={"to": target.revision})


async def _ask_to_retire(call: VerbCall, args: Json) -> Question:
    name = await _skill_in(call, args)
    library = call.library
    reviewed, draft, callers = library.reviewed(name), library.waiting(name), library.callers(name)
    lines = [f"Retire the skill {name}? Its files and runs stay, and approving it brings it back."]
    lines.append(f"What it does: {one_line((reviewed or library.newest(name)).skill.description)[:200]}")
    lines += [f"Version {reviewed.skill.revision} is {reviewed.status}, and would run no more."] if reviewed else []
    lines += [f"The draft {draft.skill.revision} would be turned down."] if draft else []
    lines += [f"It is called by {some_of(callers)}."] if callers else []
    return Question("\n".join(lines))


@command("skills diff", show_diff, NAME)
@verb(live=False, reads=True, tool=Tool("mc_skill_diff"))
async def skill_diff(call: VerbCall, /, name: str) -> Json:
    """Show what a skill's newest version changes.

    It gives a unified `diff`, and the case for the version in `brief`.
    """
    from crofter.learning import decisions
    from crofter.learning.review.case import brief, case_for

    library = call.library
    await call.review_queue.catch_up()
    await call.review_queue.check_draft(name)
    decisions.note_shown(library, entry := library.newest(name), call.actor.screen)
    case = brief(case_for(library, entry, OPERATOR))
    return {**call.review_queue.describe(name), "brief": case, "diff": decisions.diff(library, name)}


@verb(live=False, reads=True, tool=Tool("mc_skill_case"))
async def skill_case(call: VerbCall, /, name: str) -> Json:
    """Give what approving a skill's newest version rests on.

    That is its `brief` (the request, effects and runs), its `diff`, and a `png` of before and after.
    """
    from crofter.learning import decisions
    from crofter.operator.procedures.cases import case_card

    await call.library.refresh()
    card = case_card(call.bot, name, OPERATOR, call.actor.screen)
    return {**card, "diff": decisions.diff(call.library, name)}


@command(
    "skills approve",
    show_approved,
    NAME,
    click.Option(
        ["--version", "digest"],
        metavar="VERSION",
        help="Only if this is the version that waits; else the one last shown.",
    ),
)
@verb(live=False, confirm=True, tool=Tool("mc_approve_skill", partial(_ask_to_review, "Approve")))
async def approve_skill(call: VerbCall, /, name: str, digest: str | None = None) -> Json:
    """Merge a candidate, or bring a retired skill back.

    Its version must be `digest`, or else the draft that was last shown.
    """
    from crofter.learning import decisions

    await call.review_queue.catch_up()
    was_in_use = (newest := call.library.newest(name)).reviewed and not newest.retired
    had_draft = bool(call.library.waiting(name))
    seen = digest or decisions.last_shown(call.library, name, call.actor.screen)
    await call.review_queue.approve(name, call.actor.label, seen)
    decisions.forget_shown(call.library, name, call.actor.screen)
    settled = await _settled(call, name)
    settled["warnings"] += ["no draft waited, so nothing was merged"] * was_in_use + await unsubmitted(call, name)
    return {**settled, "merged": had_draft and settled["reviewed"]}


@command("skills reject", show_standing, NAME)
@verb(live=False, confirm=True, tool=Tool("mc_reject_skill", partial(_ask_to_review, "Reject")))
async def reject_skill(call: VerbCall, /, name: str, digest: str | None = None) -> Json:
    """Turn a candidate down, and close its pull request.

    With `digest`, it does so only if that is still the candidate's version.
    """
    from crofter.learning import decisions

    await call.review_queue.catch_up()
    decisions.check_unchanged(call.library.newest(name), digest)
    decisions.reject(call.library, name, call.actor.label)
    decisions.forget_shown(call.library, name, call.actor.screen)
    return await _settled(call, name)


@command("skills retire", show_standing, NAME)
@verb(live=False, confirm=True, tool=Tool("mc_retire_skill", _ask_to_retire))
async def retire_skill(call: VerbCall, /, name: str) -> Json:
    """Take a skill out of use; its files and its runs stay."""
    from crofter.learning import decisions

    await call.review_queue.catch_up()
    decisions.retire(call.library, name, call.actor.label)
    return await _settled(call, name)


@command(
    "skills rollback",
    show_rolled_back,
    NAME,
    click.Option(["--to"], metavar="VERSION", help="One that `skills history` lists; else the last active one."),
)
@verb(live=False, confirm=True, tool=Tool("mc_rollback_skill", _ask_to_roll_back))
async def rollback_skill(call: VerbCall, /, name: str, to: str | None = None) -> Json:
    """Go back to an earlier version of a skill.

    That is the version `to`, or else the skill's last active one.
    """
    from crofter.learning import decisions

    await call.review_queue.catch_up()
    blocker = await decisions.roll_back(call.library, name, call.actor.label, to)
    settled = await _settled(call, name)
    if blocker:
        settled["warnings"].append(f"the rollback holds, but git does not show it. {blocker}")
    reviewed = call.library.reviewed(name)
    return {**settled, "reviewed_version": reviewed and reviewed.skill.revision}


@command("skills update", show_offered)
@verb(live=False)
async def update_skills(call: VerbCall, /) -> list[Json]:
    """Offer new and changed shipped skills as candidates."""
    from crofter.learning.shipped_skills import offer_shipped

    await call.review_queue.catch_up()
    names = await offer_shipped(call.library)
    await call.review_queue.catch_up()
    return [call.review_queue.describe(name) for name in names]


async def _settled(call: VerbCall, name: str) -> Json:
    await call.review_queue.catch_up()
    library, described = call.library, call.review_queue.describe(name)
    if (reviewed := library.reviewed(name)) and not reviewed.retired:
        described["warnings"] += [
            f"it breaks a skill that calls it ({it})" for it in library.breaks(reviewed.skill).values()
        ]
    return {**described, "callers": library.callers(name)}
