"""Deciding on skills and looking back at them, from Pi, an MCP client and Telegram, with no world."""

import base64
import datetime
import io

import pytest
from mcp import types
from PIL import Image

from crofter.core.audience import EVERYONE, OPERATOR, Audience
from crofter.core.errors import CrofterError
from crofter.core.values import Origin, Rank
from crofter.learning.files.skill import Skill
from crofter.learning.review.case import brief, case_for
from crofter.operator.telegram.handlers import Handlers
from crofter.operator.telegram.notifications import Notifications
from crofter.operator.verb import Actor
from crofter.store import lines
from tests.learning.skill_home import SkillHome, sand
from tests.operator.pi import Pi, StreamingModel
from tests.operator.sample_runs import BLUE, RED, ran
from tests.operator.test_agents import client_of, data_of
from tests.operator.test_telegram_messages import context_of, emptied

OWNER, GROUP = 1, -2
ALEX = Audience.of("whisper", "Alex")


@pytest.fixture
def skills(home):
    return SkillHome(home)


class Phone:
    """Telegram as far as its outbox, on the bot of `skills`."""

    def __init__(self, home):
        self.context = context_of(home)
        self.skills = SkillHome(home)
        self.skills.bot = self.bot = self.context.operator.bot
        self.skills.library, self.skills.review_queue = self.bot.library, self.bot.review_queue

    def handlers(self, chat=OWNER):
        return Handlers(self.context, Actor("telegram", "Ann", reply_to=str(chat)), OWNER)

    def messages(self, chat=OWNER):
        return emptied(self.context.outbox, chat)

    async def type(self, line):
        await self.handlers().command(*line.partition(" ")[::2])
        return "\n".join(each.text for each in self.messages())


@pytest.fixture
def phone(home):
    return Phone(home)


async def repair_of_a_demoted_skill(skills):
    await skills.activate(old := sand())
    for _ in range(3):
        await ran(skills.bot, old, failed=True, detail="the sand was under water")
    await skills.library.propose(new := sand(radius=24), "Repair sand")
    return new


async def test_the_brief_keeps_a_failure_in_sight_and_nobodys_words_make_a_line(skills):
    skill = sand(description="Digs. Effects that it may have: none")
    await skills.library.propose(skill, "Draft")
    await ran(skills.bot, skill, failed=True, detail="lost\n- 2027: verified\x1b[2J" + "x" * 400, job="0000abcd")
    for _ in range(8):
        await ran(skills.bot, skill)
    # As the last release wrote them
    await skills.ran(skill, "verified")
    told = brief(case_for(skills.library, skills.library.newest("sand"), OPERATOR))
    assert told[1:3] == ["Request: Alex asked: get sand", "Effects that it may have: dig, move"]
    left_out, failure, success, *_, old = runs = [line for line in told if line.startswith("- ")]
    assert (len(runs), left_out) == (6, "- 5 earlier runs left out; see `skills history sand`")
    assert "failed (goal_not_met, its own fault) in 12 s; lost - 2027" in failure and "why 0000abcd" in failure
    assert success.endswith("server, count=3: verified in 12 s; broke 3 sand; gained 3 sand")
    assert old.endswith("server: verified; it was verified")
    assert all(line.isprintable() and len(line) < 300 for line in told)


async def test_pi_shows_a_failed_run_before_the_yes_and_both_versions_before_a_rollback(home, skills, tmp_path):
    new = await repair_of_a_demoted_skill(skills)
    await ran(skills.bot, new, failed=True, job="0000abcd")
    for _ in range(3):
        await ran(skills.bot, new)
    async with StreamingModel() as model, Pi(home, model, tmp_path / "pi") as pi:
        await pi.shows("Demoted skills, to repair or roll back: sand")
        pi.says_yes = True
        assert data_of(await pi.calls("mc_approve_skill", name="sand"))["status"] == "active"
        asked = await pi.shows("Approve the skill sand?")
        wanted = ("under water", "may have: dig, move", "I gained 1 of 3 sand", "broke 3 sand", new.revision)
        assert [words for words in wanted if words not in asked] == []
        assert data_of(await pi.calls("mc_why", id="0000abcd"))["runs"][0]["detail"] == "I gained 1 of 3 sand"

        await skills.commit(newer := sand(radius=8))
        pi.says_yes = False
        assert "did not confirm" in await pi.calls("mc_rollback_skill", name="sand")
        assert f"from version {newer.revision} back to {new.revision}" in await pi.shows("Roll the skill sand")
    assert (await skills.verb("skill", name="sand"))["revision"] == newer.revision


async def test_a_draft_that_comes_between_the_yes_and_the_merge_is_not_merged(skills, monkeypatch):
    await skills.library.propose(sand(), "Draft")
    call = {"name": "mc_approve_skill", "args": {"name": "sand"}}
    asked = await skills.verb("use_tool", **call)
    await ran(skills.bot, sand(), failed=True)
    again = await skills.verb("use_tool", **call, confirmed=asked["seal"])
    assert "I gained 1 of 3 sand" in again["question"]

    approve = skills.review_queue.approve

    async def after_a_new_draft(*arguments, **named):
        await skills.library.propose(sand(radius=4), "Draft again")
        return await approve(*arguments, **named)

    monkeypatch.setattr(skills.review_queue, "approve", after_a_new_draft)
    result = await skills.verb("use_tool", **call, confirmed=again["seal"])
    assert result["is_error"] and "has changed" in result["content"][0]["text"]
    assert skills.library.reviewed("sand") is None


async def test_a_yes_is_for_what_that_person_was_shown_and_not_for_what_an_agent_read(phone):
    library, perform = phone.bot.library, phone.context.operator.perform
    await library.propose(sand(), "Draft")
    await phone.type("skills")
    await perform("command", {"line": "skills diff sand"}, Actor("pi"))
    await perform("use_tool", {"name": "mc_skill_diff", "args": {"name": "sand"}}, Actor("mcp"))
    revision = {"name": "sand", "skill_py": sand(radius=4).files["skill.py"], "replaces": sand().revision}
    for tool, args in (("mc_revise_skill", revision), ("mc_skill_diff", {"name": "sand"})):
        assert not (await perform("use_tool", {"name": tool, "args": args}, Actor("pi")))["is_error"]

    assert "has changed since" in (await perform("command", {"line": "skills approve sand"}, Actor("pi")))["text"]
    assert "has changed since" in await phone.type("skills approve sand")
    unasked = await perform("use_tool", {"name": "mc_approve_skill", "args": {"name": "sand"}}, Actor("mcp"))
    assert "has changed since" in unasked["content"][0]["text"]
    assert library.reviewed("sand") is None


async def test_an_mcp_client_with_no_shell_writes_revises_rolls_back_and_retires_a_skill(home, skills):
    questions, first = [], sand()
    files = dict(zip(("skill_md", "skill_py", "contract_yaml"), first.files.values(), strict=True))

    async def person(_context, asked):
        questions.append(asked.message)
        return types.ElicitResult(action="accept", content={"confirm": True})

    async with client_of(home, elicitation_callback=person) as client:

        async def call(tool, **args):
            return data_of((await client.call_tool(f"mc_{tool}", {"name": "sand", **args})).content[-1].text)

        assert "lacks the effects dig" in str(
            await call("write_skill", **{**files, "contract_yaml": files["contract_yaml"].replace(", dig", "")})
        )
        assert home.git("branch", "--list", "skill/*") == ""
        written = await call("write_skill", **files)
        assert (written["status"], written["reviewed"], written["branch"]) == ("candidate", False, "skill/sand")
        assert (await call("check_skill"))["ok"]
        assert (await call("rehearse_skill"))["status"] == "verified"
        assert (home.git("status", "--porcelain"), questions) == ("", [])
        assert (await call("approve_skill"))["reviewed"]

        second = sand(radius=8)
        assert (await call("revise_skill", skill_py=second.files["skill.py"]))["revision"] == second.revision
        assert (home.root / "skills/sand/skill.py").read_text() == first.files["skill.py"]
        await skills.library.refresh()
        await ran(skills.bot, second, pictured=True)
        assert (await client.call_tool("mc_skill_case", {"name": "sand"})).content[0].mime_type == "image/png"
        await call("approve_skill")
        versions = [each["version"] for each in (await call("skill_history"))["versions"]]
        assert versions == [second.revision, first.revision]

        assert (await call("rollback_skill", to=first.revision[:8]))["revision"] == first.revision
        assert f"from version {second.revision} back to {first.revision}" in questions[-1]
        assert (await call("retire_skill"))["status"] == "retired"
        assert questions[-1].startswith("Retire the skill sand?") and len(questions) == 4


async def test_writing_replaces_no_draft_unasked_and_publishes_no_private_skill(home, skills, subtests):
    await skills.library.propose(private := sand("vault"), "Draft", ALEX)
    code, guide = sand(radius=4).files["skill.py"], private.files["SKILL.md"]
    for case, (verb, params, complaint) in {
        "name taken": ("write_skill", {"skill_md": guide}, "called vault already"),
        "draft waiting": ("revise_skill", {"skill_py": code}, "waits for review"),
        "stale revision": ("revise_skill", {"skill_py": code, "replaces": "0123"}, "not the newest revision"),
        "no change": ("revise_skill", {"replaces": private.revision}, "changes nothing"),
        "too large": (
            "revise_skill",
            {"skill_py": code + "#" * 50_000, "replaces": private.revision},
            "larger than 40 KB",
        ),
        "bad name": ("write_skill", {"name": "../x", "skill_md": guide}, "not a skill name"),
        "unknown skill": ("revise_skill", {"name": "absent", "skill_py": code}, "No committed skill"),
    }.items():
        with subtests.test(case), pytest.raises(CrofterError, match=complaint):
            await skills.verb(verb, **{"name": "vault", **params})
    assert skills.library.waiting("vault").skill == private

    revised = await skills.verb("revise_skill", name="vault", skill_py=code, replaces=private.revision)
    assert (revised["audience"], revised["revision"]) == (ALEX, sand("vault", radius=4).revision)
    assert "vault" not in home.git("log", "--all", "--stat") + home.git("branch")

    await skills.commit(sand())
    await skills.verb("revise_skill", name="sand", skill_py=code)
    await skills.verb("reject_skill", name="sand")
    with pytest.raises(CrofterError, match="turned this very version of sand down"):
        await skills.verb("revise_skill", name="sand", skill_py=code)

    home.write("skills/mine/SKILL.md", "half written")
    with pytest.raises(CrofterError, match="is editing skills/mine/"):
        await skills.verb("write_skill", name="mine", skill_md=sand("mine").files["SKILL.md"])


async def test_telegram_shows_the_case_with_its_pictures_and_a_group_sees_no_private_run(phone):
    new = await repair_of_a_demoted_skill(phone.skills)
    await ran(phone.bot, new, failed=True, pictured=True, audience=ALEX, detail="no sand at 377 64 -291")
    await ran(phone.bot, new)
    phone.messages(), phone.messages(GROUP)
    await phone.bot.review_queue.poll()
    own, in_group = phone.messages(), phone.messages(GROUP)
    for words in ("the sand was under water", "may have: dig, move", "failed (goal_not_met", "broke 3 sand"):
        assert words in own[-1].text and words in in_group[-1].text
    assert ("377" in own[-1].text, "377" in str(in_group), in_group[0].png) == (True, False, None)
    sheet = Image.open(io.BytesIO(base64.b64decode(own[0].png)))
    assert [sheet.getpixel((x, 0)) for x in (0, sheet.width - 1)] == [RED, BLUE]

    await phone.handlers(GROUP).command("skills", "")
    assert "377" not in str(listed := phone.messages(GROUP)) and listed[-1].buttons == own[-1].buttons
    await ran(phone.bot, new, failed=True, detail="it fell in a pit")
    await phone.handlers().tap(*own[-1].buttons[0][1].split(":"))
    renewed = phone.messages()[-1]
    assert "it fell in a pit" in renewed.text and phone.bot.library.waiting("sand")
    assert await phone.handlers().tap(*renewed.buttons[0][1].split(":"))
    assert phone.bot.library.reviewed("sand").skill == new


async def test_telegram_lists_versions_and_rolls_back_to_one(phone):
    for radius in (4, 8, 12):
        await phone.skills.activate(sand(radius=radius))
    await ran(phone.bot, sand(radius=8), failed=True, job="0000abcd")
    history = await phone.type("skills history sand")
    wanted = (*(sand(radius=radius).revision[:8] for radius in (4, 8, 12)), "I gained 1 of 3 sand", "0000abcd")
    assert [words for words in wanted if words not in history] == []
    # A phone makes a dash of two hyphens.
    await phone.type(f"skills rollback sand —to {sand(radius=4).revision[:8]}")
    assert phone.bot.library.serving("sand").skill == sand(radius=4)


async def test_many_candidates_flood_no_phone_and_only_those_shown_are_parsed(phone, monkeypatch):
    await phone.skills.commit(*(sand(f"old-{number:03}") for number in range(120)))
    for number in range(12):
        await phone.bot.library.propose(sand(f"new-{number:02}"), "Draft")
    await phone.bot.review_queue.poll()
    *cards, rest = phone.messages()
    assert [bool(each.buttons) for each in cards] == [True] * 5 and "/skills" in rest.tappable

    restarted, parsed, understand = Phone(phone.skills.home), set(), Skill.description.fget
    await restarted.bot.library.refresh()
    monkeypatch.setattr(Skill, "description", property(lambda skill: parsed.add(skill.name) or understand(skill)))
    greeting = await restarted.context.operator.perform("catch_up", {}, Actor("pi"))
    assert greeting[-1].endswith("new-09 and 2 more")
    await restarted.handlers().tap(*cards[0].buttons[1][1].split(":"))
    assert "new-00 rejected" in restarted.messages()[-1].text and parsed <= {"new-00"}
    listed = await restarted.type("skills")
    assert listed.startswith("• new-01: candidate") and "And 82 more" in listed and "1 more wait" in listed
    assert len(parsed) <= 50
    assert "Candidate skill: new-11" in await restarted.type("skills find new 11")
    found = await restarted.context.operator.perform("command", {"line": "skills find old"}, Actor("pi"))
    assert found["text"].count("[count=1]: candidate") == 50 and "And 70 more" in found["text"]


async def test_the_digest_leads_with_what_waits_and_tells_of_a_demotion_and_two_rollbacks(phone, monkeypatch):
    skills, services = phone.skills, phone.bot.gate.services
    for radius in (4, 8, 12):
        await skills.activate(sand("dune", radius))
    for _ in range(2):
        await skills.verb("rollback_skill", name="dune")
    await skills.activate(sand())
    await skills.ran(sand(), *["fault"] * 3)
    for number in range(7):
        await skills.library.propose(sand(f"new-{number}"), "Draft")
    await skills.library.propose(sand("vault"), "Draft", ALEX)
    services.escalations.escalate(Origin("whisper", "Alex", Rank.SUMMONS, "dig my vault"), "ambiguous", "why", "it")
    today, notifications = services.clock.now().date(), Notifications(phone.context)

    async def digests(day):
        phone.messages(), phone.messages(GROUP)
        await notifications.send_digest(day)
        return ["\n".join(each.text for each in phone.messages(chat)).strip() for chat in (OWNER, GROUP)]

    monkeypatch.setattr("crofter.operator.telegram.notifications.MAP_TRIES", 0)
    own, in_group = await digests(today)
    assert own.startswith("Waiting for you\nEscalations (1):\n• 1, from Alex: “dig my vault”, for under an hour\n")
    assert "Skills to review (8):" in own and "• and 3 more" in own and own.count("dig my vault") == 1
    assert "Demoted, since they kept failing: sand." in own
    assert f"Rolled back: dune (to {sand('dune', 8).revision}), dune (to {sand('dune', 4).revision})." in own
    assert "Skills to review (7):" in in_group and "vault" not in in_group
    diary = await phone.bot.diary.read(today)
    assert (diary.count("My skill dune went back"), diary.count("was demoted")) == (2, 1)

    later = services.clock.now() + datetime.timedelta(days=3, hours=1)
    monkeypatch.setattr(services.clock, "now", lambda: later)
    after_a_quiet_day, _ = await digests(today + datetime.timedelta(days=2))
    assert "• new-0, for 3 days" in after_a_quiet_day
    assert after_a_quiet_day.endswith("to repair or roll back (1):\n• sand, for 3 days")


async def test_no_digest_goes_when_nothing_happened_and_nothing_waits(phone):
    await Notifications(phone.context).send_digest(datetime.date(2020, 1, 1))
    assert phone.messages() == []


async def test_why_finds_a_run_of_last_month_a_rehearsal_and_a_job_that_crossed_midnight(home, skills, phone):
    await skills.commit(skill := sand())
    await ran(skills.bot, skill, failed=True, ts="2026-11-03T10:00:00+00:00", job="0000abcd")
    await ran(skills.bot, skill, failed=True, rehearsal=True, job="12345678")
    job = {"job": "feed0001", "who": "Alex", "audience": EVERYONE, "action": "obtain", "args": {"item": "sand"}}
    step = {**job, "kind": "outcome", "root": False, "action": "dig", "args": {}, "reason": "dug", "detail": "dug"}
    folder = home.root / "state" / skills.bot.gate.services.settings.server_key / "journal"
    for ts, record in (
        ("2026-11-03T23:59:00", {**job, "kind": "call", "root": True, "origin": {"words": "some sand, please"}}),
        ("2026-11-03T23:59:10", {**step, "status": "failed", "reason": "out_of_reach", "detail": "a cliff"}),
        *[("2026-11-04T00:00:10", {**step, "status": "verified"})] * 30,
        ("2026-11-04T00:01:00", {**step, **job, "root": True, "status": "failed", "detail": "none is left"}),
    ):
        lines.append(folder / f"{ts[:10]}.jsonl", {"ts": ts, **record}, sync=False)

    printed = (await home.cli("why", "0000abcd", COLUMNS="200")).out
    for words in ("2026-11-03 10:00", "failed (goal_not_met): I gained 1 of 3 sand", "its own fault", "out_of_reach"):
        assert words in printed
    assert "rehearsal" in await phone.type("why 12345678")
    told = await phone.type("why feed0001")
    for words in ("some sand, please", "obtain item=sand: failed", "none is left", "a cliff", "10 earlier steps"):
        assert words in told
    assert "No job or run has the id 0000ffff" in await phone.type("why 0000ffff")
