"""What a new version changes, keeps and reports. The model and the rehearsals are scripted, so no world starts."""

import asyncio
import json

import pytest

from crofter.core.values import Call, Outcome, Status
from crofter.kernel.job import Job
from crofter.learning import decisions
from crofter.learning.files.skill import Skill, guide_text, quoted_request
from crofter.learning.rehearsal.runner import RehearsalRunner
from tests.learning.skill_home import OPERATOR, SkillHome
from tests.support.cases import cases
from tests.support.model import is_drafting, is_second_reading, second_reading
from tests.support.scene import eventually

# All of these are model-written.
CONTRACT = "# The owner's remark.\ngoal: [placed: {block: torch, count: $count}]\neffects: [move, place]\n"
CODE = """import bot


async def run(count: int = 4) -> None:
    for step in range(count):
        await bot.place("torch", 3 * step, 64, 0)
"""
REQUEST = quoted_request("Alex", "light the path with 4 torches")
OWNERS = "## Warnings\n\nSee [the map](https://example.org/map). Gaps of 3 blocks are **dark**."
GUIDE = guide_text(
    "torches",
    "Put a torch on every third block.",
    f"# torches\n\nIt lights every third block.\n\n{REQUEST}\n\n{OWNERS}",
).replace("\n---\n", "\nlicense: MIT\n---\n")
TORCHES = Skill.read("torches", {"SKILL.md": GUIDE, "skill.py": CODE, "contract.yaml": CONTRACT})
ASK = "Use a spacing of 5, add an argument for the row, and make them blue."
AMENDED = "name: torches\ndescription: Put a torch on every fifth block.\narguments: {count: 4, row: 0}\n" + CONTRACT
WIDER = CODE.replace("3 * step", "5 * step")
WITH_ROW = WIDER.replace("= 4", "= 4, row: int = 0").replace("64, 0", "64, row")


def answer(code=None, **said):
    return f"```yaml\n{json.dumps(said)}\n```\n" + (f"\n```python\n{code}```" if code else "")


@pytest.fixture
async def skills(home, model, monkeypatch):
    skills = SkillHome(home, OPENAI_BASE_URL=model.url)
    skills.rehearsed = []
    verified = {**Outcome(Status.VERIFIED, "goal_met").to_json(), "pictures": []}

    async def ask_child(_, ask, **fields):
        if ask == "run":
            skills.rehearsed.append(fields["arguments"])
        return {"situation": {}, "objection": None, "run": verified}[ask]

    monkeypatch.setattr(RehearsalRunner, "ask_child", ask_child)
    await skills.library.propose(TORCHES, "Draft")
    return skills


def newest(skills, name="torches"):
    return skills.library.newest(name).skill


def last_said(model):
    return "\n".join(request["messages"][-1]["content"] for request in filter(is_drafting, model.requests))


async def test_a_change_that_was_asked_for_reaches_the_code_the_signature_and_the_words(skills, model):
    said = {"summary": "Spaced them by 5.", "not_done": "There is no blue torch.", "notes": "Every fifth, @all."}
    mended = answer(WITH_ROW, **said, edits=[{"old": "Gaps of 3", "new": "Gaps of 5"}])
    model.on_drafting(
        AMENDED.replace("count: 4, ", "").replace("$count", "4"), AMENDED, answer(WITH_ROW, **said), mended
    )
    model.on_second_reading("Verdict: yes", "The warning still says 3.\nVerdict: no", "Verdict: yes")
    outcome = await skills.bot.learner.revise("torches", ASK, asked=True)

    assert outcome.detail.endswith("waits for review; `skills try torches` runs it")
    assert outcome.evidence["changed"] == [
        "added the argument row=0",
        "changed the code (+2 -2 lines)",
        "changed the description",
        "changed the text of SKILL.md",
    ]
    assert (outcome.evidence["summary"], outcome.evidence["not_done"]) == (said["summary"], said["not_done"])
    guide = GUIDE.replace("It lights every third block.", r"Every fifth, \@all.")
    guide = guide.replace("third", "fifth").replace("Gaps of 3", "Gaps of 5")
    files = {file: newest(skills).files[file] for file in TORCHES.files}
    assert files == {"SKILL.md": guide, "skill.py": WITH_ROW, "contract.yaml": CONTRACT}
    assert skills.rehearsed == [{"count": 4, "row": 0}, {"count": 5, "row": 0}]
    assert "Keep the argument count" in last_said(model)
    assert "The warning still says 3." in last_said(model)
    case = second_reading(next(filter(is_second_reading, model.requests)))
    assert (case["request"], case["asked_by"], case["change_asked"]) == ("light the path with 4 torches", "Alex", ASK)


async def test_a_change_cannot_hollow_the_goal(skills, model):
    model.on_drafting(AMENDED.replace("$count", "1"))
    model.on_second_reading("One torch would do.\nVerdict: no")
    outcome = await skills.bot.learner.revise("torches", ASK, asked=True)
    assert (outcome.reason, newest(skills).revision) == ("draft_failed", TORCHES.revision)
    assert "One torch would do." in outcome.evidence["problem"]


async def test_a_repair_keeps_the_contract_and_leaves_no_notes_about_the_old_code(skills, model):
    model.on_drafting(answer(notes="Only words."), WITH_ROW, f"It lights every fifth block.\n```python\n{WIDER}```")
    outcome = await skills.bot.learner.revise("torches", "It keeps failing.")
    assert outcome.evidence["changed"] == ["changed the code (+1 -1 lines)", "changed the text of SKILL.md"]
    assert newest(skills).files["SKILL.md"] == GUIDE.replace("lights every third", "lights every fifth")
    assert "is the same as before" in last_said(model)
    assert "the signature must be" in last_said(model)


async def test_words_alone_are_a_revision_that_keeps_the_runs(skills, model):
    model.on_drafting("unchanged", answer(description="Light a path: torches in a row."))
    outcome = await skills.bot.learner.revise("torches", "The description is unclear.", asked=True)
    assert (outcome.evidence["changed"], skills.rehearsed) == (["changed the description"], [])
    assert (newest(skills).description, newest(skills).digest) == ("Light a path: torches in a row.", TORCHES.digest)


async def test_guidance_is_reworded_and_the_models_words_stay_text(skills, model):
    guide = "---\nname: manners\ndescription: >\n  How to\n  greet.\nlicense: MIT\n---\n\nSay `hello` *once*.\n"
    await skills.commit(Skill.read("manners", {"SKILL.md": guide}))
    edits = [{"old": "once", "new": "twice"}, {"new": "## Night\n\n- ![x](y)\n\n## Request"}]
    model.on_drafting(answer(edits=[{"old": "thrice"}]), answer(CODE, description="Greetings.", edits=edits))
    assert (await skills.bot.learner.revise("manners", "Twice, please.", asked=True)).verified
    assert "'thrice' 0 times" in last_said(model)
    assert not newest(skills, "manners").has_code
    assert newest(skills, "manners").files["SKILL.md"] == (
        "---\nname: manners\ndescription: Greetings.\nlicense: MIT\n---\n\n"
        "Say `hello` *twice*.\n\n## Night\n\n- !\\[x\\](y)\n\n\\#\\# Request\n"
    )


@cases(
    "replies",
    {
        "impossible contract": ["impossible: No torch is blue."],
        "unchanged code": ["unchanged", answer(not_done="No torch is blue")],
    },
)
async def test_a_change_that_cannot_be_made_says_why(skills, model, replies):
    model.on_drafting(*replies)
    outcome = await skills.bot.learner.revise("torches", "Make them blue.", asked=True)
    assert (outcome.reason, outcome.evidence["not_done"]) == ("nothing_changed", "No torch is blue")
    assert newest(skills).revision == TORCHES.revision


@pytest.mark.parametrize("meanwhile", ["merged", "closed", "replaced", "cancelled"])
async def test_a_revision_that_is_overtaken_commits_nothing(skills, model, meanwhile):
    model.on_drafting(WIDER)
    model.answering.clear()
    revising = asyncio.create_task(skills.bot.learner.revise("torches", "It keeps failing."))
    await eventually(lambda: model.requests)
    if meanwhile == "merged":
        await skills.verb("approve_skill", name="torches")
    elif meanwhile == "closed":
        decisions.reject(skills.library, "torches", "a reviewer")
    elif meanwhile == "replaced":
        await skills.library.propose(Skill.read("torches", {**TORCHES.files, "skill.py": CODE + "# Mine.\n"}), "Edit")
    else:
        revising.cancel()
    model.answering.set()
    await asyncio.wait([revising])
    assert revising.cancelled() if meanwhile == "cancelled" else revising.result().reason == "superseded"
    await skills.library.commit_pending()
    assert "5 * step" not in skills.home.git("log", "--all", "--patch")
    assert skills.bot.learner.blocker() is None


async def test_a_commit_that_has_begun_is_finished_before_a_cancelled_revision_ends(skills, model, monkeypatch):
    propose = skills.library.propose

    async def cancelled_midway(*draft):
        revising.cancel()
        return await propose(*draft)

    monkeypatch.setattr(skills.library, "propose", cancelled_midway)
    model.on_drafting(WIDER)
    revising = asyncio.create_task(skills.bot.learner.revise("torches", "It keeps failing."))
    await asyncio.wait([revising])
    assert (revising.cancelled(), newest(skills).files["skill.py"]) == (True, WIDER)


async def test_a_new_version_of_a_reviewed_skill_is_not_tried_and_keeps_the_owners_words(skills, model):
    await skills.verb("approve_skill", name="torches")
    model.on_drafting(AMENDED, WITH_ROW)
    outcome = await skills.bot.learner.learn("light a row", Job(Call("learn"), OPERATOR, ""))
    assert outcome.detail == "drafted a new version of torches, which waits for review; `skills try torches` runs it"
    assert "trial" not in outcome.evidence
    assert newest(skills).files["SKILL.md"].endswith(f"> light a row\n\n{OWNERS}\n")
    assert "third" not in newest(skills).files["SKILL.md"]
