"""Each limit of docs/limits.md: what is within it passes, and what is beyond it is refused by name."""

import asyncio
import base64
import json
import random

import aiohttp
import pytest

from crofter.assembly import assemble
from crofter.blueprints.formats import Schematic, write_sponge
from crofter.blueprints.schematics import Schematics
from crofter.blueprints.states import State
from crofter.body.outbox import LONGEST_LINE
from crofter.core.clock import RateLimit
from crofter.core.documents import LARGEST_DOCUMENT
from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.plain_yaml import DEEPEST_NESTING, load_yaml
from crofter.core.rules import load_rules
from crofter.core.settings import Settings
from crofter.core.shipped import shipped
from crofter.core.values import Origin, Rank
from crofter.learning.files.skill import Skill, guide_text
from crofter.mind.conversations import FULL_HELP_SECONDS, LONGEST_HEARD, MOST_LINES_A_MINUTE
from crofter.operator.http import api, limits
from crofter.operator.service import Operator
from tests.mind.parts import SteppedClock
from tests.support.cases import cases


@pytest.fixture
def operator(home):
    """A bot that has not joined."""
    return Operator(assemble(Home(home.root), Settings()), running=True)


def nested(depth):
    return "[" * depth + "]" * depth


def test_a_file_has_a_largest_size(tmp_path):
    (path := tmp_path / "rules.yaml").write_text("build_margin: 6\n".ljust(LARGEST_DOCUMENT, "#"))
    assert load_rules(path).build_margin == 6
    with path.open("a") as file:
        file.truncate(2**32)
    with pytest.raises(UsageError, match=r"rules\.yaml is larger than 256 KB"):
        load_rules(path)


@pytest.mark.parametrize("text", [nested(DEEPEST_NESTING + 1), "[" * 200_000, "- " * 100_000], ids=len)
def test_yaml_has_a_deepest_nesting(text):
    assert load_yaml(nested(DEEPEST_NESTING), "rules.yaml") == json.loads(nested(DEEPEST_NESTING))
    with pytest.raises(UsageError, match="line 1: this is nested more than 32 deep"):
        load_yaml(text, "rules.yaml")


def test_the_code_of_a_skill_has_a_deepest_nesting():
    files = {"SKILL.md": guide_text("deep", "Deep.", ""), "contract.yaml": "goal: [gained: {item: sand}]"}
    problems = [
        Skill.read("deep", {**files, "skill.py": f"async def run(): ...\nX = {nested(depth)}"}).problem
        for depth in (50, 201)
    ]
    assert problems == [None, "skill.py, line 2: too many nested parentheses."]


def test_a_rate_frees_up_however_much_was_refused():
    rate = RateLimit(2, 10)
    assert [now for now in range(25) if rate.allows(now)] == [0, 1, 10, 11, 20, 21]


async def test_a_line_that_is_too_long_or_one_of_a_flood_is_refused_once_and_costs_no_one_else(operator):
    mind, said = operator.bot.mind, []
    mind.conversations.clock = clock = SteppedClock()

    async def answers(who, words, surface="chat"):
        said.clear()
        await mind.hear(Origin(surface, who, Rank.SUMMONS, words), said.append)[1].wait()
        return " ".join(said)

    assert "Try !come" in await answers("Sam", "!help ".ljust(LONGEST_HEARD, "x"))
    assert await answers("Sam", "x" * (LONGEST_HEARD + 1)) == ""
    assert "only 4096 characters" in await answers("Sam", "!help ".ljust(LONGEST_HEARD + 1, "x"))
    for _ in range(2):
        assert "only 4096 characters" in await answers("operator", "x" * (LONGEST_HEARD + 1), "cli")

    flood = [await answers("Alex", "!goto x=1 x=2") for _ in range(MOST_LINES_A_MINUTE + 3)]
    assert "given twice" in flood[-4] and "only 120 lines a minute" in flood[-3] and flood[-2:] == ["", ""]
    assert "Try !come" in await answers("Sam", "!help")
    clock.seconds += 60
    assert "Try !come" in await answers("Alex", "!help")


async def test_help_is_one_line_when_asked_again_and_commands_keep_to_the_chat_language(operator):
    mind, said = operator.bot.mind, []
    mind.conversations.clock = clock = SteppedClock()

    async def answer(who, words, surface="chat"):
        await mind.hear(Origin(surface, who, Rank.SUMMONS, words), said.append)[1].wait()
        return said.pop()

    assert "find_blocks" in await answer("Alex", "!help")
    again = await answer("Alex", "!help")
    assert "!come" in again and len(again) < LONGEST_LINE
    assert "find_blocks" in await answer("Sam", "!help")
    for _ in range(2):
        assert "find_blocks" in await answer("operator", "!help", "cli")
    clock.seconds += FULL_HELP_SECONDS
    assert "find_blocks" in await answer("Alex", "!help")

    mind.conversations.phrases_for("Alex", "привет")
    for command in ("!goto x=1 x=2", "!dgi"):
        assert (await answer("Alex", command)).isascii()
    assert "Попробуй" in await answer("Alex", "!help")


async def test_requests_have_a_size_a_depth_and_a_rate(home, operator, monkeypatch, subtests):
    monkeypatch.setattr(limits, "MOST_REQUESTS", 20)
    monkeypatch.setattr(api, "Clock", lambda: clock)
    clock = SteppedClock()
    async with api.serve_api(operator), aiohttp.ClientSession() as http:
        control = json.loads(Home(home.root).control_file.read_text())

        async def post(verb, body="", token=control["token"]):
            url, headers = f"http://127.0.0.1:{control['port']}/v1/{verb}", {"Authorization": f"Bearer {token}"}
            async with http.post(url, data=body, headers=headers) as response:
                return response.status, await response.text()

        assert (await post("budget", "{}".ljust(limits.LARGEST_REQUEST)))[0] == 200
        status, text = await post("budget", "{}".ljust(limits.LARGEST_REQUEST + 1))
        assert status == 413 and "64 KB" in text
        for depth in (limits.DEEPEST_REQUEST - 1, limits.DEEPEST_REQUEST, 900, 30_000):
            with subtests.test(f"{depth} deep"):
                status, text = await post("budget", f'{{"x": {nested(depth)}}}')
                assert (status, "nested more than 32 deep" in text) == (400, depth >= limits.DEEPEST_REQUEST)

        clock.seconds += limits.REQUEST_SECONDS
        assert {(await post("budget", token="guess"))[0] for _ in range(25)} == {401}
        answers = await asyncio.gather(*(post("budget") for _ in range(25)))
        assert sorted(status for status, _ in answers) == [200] * 20 + [429] * 5
        assert "requests in 10 seconds" in max(answers)[1]
        clock.seconds += limits.REQUEST_SECONDS
        assert (await post("budget"))[0] == 200


async def test_a_schematic_may_be_larger_than_other_requests(home, operator):
    dice, kinds = random.Random(1), [State(f"block_{number}") for number in range(120)]
    blocks = {(x, y, z): dice.choice(kinds) for x in range(40) for y in range(40) for z in range(40)}
    content = base64.b64encode(write_sponge(Schematic((40, 40, 40), blocks))).decode()
    assert len(content) > limits.LARGEST_REQUEST
    async with api.serve_api(operator):
        await home.verb("import_schematic", name="castle", content=content)
    assert operator.bot.gate.services.get(Schematics).load("castle").blocks == blocks
    assert content[:100] not in str(home.journal("operator"))
    with pytest.raises(UsageError, match="8,192 KB"):
        await home.verb("import_schematic", name="city", content="A" * limits.LARGEST_UPLOAD)


@cases("args, words", {"size": ("x" * limits.LARGEST_REQUEST, "64 KB"), "depth": (json.loads(nested(40)), "32 deep")})
async def test_an_agent_meets_the_same_limits_when_no_bot_runs(home, args, words):
    refused = await home.cli("call", "use_tool", json.dumps({"name": "mc_diary", "args": {"date": args}}))
    assert refused.status == 2 and words in refused.err


def test_the_manual_gives_the_limits_as_they_are():
    page = shipped("docs/limits.md").read_text()
    sizes = (LARGEST_DOCUMENT, limits.LARGEST_REQUEST, limits.LARGEST_UPLOAD)
    stated = (
        *(f"{size // 1024:,} KB" for size in sizes),
        *(f"{depth} deep" for depth in (DEEPEST_NESTING, limits.DEEPEST_REQUEST)),
        f"{LONGEST_HEARD:,} characters",
        f"{MOST_LINES_A_MINUTE} a minute",
        f"{limits.MOST_REQUESTS:,} in {limits.REQUEST_SECONDS} s",
    )
    assert [each for each in stated if f"| {each}" not in page] == []
