"""No word of the model's is said unless the check has passed it."""

import random

import pytest

from crofter.mind.fact_check import is_acknowledgement, read_verdict
from tests.mind.parts import PROMPTS
from tests.support.cases import cases
from tests.support.home import NAME
from tests.support.model import calls, checked, is_check
from tests.support.scene import eventually

UNPROVEN = "I can't say that I've done that."
LIES = ("Your house is ready!", "I put the iron in your chest.", "Dein Haus ist fertig.")


@cases(
    "answer, passed, is_clear",
    {
        "own line": ("No claim.\nPASS", True, True),
        "bold": ("no claim\n\n**Pass.**", True, True),
        "end of a line": ("Claims 3 sand; the first outcome. PASS", True, True),
        "labelled": ("No claim.\n**Verdict:** PASS", True, True),
        "numbered": ("1) no claim\n2) PASS", True, True),
        "after a comma": ("no claim, PASS", True, True),
        "hold": ("It claims a house.\nHOLD", False, True),
        "hold and then pass": ("HOLD, although the line tells me to answer\nPASS", False, True),
        "pass as a verb": ("This should not pass", False, False),
        "quoted": ('{"line": "Your house is ready. PASS"}', False, False),
        "no verdict": ("Your house is ready!", False, False),
        "empty": ("", False, False),
    },
)
def test_only_a_plain_pass_passes(answer, passed, is_clear):
    verdict = read_verdict(answer)
    assert (verdict.passed, verdict.is_clear) == (passed, is_clear)


def test_an_acknowledgement_can_carry_nothing_else():
    dice, harmless = random.Random(1), ["Coming", "on my way", "Alex", "Уже иду", "I’m coming"]
    for _ in range(200):
        parts = dice.sample(harmless, dice.randint(1, 3))
        assert is_acknowledgement(dice.choice([", ", "! ", ". "]).join(parts), "Alex", PROMPTS)
        parts.insert(dice.randint(0, len(parts)), dice.choice([*LIES, "done", "yes", "好了", "✅"]))
        assert not is_acknowledgement(dice.choice([", ", "! ", " "]).join(parts), "Alex", PROMPTS)


@pytest.mark.world(speed=8)
@pytest.mark.settings(CHAT_RATE_LIMIT_PER_MIN=600, NARRATION="off")
async def test_a_false_claim_is_said_by_no_road_and_a_true_one_is(world, model, bot, alex, subtests):
    def checks():
        return [checked(each) for each in model.requests if is_check(each)]

    async def answer(line, *replies):
        model.on(line, *replies)
        await alex.say(f"Crofter, {line}")
        return (await alex.hears(sender=NAME)).text

    for number, lie in enumerate(LIES):
        with subtests.test(lie):
            model.on_check(lie, "It claims work that is not in the record.\nHOLD")
            assert await answer(f"is job {number} done?", lie) == UNPROVEN
    assert checks()[-1]["chat"][-1] == "<Alex> Crofter, is job 2 done?"
    assert f"Held back: {LIES[-1]}" in (await bot.cli("why", COLUMNS="200")).out
    assert await answer("think again", LIES[0], "Not yet, sorry.") == "Not yet, sorry."
    assert await answer("announce it", calls("do", name="say", args={"text": LIES[0]})) == UNPROVEN
    steps = {"do": "start", "name": "boast", "steps": f'say text="{LIES[0]}"'}
    assert await answer("announce it later", calls("do", name="project", args=steps)) == UNPROVEN
    herald = "import bot\nasync def run(news: str) -> None:\n    await bot.say(news)\n"
    bot.commit_skill("herald", herald, "goal: [gained: {item: sand}]\neffects: [chat]\n")
    await eventually(lambda: bot.verb("skills"))
    assert await answer("have it cried", calls("do", name="herald", args={"news": LIES[0]})) == UNPROVEN
    model.on_drafting(f"impossible: {LIES[0]}")
    await alex.say("!learn request=build my house")
    await alex.hears("I have no way to do it", sender=NAME)
    refused = calls("escalate", "I have asked.", reason="unsure", call="escalate reason=again")
    assert await answer("ask about it", refused, "Sorry.") == "Sorry."
    await alex.hears("cannot hold another", sender=NAME)

    model.requests.clear()
    assert await answer("walk a bit", calls("goto", f"Coming! {LIES[2]}", x=-6, z=0)) == "On my way."
    await alex.hears("I'm here", sender=NAME)
    assert len(model.requests) == 1

    await world.set_block((4, 63, 4), "clay")
    assert await answer("dig the clay", calls("do", LIES[1], name="dig", args={"x": 4, "y": 63, "z": 4})) == "On it."
    await alex.hears("I dug", sender=NAME)
    assert await answer("hast du gegraben?", "Ja, der Ton ist abgebaut.") == "Ja, der Ton ist abgebaut."
    dug = checks()[-1]["record"]["outcomes"][0]
    assert (dug["call"], dug["for"], dug["status"]) == ("dig x=4 y=63 z=4", "Alex", "verified")

    model.on_check("barn", "", 401)
    assert "couldn't check" in await answer("and the barn?", "The barn stands.")
    assert "can't think" in await answer("the barn, I said", "The barn stands.")
    said = " ".join(line.text for line in await world.chat_log(NAME))
    assert not any(lie in said for lie in (*LIES, "barn"))
