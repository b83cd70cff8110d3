"""Pull requests on a GitHub that is scripted from its documentation."""

import re
import time

import pytest

from crofter.core.audience import EVERYONE
from crofter.core.errors import CrofterError
from crofter.learning.evidence.runs import Run
from crofter.learning.review import forge_client
from crofter.learning.review.address import parse_address
from crofter.learning.review.forge import Forge
from crofter.learning.review.tracking import Threads, Tracked, Tracking
from tests.learning.review.github import HOURLY_LIMIT, OWNER, TOKEN, GitHub, refusal
from tests.learning.skill_home import SkillHome, sand
from tests.support.scene import eventually

POLLS_AN_HOUR = 120


@pytest.fixture
async def github(tmp_path, monkeypatch):
    monkeypatch.setattr(forge_client, "SECONDS_BETWEEN_WRITES", 0)
    async with GitHub(tmp_path) as github:
        yield github


def forge_of(github):
    return Forge(parse_address(github.settings["SKILLS_REMOTE"], TOKEN, github.settings["SKILLS_REMOTE_API"]))


@pytest.mark.parametrize(
    ("setting", "tries"),
    [pytest.param("allowed", 1, id="by its settings"), pytest.param("allowed_by_rules", 2, id="by a rule")],
)
async def test_approve_merges_in_the_style_that_is_allowed(home, github, setting, tries):
    setattr(github, setting, {"squash"})
    skills = SkillHome(home, **github.settings)
    await skills.library.propose(sand(), "Draft")
    assert (await skills.verb("approve_skill", name="sand"))["reviewed"]
    assert (github.merges, sum(method == "PUT" for method, *_ in github.requests)) == (["squash"], tries)
    assert github.git("show", "main:skills/sand/skill.py") == sand().files["skill.py"].strip()


async def test_approve_never_goes_round_the_rules_of_the_forge(home, github):
    github.needs_approval = True
    skills, before = SkillHome(home, **github.settings), home.git("rev-parse", "HEAD")
    await skills.library.propose(sand(), "Draft")
    await skills.review_queue.poll()

    async def refusal_after(failures, name="sand"):
        github.interruptions = [refusal(502, "Server Error") for _ in range(failures)]
        with pytest.raises(CrofterError, match=f"{name} was not merged") as raised:
            await skills.verb("approve_skill", name=name)
        return str(raised.value)

    assert "approving review is required" in await refusal_after(1)
    assert "502" in await refusal_after(2)
    await skills.library.propose(sand("silt"), "Draft")
    assert "502" in await refusal_after(2, "silt")
    # Nor by way of a pull request that was closed, or one that shows an earlier draft.
    await skills.verb("reject_skill", name="sand")
    assert "approving review is required" in await refusal_after(0)
    await skills.library.propose(sand(radius=8), "Draft again")
    assert "approving review is required" in await refusal_after(1)
    assert (home.git("rev-parse", "HEAD"), github.merges, skills.library.reviewed("sand")) == (before, [], None)

    github.needs_approval, github.interruptions = False, [refusal(502, "Server Error")]
    assert (await skills.verb("approve_skill", name="sand"))["reviewed"]
    assert (home.git("rev-parse", "HEAD"), github.merges) == (before, ["merge"])


async def test_a_draft_that_the_rules_hold_back_is_not_tried_at_every_poll(home, github):
    github.needs_approval = True
    skills = SkillHome(home, **github.settings, SKILLS_AUTO_MERGE="true")
    await skills.ran(sand(), *["verified"] * 3)
    await skills.library.propose(sand(), "Draft")
    for _ in range(3):
        await skills.review_queue.poll()
    assert sum(method == "PUT" for method, *_ in github.requests) == 1
    assert ["approving review" in text for text in skills.told()] == [True]


@pytest.mark.parametrize(("open_pulls", "most_counted"), [(3, 30), (300, 900)])
async def test_an_hour_of_polls_stays_far_under_the_rate_limit(github, tmp_path, open_pulls, most_counted):
    forge, tracking = forge_of(github), Tracking(tmp_path / "pulls.jsonl", "remote")
    for number in range(1, open_pulls + 1):
        tracking.put(Tracked(f"skill-{number}", number=github.open(f"skill/skill-{number}")["number"]), sync=False)
    for number in (1, 2, 3):
        last = [github.review(number, f"Review {each}", f"Line {each}") for each in range(12)][-1]
        github.review(number, "Not sent", "Not sent either", "PENDING")
    threads = Threads(forge, tracking, [OWNER])
    for poll in range(POLLS_AN_HOUR):
        if poll == POLLS_AN_HOUR - 4:
            last["body"] = "Edited, which does not change the pull request's time"
        await threads.poll({each.number: each for each in await forge.open_pulls()})
    assert HOURLY_LIMIT - github.remaining <= most_counted
    # Even if each 304 counted.
    assert len(github.requests) < HOURLY_LIMIT / 2
    assert [(len(each.heard), len(each.asked)) for each in tracking.open()[:3]] == [(24, 24), (24, 24), (25, 24)]


async def test_a_comment_after_a_full_page_is_found(github):
    forge, number = forge_of(github), github.open("skill/sand")["number"]
    for count in (100, 1):
        for _ in range(count):
            github.write(number, "issues/comments", "Words")
        comments = await forge.comments(number)
    assert len(comments) == 101


@pytest.mark.parametrize("limit", ["primary", "secondary"])
async def test_nothing_is_asked_while_over_a_rate_limit(github, limit):
    forge, lifted = forge_of(github), int(time.time()) + 2
    if limit == "primary":
        github.remaining, github.reset = 0, lifted
    else:
        github.interruptions = [refusal(403, "You have exceeded a secondary rate limit.", **{"Retry-After": "2"})]

    async def answers():
        try:
            return await forge.open_pulls() == []
        except CrofterError as error:
            assert "rate limit is reached" in str(error)
            return False

    await eventually(answers)
    assert time.time() >= lifted
    assert [status for *_, status in github.requests] == [403, 200]


async def test_a_run_after_an_approval_is_shown_and_does_not_move_the_branch(home, github):
    skills, heads = SkillHome(home, **github.settings), []
    await skills.library.propose(sand(), "Draft")
    for is_approved in (False, False, True):
        if is_approved:
            github.write(1, "pulls/reviews", "", state="APPROVED")
        await skills.ran(sand(), "verified")
        await skills.review_queue.poll()
        heads.append(github.git("rev-parse", "skill/sand"))
    assert heads[0] != heads[1] == heads[2]
    assert "3 of 3 live runs verified" in github.pulls[1]["body"]


async def test_pictures_are_linked_as_github_documents_for_private_repositories(home, github):
    skills, skill = SkillHome(home, **github.settings), sand()
    for picture in (pictures := ["before.png", "after.png"]):
        home.write(f"state/_skills/pictures/{picture}", picture)
    run = ("2027-01-01T10:00:00", "sand", skill.digest, "play.example.org", "job", {}, "verified", "goal_met", "")
    await skills.library.record(skill, Run(*run, audience=EVERYONE, pictures=pictures))
    await skills.library.propose(skill, "Draft")
    await skills.review_queue.poll()
    linked = re.findall(r'src="\.\./blob/(\w+)/([\w.]+)\?raw=true"', github.pulls[1]["body"])
    assert [github.git("show", f"{commit}:{file}") for commit, file in linked] == pictures
