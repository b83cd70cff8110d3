"""What a person is asked before an agent's tool decides anything. It comes from the bot's records, never the agent."""

from dataclasses import dataclass, field

from crofter.core.audience import OPERATOR
from crofter.core.errors import CrofterError, UsageError
from crofter.core.values import Json
from crofter.learning import decisions
from crofter.operator.cases import case_card
from crofter.operator.fingerprints import seal_of_escalation
from crofter.operator.verb import VerbCall
from crofter.operator.wording import about_escalation, one_line, some_of


@dataclass(frozen=True)
class Question:
    text: str
    about: object = None
    """What else must stay the same for the yes to hold, besides the text."""
    pinned: Json = field(default_factory=dict)
    """Arguments that hold the verb to what was shown, whatever changes after the yes."""


async def question_for(verb_call: VerbCall, verb: str, args: Json) -> Question:
    if verb in ("decide", "sanction"):
        return await _about_escalation(verb_call, verb, args)
    if not isinstance(name := args.get("name"), str):
        raise UsageError("Give the skill's name, as mc_skills has it.")
    await verb_call.bot.review_queue.catch_up()
    if verb == "rollback_skill":
        return await _about_rollback(verb_call, name, args)
    if verb == "retire_skill":
        return _about_retiring(verb_call, name)
    return _about_review(verb_call, name, "Approve" if verb == "approve_skill" else "Reject", args)


async def _about_escalation(verb_call: VerbCall, verb: str, args: Json) -> Question:
    wanted = str(args.get("id")).lstrip("#")
    for escalation in await verb_call.perform("escalations", {}):
        if escalation["id"] == wanted:
            deed = "Deny" if args.get("decision") == "denied" else "Approve"
            asked = "Make a skill of" if verb == "sanction" else deed
            reworded = f"\nThe agent rewords it: “{one_line(args['text'])}”" if args.get("text") else ""
            return Question(f"{asked} this?\n{about_escalation(escalation)}{reworded}", seal_of_escalation(escalation))
    raise CrofterError(f"No escalation {wanted[:20]} is pending; mc_escalations lists those that are.")


def _about_review(verb_call: VerbCall, name: str, deed: str, args: Json) -> Question:
    library, screen = verb_call.bot.library, verb_call.actor.screen
    # A client that confirms each call by itself shows no question, so there the person saw only what the agent read.
    seen = args.get("digest") or decisions.last_shown(library, name, screen)
    decisions.check_unchanged(library.newest(name), str(seen or ""))
    card = case_card(verb_call.bot, name, OPERATOR, screen)
    lines = [f"{deed} the skill {name}?", *card["brief"], *(f"Warning: {one_line(each)}" for each in card["warnings"])]
    return Question("\n".join(lines), pinned={"digest": card["revision"]})


async def _about_rollback(verb_call: VerbCall, name: str, args: Json) -> Question:
    library = verb_call.bot.library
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


def _about_retiring(verb_call: VerbCall, name: str) -> Question:
    library = verb_call.bot.library
    reviewed, draft, callers = library.reviewed(name), library.waiting(name), library.callers(name)
    lines = [f"Retire the skill {name}? Its files and runs stay, and approving it brings it back."]
    lines.append(f"What it does: {one_line((reviewed or library.newest(name)).skill.description)[:200]}")
    lines += [f"Version {reviewed.skill.revision} is {reviewed.status}, and would run no more."] if reviewed else []
    lines += [f"The draft {draft.skill.revision} would be turned down."] if draft else []
    lines += [f"It is called by {some_of(callers)}."] if callers else []
    return Question("\n".join(lines))
