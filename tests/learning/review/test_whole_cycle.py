"""A skill's whole life, with the real bot, a practice world and a real Gitea. Only the model is scripted."""

import pytest

from tests.support import drafts
from tests.support.home import NAME
from tests.support.model import calls
from tests.support.scene import eventually

# Model-written.
CONTRACT = "name: fetch-sand\ndescription: Dig nearby sand.\narguments: {count: 1}\n" + drafts.SAND_CONTRACT
GOOD = drafts.SAND_CODE
ONLY_LOOKS = GOOD.replace('await bot.dig(found["x"], found["y"], found["z"])', "print(found)")
STOPS_AT_ONE = GOOD.replace("count=count", "count=1 // (2 - count)")
REPAIRED = GOOD.replace("radius=16", "radius=20")


@pytest.mark.world(speed=8)
@pytest.mark.long
async def test_from_a_request_to_a_rollback(gitea, world, model, home):
    forge = gitea.repository("home")
    await world.fill((2, 63, -3), (6, 63, 3), "sand")
    home.use_world(world)
    bot = await home.start(**forge.settings, SKILLS_POLL_SECONDS=1, CHAT_RATE_LIMIT_PER_MIN=60)
    alex = await world.add_player("Alex", at=(-6, 64, 0))
    await bot.sees("Alex")
    bot.write("rules.yaml", "# The owner is editing this.\n")
    checkout = (bot.git("rev-parse", "HEAD"), bot.git("status", "--porcelain"))

    async def tried(count):
        return (await bot.verb("try_skill", name="fetch-sand", args={"count": count}))["reason"]

    model.on("need sand", calls("learn", request="get some sand"))
    model.on_drafting(CONTRACT, ONLY_LOOKS, GOOD)
    await alex.say("Crofter, I need sand")
    await alex.hears("it worked", sender=NAME, within=180)
    assert any("gained 0 of 1 sand" in request["messages"][-1]["content"] for request in model.requests)
    assert (await world.inventory(NAME))["sand"] == 1

    pull = await eventually(lambda: forge.pull(1), lambda pull: pull and "1 of 1 live" in pull["body"])
    shown = (
        "Alex asked:\nget some sand",
        "gained: {item: sand",
        "`dig`, `move`",
        "Rehearsal, ",
        "broke 1 sand",
        "<img",
    )
    assert [text for text in shown if text not in pull["body"]] == []
    assert [note["url"] for note in await eventually(lambda: bot.journal("candidate"))] == [pull["html_url"]]
    assert forge.read("skills/fetch-sand/skill.py", "skill/fetch-sand").strip() == GOOD.strip()
    first = await bot.skill("fetch-sand")
    assert (first["status"], first["verified_runs"], first["needs"]) == ("candidate", 3, ["review"])

    model.on_drafting('{"answer": "Thanks!", "change": null, "runs": [{}]}')
    forge.comment(1, "Looks good now, thanks. Can you run it once?")
    [reply] = await eventually(lambda: forge.replies(1), within=180)
    assert [text for text in ("Thanks!", "**Verified**", "broke 1 sand") if text not in reply] == []
    assert (await world.inventory(NAME))["sand"] == 1
    await eventually(lambda: forge.merges(1, "squash"))
    await bot.prints("fetch-sand is now active")

    forge.edit("skills/fetch-sand/skill.py", "main", STOPS_AT_ONE)
    await eventually(lambda: bot.skill("fetch-sand"), lambda skill: skill["digest"] != first["digest"])
    for runs in range(3):
        edited = await bot.skill("fetch-sand")
        assert (edited["status"], edited["verified_runs"], edited["serving"]) == ("candidate", runs, first["digest"])
        assert await tried(1) == "goal_met"
    assert (await bot.skill("fetch-sand"))["status"] == "active"

    model.on_drafting(REPAIRED)
    assert [await tried(2) for _ in range(3)] == ["skill_error"] * 3
    assert (await bot.skill("fetch-sand"))["status"] == "demoted"
    repair = await eventually(lambda: forge.pull(2), within=180)
    assert "ZeroDivisionError" in repair["body"].partition("The failure that it fixes")[2]
    assert "ZeroDivisionError" in str(model.requests)
    assert "radius=20" in forge.read("skills/fetch-sand/skill.py", "skill/fetch-sand")

    forge.call("PATCH", "pulls/2", {"state": "closed"})
    back = (await bot.cli("skills", "rollback", "fetch-sand", "--json")).json
    assert (back["status"], back["digest"]) == ("active", first["digest"])
    await alex.say("!fetch-sand count=2")
    await alex.hears("finished fetch-sand", sender=NAME)
    assert (await world.inventory(NAME))["sand"] == 6
    assert (bot.git("rev-parse", "HEAD"), bot.git("status", "--porcelain")) == checkout
