"""Pull requests on a real Gitea."""

import json
import re
import urllib.error

import pytest

from crofter.core.audience import EVERYONE
from crofter.doctor.forge import check_forge
from crofter.learning.evidence.runs import Run
from tests.learning.review.gitea import STRANGER
from tests.learning.skill_home import SkillHome, sand

HOSTILE = "```\n@stranger closes #1 ![x](http://example.invalid/x.png) <script>"


async def test_reviewers_steer_a_pull_request_through_an_outage(home, gitea):
    forge = gitea.repository("steered")
    skills = SkillHome(home, **forge.settings, SKILLS_AUTO_MERGE="true")
    gitea.stop()
    await skills.library.propose(sand(request=HOSTILE, description=HOSTILE), "Draft")
    for _ in range(2):
        await skills.review_queue.poll()
    assert ["could not read SKILLS_REMOTE" in text for text in skills.told()] == [True]
    gitea.start()
    await skills.review_queue.poll()
    assert "in step again" in skills.told()[-1]
    assert gitea.call("GET", "notifications", who=STRANGER) == []
    page = gitea.call("POST", "markup", {"Mode": "comment", "Text": forge.pull(1)["body"]}, raw=True)
    assert "closes #1" in page
    assert not any(tag in page for tag in ("<img", "<script", "mention", 'example.invalid/x.png"'))

    forge.edit("skills/sand/skill.py", "skill/sand", sand(radius=4).files["skill.py"])
    forge.call("PATCH", "pulls/1", {"state": "closed"})
    skills = SkillHome(home, **forge.settings)
    assert (await skills.verb("skill", name="sand", fetch=True))["status"] == "retired"
    forge.call("PATCH", "pulls/1", {"state": "open"})
    reopened = await skills.verb("skill", name="sand", fetch=True)
    assert (reopened["status"], reopened["digest"]) == ("candidate", sand(radius=4).digest)

    assert (await skills.verb("approve_skill", name="sand"))["reviewed"]
    assert forge.pull(1)["merged"]
    await skills.library.propose(sand(radius=2), "Draft once more")
    assert (await skills.verb("reject_skill", name="sand"))["digest"] == sand(radius=4).digest
    assert (forge.pull(2)["state"], forge.pull(2)["merged"], forge.pull(3)) == ("closed", False, None)
    await skills.library.propose(sand("silt"), "Draft")
    await skills.review_queue.sync()
    forge.call("DELETE", "issues/3")
    assert (await skills.verb("skill", name="silt", fetch=True))["status"] == "retired"

    wrong = SkillHome(home, **{**forge.settings, "SKILLS_REMOTE_TOKEN": "not-the-token"})
    await wrong.review_queue.sync()
    assert "check SKILLS_REMOTE_TOKEN" in wrong.told()[-1]
    tokens = (gitea.token, "", "not-the-token")
    bots = (SkillHome(home, **{**forge.settings, "SKILLS_REMOTE_TOKEN": token}).bot for token in tokens)
    findings = [await check_forge(bot.home, bot.gate.services.settings) for bot in bots]
    assert [finding.status for finding in findings] == ["ok", "warning", "failed"]
    kept = b"".join(path.read_bytes() for path in home.root.rglob("*") if path.is_file())
    assert gitea.token.encode() not in kept


async def test_a_repair_shows_the_failure_and_each_run_and_is_merged_without_its_pictures(home, gitea):
    forge = gitea.repository("private", private=True)
    skills, broken, repair = SkillHome(home, **forge.settings), sand(), sand(radius=8)

    async def ran(skill, label, status, audience=EVERYONE, **facts):
        pictures = [f"{label}-before.png", f"{label}-after.png"]
        for picture in pictures:
            home.write(f"state/_skills/pictures/{picture}", picture)
        run = ("2027-01-01T10:00:00", "sand", skill.digest, "play.example.org", "job", {"count": label}, status, "why")
        await skills.library.record(skill, Run(*run, audience=audience, pictures=pictures, **{"detail": "", **facts}))

    await skills.library.propose(broken, "Draft")
    await skills.verb("approve_skill", name="sand")
    await ran(broken, "fault", "failed", detail="it dug gravel", own_fault=True, steps=["dig x=1: failed"])
    await skills.library.propose(repair, "Repair")
    await ran(repair, "secret", "verified", "player:Alex", changed="broke the vault")
    for label in range(6):
        await ran(repair, f"good{label}", "verified", seconds=12, changed="broke 3 sand", materials="gained 3 sand")
    await skills.review_queue.poll()
    await ran(repair, "late", "failed", detail=f"it fell | {HOSTILE}", steps=[HOSTILE])
    await skills.review_queue.poll()

    page = gitea.call("POST", "markup", {"Mode": "comment", "Text": forge.pull(2)["body"]}, raw=True)
    fixes, runs = page.partition("The failure that it fixes")[2].split("Runs of this version")
    assert [text for text in ("it dug gravel", "dig x=1: failed", "fault-after.png") if text not in fixes] == []
    assert [text for text in ("it fell", "in 12 s", "good5", "broke 3 sand", "gained 3 sand") if text not in runs] == []
    assert not any(text in page for text in ("secret", "vault", "example.org", "<script", "mention", "ref-issue"))
    pictures = re.findall(r'<img src="([^"]+)"', page)
    assert len(pictures) == 2 * 8
    assert [gitea.download(url) for url in pictures[2:4]] == [b"late-before.png", b"late-after.png"]
    with pytest.raises(urllib.error.HTTPError, match="404"):
        gitea.download(pictures[0], who=None)

    styles = dict.fromkeys(("allow_merge_commits", "allow_rebase", "allow_rebase_explicit"), False)
    forge.call("PATCH", "", {"has_pull_requests": True, "allow_squash_merge": True, **styles})
    assert (await skills.verb("approve_skill", name="sand"))["digest"] == repair.digest
    assert len(forge.call("GET", "git/commits/main")["parents"]) == 1
    assert forge.read("skills/sand/skill.py", "main") == repair.files["skill.py"]
    assert ".png" not in home.git("ls-tree", "-r", "refs/crofter/reviewed")
    assert {branch["name"] for branch in forge.call("GET", "branches")} == {"main", "skill/sand"}
    assert gitea.download(pictures[0]) == b"fault-before.png"


async def test_a_comment_that_the_last_release_had_not_answered_still_waits(home, gitea):
    forge = gitea.repository("upgraded")
    skills = SkillHome(home, **forge.settings)
    await skills.library.propose(sand(), "Draft")
    await skills.review_queue.poll()
    ids = [f"comment-{forge.comment(1, text)}" for text in ("Answered", "Not answered")]
    kept = {"remote": forge.settings["SKILLS_REMOTE"], "skill": "sand", "number": 1, "revision": sand().revision}
    home.write("state/_skills/pulls.jsonl", json.dumps({**kept, "heard": ids, "asked": ["Not answered"]}) + "\n")
    skills = SkillHome(home, **forge.settings)
    await skills.review_queue.poll()
    assert ([key.partition("@")[0] for key in skills.review_queue.pulls.tracking["sand"].asked], forge.pull(2)) == (
        ids[1:],
        None,
    )
