"""A model call of its own that holds a goal against its request, and a new version's words against its code."""

import json
import re

from crofter.abilities import all_goals
from crofter.core.prompts import Prompts
from crofter.core.values import Json
from crofter.learning.files.contract import Contract
from crofter.learning.files.guide import Guide, plain
from crofter.learning.files.skill import CODE, CONTRACT, Skill
from crofter.mind.drafting.request import goal_list
from crofter.mind.model.client import Message

PURPOSE = "check-contract"
"""By its ending, it goes to the model that drafts, with the same effort."""
UNCLEAR = "it gave no clear verdict"
LONGEST_OBJECTION = 700
_VERDICT = re.compile(r"[\s*_`#]*(?:verdict[\s*_`]*:[\s*_`]*)?(yes|no)[\s*_`.!]*", re.IGNORECASE)
_NO = re.compile(r"\A\W*no[,.:!]|verdict\W*no\b", re.IGNORECASE)


def goal_shown(contract: Contract, arguments: Json) -> Json:
    """With the values put in, so that the reader sees just what a run is judged by."""
    goals = [{goal.word: goal.shown()} for goal in contract.goals(arguments)]
    return {"goal": goals, "effects": sorted(contract.effects)}


def claims_shown(description: str, contract: Contract, arguments: Json) -> Json:
    """What the drafter says of its skill."""
    used = {name for _, _, name in contract.references()}
    ignored = [name for name in arguments if name not in used]
    return {"description": description, "arguments": arguments, "arguments_that_the_goal_ignores": ignored}


def version_shown(skill: Skill) -> Json:
    guide = Guide.of(skill)
    words = {"description": skill.description, "notes": plain(guide.notes), "other_text": guide.other_text}
    return {"words": words, "contract": skill.files.get(CONTRACT), "code": skill.files.get(CODE)}


def question(prompts: Prompts, prompt: str, case: Json) -> list[Message]:
    """Nothing that a player or the drafter wrote stands outside the one line of JSON."""
    return [
        ("system", prompts.text(prompt, goals=goal_list(all_goals().values()))),
        ("user", prompts.text("contract-fit-case.md", case=json.dumps(case, ensure_ascii=False))),
    ]


def objection(answer: str) -> str | None:
    """None for a yes, which must be the whole last line, with no no before it."""
    *reasons, last = answer.strip().splitlines() or [""]
    verdict = _VERDICT.fullmatch(last)
    if not (verdict or _NO.search(answer)):
        return UNCLEAR
    if verdict and verdict[1].lower() == "yes" and not _NO.search(answer):
        return None
    # Its conclusion comes last.
    return " ".join(" ".join(reasons if verdict and reasons else [answer]).split())[-LONGEST_OBJECTION:]
