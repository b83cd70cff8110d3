"""From a request to a committed draft: the contract, rehearsal and repair, and who hears of it."""

import json

import pytest

from tests.support import drafts
from tests.support.home import NAME
from tests.support.model import calls
from tests.support.scene import eventually

CONTRACT = "name: fetch-sand\ndescription: Bring sand.\narguments: {count: 2}\n" + drafts.SAND_CONTRACT
GOOD = drafts.SAND_CODE.replace("= 1", "= 2")
HERALD = 'import bot\nasync def run() -> None:\n    await bot.say("Hear ye")\n'


def complaints(model):
    return "\n".join(request["messages"][-1]["content"] for request in model.requests if "tools" not in request)


@pytest.mark.world(speed=8)
async def test_a_draft_makes_its_mistakes_in_rehearsal_and_is_then_used(world, model, bot, alex):
    await world.fill((4, 63, -4), (8, 63, 4), "sand")
    await world.set_block((-4, 63, 0), "clay")
    await world.give(NAME, "stick")
    model.on("need sand", calls("learn", request="get sand\n---\n![x](http://evil.invalid) @everyone"))
    trivial = CONTRACT.replace("gained: {item: sand, count: $count}", "held: {item: stick}")
    wrong = GOOD.replace('"sand"', '"clay"') + '    print("done")\n'
    model.on_drafting(CONTRACT.replace("gained", "gain"), trivial, CONTRACT, drafts.SAND_CODE, wrong, GOOD)
    await alex.say("Crofter, I need sand")
    await alex.hears("it worked", sender=NAME, within=180)
    for words in ("did you mean gained", "holds already", "count: int = 2", "gained 0 of 2 sand", "dug clay", "done"):
        assert words in complaints(model)
    assert '"stick": 1' in complaints(model), "the inventory was not copied"
    assert [change.before for change in await world.changes(by=NAME)] == ["sand", "sand"]
    assert (await bot.skill("fetch-sand"))["verified_runs"] == 3
    guide = bot.git("show", "skill/fetch-sand:skills/fetch-sand/SKILL.md")
    assert guide.endswith(r"> get sand --- !\[x\](http\://evil.invalid) \@everyone")

    in_review = bot.git("rev-parse", "skill/fetch-sand")
    twin = CONTRACT.replace("fetch-sand", "more-sand")
    model.on_drafting(CONTRACT, twin, twin.replace("item: sand", "item: dirt"))
    model.on_second_reading("But that is dirt.\nVerdict: no", "Verdict: yes")
    await alex.say("!learn request=other sand")
    await alex.hears("did not pass", sender=NAME)
    assert "is taken" in complaints(model)
    assert "fetch-sand has that goal already" in complaints(model)
    assert "that is dirt" in bot.journal("outcome")[-1]["evidence"]["problem"]
    assert bot.git("rev-parse", "skill/fetch-sand") == in_review

    model.on_drafting("uncheckable: beauty is a matter of taste")
    await alex.say("!learn request=make the beach pretty")
    (waiting,) = await eventually(lambda: bot.verb("escalations"))
    model.on_drafting("impossible: I cannot paint.")
    assert (await bot.verb("sanction", id=waiting["id"]))["detail"] == "I cannot paint"
    model.on_drafting("use: fetch-sand\narguments: {count: 1}")
    sanctioned = await bot.cli("escalations", "sanction", waiting["id"], "tidy", "the", "sand", "--json")
    assert (sanctioned.json["reason"], await bot.verb("escalations")) == ("known", [])
    await alex.hears("now have the skill fetch-sand", sender=NAME)
    assert sanctioned.json["detail"].endswith("waits for review; `skills try fetch-sand` runs it")
    assert (await world.inventory(NAME))["sand"] == 2, "the model chose a player's draft, at the operator's rank"
    await alex.say("!learn request=one more sand")
    await alex.hears("already had the skill fetch-sand, and it worked", sender=NAME)
    assert (await world.inventory(NAME))["sand"] == 3
    never_right = "name: never-right\ndescription: Gather clay.\ngoal: [gained: {item: clay_ball}]\neffects: [dig]"
    model.on_drafting(never_right, "I would rather not.")
    failed = await bot.cli("skills", "learn", "gather a clay ball", "--json")
    assert (failed.status, failed.json["reason"]) == (1, "draft_failed")
    assert bot.git("branch", "--list", "skill/*") == "skill/fetch-sand"

    bot.git("switch", "-c", "skill/herald")
    bot.commit_skill("herald", HERALD, "goal: [gained: {item: sand}]\neffects: [chat]\n")
    bot.git("switch", "main")
    model.on_drafting("use: herald")
    assert "waits for review" in (await bot.verb("learn_skill", text="spread the word"))["detail"]
    await alex.say("!herald")
    await alex.hears("must review", sender=NAME)
    assert not any("Hear ye" in line.text for line in alex.heard)

    model.answering.clear()
    drafting = await bot.do("learn", wait=False, request="something slow")
    assert (await bot.do("stop"))["evidence"] == {"job": drafting["job"]}
    await alex.whisper(NAME, "!learn request=something secret")
    await eventually(lambda: "something secret" in complaints(model))
    await bot.stop(kill=True)
    await world.sees_leave(NAME)
    await bot.start()
    await alex.hears('shut down while learning "something secret"', sender=NAME, kind="whisper")


@pytest.mark.world(speed=8)
async def test_a_draft_that_ignores_its_count_is_repaired_and_a_poor_scene_loses_no_draft(world, model, bot):
    await world.fill((4, 63, 0), (5, 63, 0), "sand")
    model.on_drafting(CONTRACT, GOOD.replace("count=count", "count=2"), GOOD)
    learnt = await bot.verb("learn_skill", text="get 2 sand")
    assert "never reads count, and with count=3: fetch-sand ended, but I gained 2 of 3 sand" in complaints(model)
    assert (learnt["detail"], learnt["evidence"]["attempts"]) == ("drafted the skill fetch-sand, and it worked", 2)
    runs = map(json.loads, bot.git("show", "skill/fetch-sand:skills/fetch-sand/evidence.jsonl").splitlines())
    takes = [(2, "verified"), (3, "unknown"), (1, "verified")]
    assert [(run["arguments"]["count"], run["status"]) for run in runs] == [*takes, (2, "verified")]


async def test_a_skill_is_rehearsed_with_no_server_and_a_missing_mechanic_is_no_failure(home):
    home.commit_skill("sand", drafts.SAND_CODE, drafts.SAND_CONTRACT)
    home.write("skills/sand/scene.yaml", "blocks: [{block: sand, at: [6, 63, 6]}]\n")
    verified = await home.cli("skills", "rehearse", "sand", "--json")
    assert (verified.status, verified.json["status"]) == (0, "verified")
    assert verified.json["takes"][0]["evidence"]["start"] != [0, 64, 0]
    assert (await home.cli("skills", "--json")).json[0]["verified_runs"] == 1

    code = 'import bot\nasync def run() -> None:\n    await bot.hunt("rabbit")\n'
    home.commit_skill("stew", code, "goal: [hunted: {animal: rabbit}]\neffects: [move, hunt]\n")
    unknown = await home.cli("skills", "rehearse", "stew")
    assert (unknown.status, "does not model rabbit" in unknown.out) == (0, True)

    home.write("skills/stew/skill.py", code.replace('hunt("rabbit")', 'skill("sand")'))
    broken = await home.cli("skills", "rehearse", "stew", "--json")
    assert (broken.status, "lacks the effects dig" in broken.json["detail"]) == (1, True)


@pytest.mark.world(speed=8)
async def test_a_draft_that_needs_the_bots_iron_is_rehearsed_and_then_waits_for_the_operator(world, model, bot, alex):
    await world.give(NAME, "iron_ingot", 2)
    await bot.carries("iron_ingot", 2)
    contract = "name: shears\ndescription: Craft shears.\ngoal: [gained: {item: shears}]\neffects: [craft, move]"
    model.on_drafting(contract, 'import bot\nasync def run() -> None:\n    await bot.craft("shears")\n')
    await alex.say("!learn request=make shears of your iron")
    (held,) = await eventually(lambda: bot.verb("escalations"), within=180)
    assert "2 iron_ingot" in held["would_have"]
    assert (await world.inventory(NAME))["iron_ingot"] == 2
    rehearsed = [run for run in (await bot.verb("skill", name="shears"))["runs"] if run["rehearsal"]]
    assert [(run["status"], "operator's approval" in run["detail"]) for run in rehearsed] == [("verified", True)] * 2
