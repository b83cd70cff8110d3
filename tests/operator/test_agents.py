"""The real Pi and a real MCP client, on one real bot each."""

import base64
import json
import re
from types import SimpleNamespace

from mcp import Client, StdioServerParameters, types

from crofter.core.home import Home
from tests.operator.pending import DIGGING, GAINS_DIRT, INJECTION, acts, ask_for_a_diamond
from tests.operator.pi import Pi, StreamingModel
from tests.support.actions import ended
from tests.support.home import CHECKOUT, BotHome
from tests.support.listener import listening
from tests.support.scene import eventually


def data_of(text):
    """What stands between the marks. A player's attempt to close them must not count."""
    (inside,) = re.findall(r"<untrusted-game-data>(.*?)</untrusted-game-data>", text, re.DOTALL)
    return json.loads(inside)


def outsider_to(bot, folder, *, is_copy=False):
    """Someone else's home, which knows the bot's port and not its token; or a copy of its own, which knows both."""
    (folder := folder / ("copy" if is_copy else "other")).mkdir()
    outsider = BotHome(folder).found()
    control = json.loads((bot.root / "state/control.json").read_text())
    guessed = {} if is_copy else {"token": "a-guess", "home": Home(outsider.root).identity}
    outsider.write("state/control.json", json.dumps(control | guessed))
    # With no program to fall back on, Pi's only way is the API.
    outsider.write("state/program.json", json.dumps({"command": [str(folder / "missing")]}))
    return outsider


async def test_pi_greets_acts_asks_and_writes_a_skill(world, bot, alex, tmp_path):
    bot.commit_skill("dig-one", DIGGING, GAINS_DIRT)
    held = await ask_for_a_diamond(world, bot, alex)
    await bot.do("escalate", reason=INJECTION)
    async with StreamingModel() as model:
        for is_copy in (False, True):
            async with Pi(outsider_to(bot, tmp_path, is_copy=is_copy), model, tmp_path / "pi") as pi:
                pi.send(type="prompt", message=f"/escalations approve {held}")
                refusal = await eventually(lambda: [each for each in pi.events if each.get("notifyType") == "error"])
                assert "is not running" in refusal[0]["message"]
                assert acts(bot, "decide") == []

        async with Pi(bot, model, tmp_path / "pi") as pi:
            await pi.shows("2 pending escalations since last session")
            await pi.shows("health 20 · standing by · 2 waiting")
            assert data_of(await pi.calls("mc_chat", text="Hello from Pi"))["status"] == "verified"
            await alex.hears("Hello from Pi")
            prompt_builder = json.dumps(model.requests[0]["messages"][0])
            assert "mc_submit_skill" in prompt_builder
            assert "skills/dig-one/SKILL.md" in prompt_builder
            offered = {tool["function"]["name"] for tool in model.requests[0]["tools"]}
            assert offered >= {"mc_position", "mc_disconnect", "mc_goto", "mc_dig", "mc_map"}
            assert INJECTION in data_of(await pi.calls("mc_escalations"))[1]["reason"]

            # The model alone can neither approve nor take the token.
            assert "did not confirm" in await pi.calls("mc_decide", id=held, decision="approved")
            assert "did not allow" in await pi.calls("bash", command=f"crofter escalations approve {held}")
            assert "did not allow" in await pi.calls("read", path="state/control.json")
            assert acts(bot, "decide") == []
            pi.says_yes = True
            assert data_of(await pi.calls("mc_decide", id=held, decision="approved"))["status"] == "verified"
            await pi.shows("Alex asked: “!give player=Alex item=diamond”")
            await world.sees_carry("Alex", "diamond")
            assert acts(bot, "decide") == ["operator (pi)"]

            # The example of AGENTS.md, by the steps that it teaches
            guide = (CHECKOUT / "AGENTS.md").read_text()
            assert set(re.findall(r"`(mc_\w+)`", guide)) <= offered
            for file, language in (("contract.yaml", "yaml"), ("skill.py", "python"), ("SKILL.md", "markdown")):
                text = re.search(rf"```{language}\n(.*?) *```", guide, re.DOTALL)[1]
                await pi.calls("write", path=f"skills/gather-sand/{file}", content=re.sub(r"(?m)^   ", "", text))
            assert "async def find_blocks" in await pi.calls("mc_skill_api")
            assert data_of(await pi.calls("mc_check_skill", name="gather-sand"))["ok"]
            assert data_of(await pi.calls("mc_submit_skill", name="gather-sand"))["branch"] == "skill/gather-sand"
            assert bot.git("status", "--porcelain") == ""
            pi.send(type="prompt", message="/diary")
            await pi.shows("diamond to Alex")
            async with listening() as proxy:
                behind_proxy = {**bot.environment, "HTTP_PROXY": proxy.url, "NODE_USE_ENV_PROXY": "1"}
                async with Pi(
                    SimpleNamespace(root=bot.root, environment=behind_proxy), model, tmp_path / "pi"
                ) as other:
                    await other.shows("health 20")
                assert not proxy.heard
            await pi.calls("mc_disconnect")
            await world.sees_leave("Crofter")
            await bot.stop()
            await pi.shows("Crofter is not running")

        async with Pi(bot, model, tmp_path / "pi") as pi:
            await pi.shows("Start it in")
            assert "gather-sand" in await pi.shows("0 pending escalations since last session, and 1 from before")
            pi.send(type="prompt", message="/escalations deny 2")
            await pi.shows("Escalation 2 denied")


ASKED = [
    *("escalations approve 1", "escalations deny 1", "escalations sanction 1", "areas remove 1", "schematics remove x"),
    *("skills approve x", "skills reject x", "skills retire x", "skills rollback x", "memory forget Alex"),
    *("memory correct 1 x", "skills --home . 'retire' x", "skills \\\n  rollback x", "call retire_skill $(cat x)"),
    "worlds same",
]


async def test_pis_own_tools_ask_before_all_that_needs_a_yes_in_either_shell(home, tmp_path, subtests):
    async with StreamingModel() as model:
        tools = "bash,powershell,read,write,edit,grep"
        async with Pi(home, model, tmp_path / "pi", "--tools", tools) as pi:

            async def is_stopped(tool, **arguments):
                return "did not allow" in await pi.calls(tool, **arguments)

            for words in ASKED:
                for shell in ("bash", "powershell"):
                    with subtests.test(f"{shell}: {words}"):
                        assert await is_stopped(shell, command=f"crofter {words}"), (shell, words)
            assert await is_stopped("powershell", command=r"Set-Content .\State\budget.json ''")
            for path in (r"state\x\areas.jsonl", r"C:\bot\.pi\settings.json", "@state/x", "RULES.YAML", ".git/config"):
                with subtests.test(path):
                    assert await is_stopped("write", path=path, content=""), path
            assert await is_stopped("grep", pattern="KEY", glob=".env")
            assert not await is_stopped("bash", command="echo crofter skills show retired-farmer")
            assert not await is_stopped("write", path="skills/real-estate/skill.py", content="")

        # With no list to go by, whatever reaches the bot may be a decision.
        home.write("state/program.json", json.dumps({"command": [str(tmp_path / "missing")]}))
        async with Pi(home, model, tmp_path / "pi") as pi:
            assert "did not allow" in await pi.calls("bash", command="crofter skills retire x")


def client_of(home, *flags, **options):
    program, *arguments = *home.program, "mcp", "--home", str(home.root), *flags
    return Client(StdioServerParameters(command=program, args=arguments, env=home.environment), **options)


async def test_an_mcp_client_uses_the_same_tools_and_only_a_person_approves(world, bot, alex, tmp_path):
    questions, answers = [], [False, True, True]

    async def person(_context, asked):
        questions.append(asked.message)
        return types.ElicitResult(action="accept", content={"confirm": answers.pop(0)})

    approval = {"id": await ask_for_a_diamond(world, bot, alex), "decision": "approved"}
    await alex.say(INJECTION)

    async with client_of(outsider_to(bot, tmp_path), "--client-confirms") as client:
        assert (await client.call_tool("mc_decide", approval)).is_error
        assert "start it there with `crofter`" in (await client.call_tool("mc_position")).content[0].text
    async with client_of(bot) as client:
        assert "cannot ask" in (await client.call_tool("mc_decide", approval)).content[0].text

    async with client_of(bot, elicitation_callback=person) as client:
        listed = (await client.list_tools()).tools
        assert [tool.name for tool in listed] == [tool["name"] for tool in await bot.verb("tools")]
        status = (await client.call_tool("mc_status")).content[0].text
        assert "Alex" in data_of(status)["players"]
        assert "127.0.0.1" not in status
        heard = data_of((await client.call_tool("mc_heard")).content[0].text)
        assert INJECTION in [line["text"] for line in heard]
        picture = (await client.call_tool("mc_map")).content[0]
        assert (picture.mime_type, base64.b64decode(picture.data)[:4]) == ("image/png", b"\x89PNG")
        assert not (await client.call_tool("mc_goto", {"x": 4, "y": 64, "z": 4})).is_error
        assert await world.distance("Crofter", (4, 64, 4)) < 1.5
        too_far = await client.call_tool("mc_goto", {"x": 9000, "z": 0})
        assert ended(data_of(too_far.content[0].text)) == ("refused", "too_far")
        assert (await client.call_tool("mc_goto", {"x": "far"})).is_error
        assert (await client.call_tool("mc_remove_area", {"id": "1"})).is_error

        assert (await client.call_tool("mc_decide", approval)).is_error
        assert acts(bot, "decide") == []
        assert not (await client.call_tool("mc_decide", approval)).is_error
        await world.sees_carry("Alex", "diamond")
        assert "Alex asked" in questions[-1]

    later = (await bot.do("escalate", reason="One more"))["evidence"]["escalation"]
    async with client_of(bot, elicitation_callback=person, mode="legacy") as client:
        assert not (await client.call_tool("mc_decide", {"id": later, "decision": "denied"})).is_error
    assert questions[-1].startswith("Deny this?")
    assert acts(bot, "decide") == ["operator (mcp)"] * 2
