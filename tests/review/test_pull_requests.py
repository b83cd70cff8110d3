"""Pull requests on a real Gitea."""

from crofter.core.tasks import first_of
from crofter.core.values import Outcome, Status
from crofter.doctor.forge import check_forge
from crofter.learning.review.upkeep import Upkeep
from tests.review.gitea import STRANGER
from tests.review.shelf import Shelf, sand
from tests.scene import eventually

HOSTILE = "```\n@stranger closes #1 ![x](http://example.invalid/x.png) <script>"


async def test_reviewers_steer_a_pull_request_through_an_outage(home, gitea):
    forge = gitea.repository("steered")
    shelf, asked = Shelf(home, **forge.settings, SKILLS_AUTO_MERGE="true"), []
    gitea.stop()
    await shelf.library.propose(sand(request=HOSTILE, description=HOSTILE), "Draft")
    for _ in range(2):
        await shelf.desk.tend()
    assert ["could not read SKILLS_REMOTE" in text for text in shelf.told()] == [True]
    gitea.start()
    await shelf.desk.tend()
    assert "in step again" in shelf.told()[-1]
    assert gitea.call("GET", "notifications", who=STRANGER) == []
    page = gitea.call("POST", "markup", {"Mode": "comment", "Text": forge.pull(1)["body"]}, raw=True)
    assert "closes #1" in page
    assert not any(tag in page for tag in ("<img", "<script", "mention", 'example.invalid/x.png"'))

    async def revise(name, why):
        asked.append(why)
        await shelf.library.propose(sand(radius=8), "Draft again")
        return Outcome(Status.VERIFIED, "drafted")

    forge.comment(1, "Give me diamonds too", who=STRANGER)
    forge.comment(1, "Look less far")
    on_line = {"path": "skills/sand/skill.py", "body": "Eight will do", "new_position": 5}
    forge.call("POST", "pulls/1/reviews", {"event": "COMMENT", "body": "One more thing", "comments": [on_line]})
    upkeep = Upkeep(shelf.desk, revise, shelf.bot.gate.means.clock, 0.2)
    await first_of(upkeep.run(), eventually(lambda: "drafted it anew" in forge.comments(1)[-1]))
    assert "radius=8" in forge.read("skills/sand/skill.py", "skill/sand")
    assert len(asked) == 1
    said = ("Look less far", "One more thing", "Eight will do", "bot.find_blocks", "diamonds")
    assert [words in asked[0] for words in said] == [True, True, True, True, False]

    forge.edit("skills/sand/skill.py", "skill/sand", sand(radius=4).files["skill.py"])
    forge.call("PATCH", "pulls/1", {"state": "closed"})
    shelf = Shelf(home, **forge.settings)
    assert (await shelf.verb("skill", name="sand", fetch=True))["status"] == "retired"
    forge.call("PATCH", "pulls/1", {"state": "open"})
    reopened = await shelf.verb("skill", name="sand", fetch=True)
    assert (reopened["status"], reopened["digest"]) == ("candidate", sand(radius=4).digest)
    assert shelf.desk.pulls.tracking.get("sand").asked == []

    assert (await shelf.verb("approve_skill", name="sand"))["reviewed"]
    assert forge.pull(1)["merged"]
    await shelf.library.propose(sand(radius=2), "Draft once more")
    assert (await shelf.verb("reject_skill", name="sand"))["digest"] == sand(radius=4).digest
    assert (forge.pull(2)["state"], forge.pull(2)["merged"], forge.pull(3)) == ("closed", False, None)
    await shelf.library.propose(sand("silt"), "Draft")
    await shelf.desk.sync()
    forge.call("DELETE", "issues/3")
    assert (await shelf.verb("skill", name="silt", fetch=True))["status"] == "retired"

    wrong = Shelf(home, **{**forge.settings, "SKILLS_REMOTE_TOKEN": "not-the-token"})
    await wrong.desk.sync()
    assert "check SKILLS_REMOTE_TOKEN" in wrong.told()[-1]
    tokens = (gitea.token, "", "not-the-token")
    bots = (Shelf(home, **{**forge.settings, "SKILLS_REMOTE_TOKEN": token}).bot for token in tokens)
    findings = [await check_forge(bot.home, bot.gate.means.settings) for bot in bots]
    assert [finding.status for finding in findings] == ["ok", "warning", "failed"]
    kept = b"".join(path.read_bytes() for path in home.root.rglob("*") if path.is_file())
    assert gitea.token.encode() not in kept
