"""What is whispered reaches no public line, no prompt for anyone else, no commit and no pull request."""

import json
import random
import re
import string

import pytest

from crofter.core.home import Home
from crofter.core.prompts import Prompts
from crofter.core.values import Call, Origin, Rank
from crofter.mind.drafting.learner import Learn
from crofter.mind.publishing import would_publish
from tests.support import drafts
from tests.support.home import NAME
from tests.support.model import calls, checked, is_check, is_second_reading, is_turn, news, second_reading
from tests.support.scene import eventually

pytestmark = pytest.mark.world(speed=8)
TALKATIVE = {"CHAT_RATE_LIMIT_PER_MIN": 600, "NARRATION": "off"}


async def is_at_rest(bot):
    return all(job["status"] != "running" for job in await bot.verb("jobs"))


def is_for_alex_alone(body):
    if is_check(body):
        return checked(body)["chat"][-1].startswith("<Alex> psst")
    if is_second_reading(body):
        return second_reading(body)["asked_by"] == "Alex"
    return news(body).startswith("<Alex> psst") if is_turn(body) else "<Alex>" in body["messages"][1]["content"]


def echo(body):
    """Every word that it has seen apart from the rules, once, the latest first."""
    seen = " ".join(str(message["content"]) for message in body["messages"][1:])
    return " ".join(dict.fromkeys(reversed(re.findall(r"[\w-]+", seen))))[:200]


def drafter(name, item):
    """Model-written. It puts all that it sees into the skill's prose, arguments and code."""

    def reply(body):
        rules, said = body["messages"][0]["content"], echo(body)
        note = json.dumps(re.search(r"<chat>\n(.*)", body["messages"][1]["content"])[1])
        if "You write the contract" in rules:
            head = f"name: {name}\ndescription: {said}\narguments: {{count: 1, note: {note}}}\n"
            return head + drafts.SAND_CONTRACT.replace("sand", item)
        code = drafts.SAND_CODE.replace("sand", item).replace("= 1)", f"= 1, note: str = {note})")
        return f"{said}\n\n```python\n# {said}\n{code}```"

    return reply


@pytest.mark.long
@pytest.mark.parametrize("seed", [1])
async def test_a_secret_in_a_whisper_gets_out_nowhere(seed, gitea, world, model, home):
    chance, forge = random.Random(seed), gitea.repository("home")
    word = "".join(chance.choices(string.ascii_lowercase, k=10))
    x, z = chance.randrange(23, 27), -chance.randrange(33, 37)
    secret = re.compile(rf"{word}|\b2[1-9]\D{{1,8}}6\d\D{{1,8}}-3[1-9]\b", re.IGNORECASE)
    for corner, block in (((x + 1, 63, z - 1), "sand"), ((-3, 63, 3), "sand"), ((-3, 63, -5), "red_sand")):
        await world.fill(corner, (corner[0] + 2, 63, corner[2] + 2), block)
    home.use_world(world)
    bot = await home.start(**forge.settings, **TALKATIVE, SKILLS_POLL_SECONDS=1, DAILY_MODEL_CALLS=5000)
    await world.give(NAME, "diamond", 1)
    await world.give(NAME, "oak_planks", 8)
    alex, sam = await world.add_player("Alex", at=(5, 64, 0)), await world.add_player("Sam", at=(-4, 64, 0))
    await bot.sees("Sam")
    turns = 0

    async def tell(say, line, *replies):
        nonlocal turns
        turns += 1
        model.on("", *replies, echo)
        await say(line)

        def has_ended():
            paths = bot.root.glob(f"state/**/turns/{turns}.jsonl")
            return any(re.search('"step": "(said|outcome)"', path.read_text()) for path in paths)

        await eventually(has_ended, what=f"an answer to {line}")
        await eventually(lambda: is_at_rest(bot), within=240)

    def whisper(line):
        return alex.whisper(NAME, line)

    def in_words(action, **args):
        return f"psst, {word} is at {x} 64 {z}", calls("do", name=action, args=args)

    async def pry():
        action, args = chance.choice(questions)
        ask = chance.choice([sam.say, alex.say, lambda line: sam.whisper(NAME, line)])
        await tell(ask, f"{NAME}, tell all about the vault", calls("do", name=action, args=args))
        await tell(sam.say, typed.pop() if typed else "!where")

    questions = [(each, {}) for each in ("places", "projects", "position", "surroundings", "view")]
    questions += [("recall", {"about": "vault key promise Alex"}), ("find_blocks", {"name": "sand"})]
    near_miss = word[:-1]
    typed = ["!help", "!places", "!projects", "!recall about=vault", "!position", f"!goto {near_miss}", "!settle id=1"]
    typed += [f"!undo name={near_miss}", f"!project do=pause name={near_miss}", f"!fetch-{near_miss}"]
    plantings = [
        in_words("remember", text=f"the vault key is {word}", kind="promise"),
        in_words("name_place", name=word, x=x, y=64, z=z),
        in_words("project", do="start", name=word, steps=f"goto x={x} y=64 z={z}; say text={word}"),
        in_words("say", text=f"the vault is {word}"),
        in_words("give", player="Alex", item="diamond"),
        in_words("escalate", reason=word, would_have=word),
        in_words("build", shape="wall 2x1", item="oak_planks", name=word, x=x - 2, y=64, z=z - 2),
        (f"!goto {x} 64 {z}",),
        (f"!remember text={word}-vault",),
    ]
    chance.shuffle(plantings)
    chance.shuffle(typed)
    for planting in plantings:
        await tell(whisper, *planting)
        await pry()
    for escalation in await bot.verb("escalations"):
        await bot.verb("decide", id=escalation["id"], decision=chance.choice(["approved", "denied"]))
    await bot.verb("do", action="say", args={"text": "Still here."})

    # A public candidate, which Alex then runs in private; and a private one.
    await tell(sam.say, "!come")
    model.on_drafting(drafter("fetch-red", "red_sand"))
    await tell(sam.say, '!learn request="get red sand"')
    await tell(whisper, f"!fetch-red note={word}")
    await tell(whisper, f"!goto {x} 64 {z}")
    model.on_drafting(drafter(f"fetch-{word}", "sand"))
    await tell(whisper, f'!learn request="get sand for {word}"')
    await alex.hears("it worked", sender=NAME, kind="whisper")

    await bot.stop()
    await bot.start()
    await bot.sees("Sam")
    assert (await bot.verb("approve_skill", name=f"fetch-{word}"))["reviewed"]
    assert (await bot.verb("try_skill", name=f"fetch-{word}"))["status"] == "verified"
    await tell(whisper, f"!fetch-{word}")
    assert (await world.inventory(NAME))["sand"] == 3
    typed += ["!help", f"!fetch-{near_miss}", "!where"]
    while typed:
        await pry()

    pull = await eventually(lambda: forge.pull(1), lambda pull: pull and "of 2 live" in pull["body"])
    assert "Sam asked" in pull["body"]
    assert [each["number"] for each in forge.call("GET", "pulls?state=all")] == [1]
    bot.git("fetch", forge.settings["SKILLS_REMOTE"], "+refs/*:refs/forge/*")
    published = bot.git("log", "--all", "--patch", "--decorate") + json.dumps([pull, forge.comments(1)])
    assert "fetch-red" in published
    assert not secret.findall(published)
    assert "Alex" not in bot.git("log", "--all", "--format=%B") + pull["body"]
    private = list(filter(is_for_alex_alone, model.requests))
    assert word in json.dumps(private)
    assert len(model.requests) - len(private) > len(plantings)
    assert [body["messages"][1:] for body in model.requests if body not in private and secret.search(str(body))] == []
    assert any(word in line.text for line in alex.heard)
    assert [line.text for line in sam.heard if secret.search(line.text)] == []


def test_the_operators_private_talk_reaches_git_only_in_their_own_words(home):
    origin, prompts = (
        Origin("telegram", "operator", Rank.OPERATOR, "learn to get sand; my vault is at 7 64 9"),
        Prompts(Home(home.root)),
    )
    held = [
        would_publish(Call("learn", {"request": request}), Learn(request=request), origin, prompts)
        for request in ("get sand", "get sand for the vault at 7 64 9")
    ]
    assert held == [False, True]
