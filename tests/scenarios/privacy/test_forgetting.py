"""`memory forget PLAYER` leaves none of their words under state/, and costs nobody else theirs."""

import json
import shutil

import pytest

from crofter.abilities.memory.records import Memory
from crofter.core.audience import EVERYONE, Audience
from crofter.core.clock import Clock
from crofter.core.values import Call, Origin, Rank
from crofter.operator.procedures.forgetting import finish_forgetting
from crofter.operator.telegram.outbox import Message, TelegramOutbox
from crofter.rails.areas import judge_change
from crofter.store import disk
from crofter.store.areas import Areas
from crofter.store.erasure import Erasure
from crofter.store.open_jobs import Approved, OpenJobs
from crofter.store.places import Places
from crofter.store.traces import Traces
from tests.learning.skill_home import SkillHome, sand
from tests.rails.sites import situation
from tests.support.home import NAME
from tests.support.model import calls
from tests.support.scene import eventually

WHISPERER = Origin("whisper", "Alex", Rank.SUMMONS, "the zorblatt is under the old oak")


def holding(home, *words):
    files = (path for path in (home.root / "state").rglob("*") if path.is_file())
    return sorted(
        str(path.relative_to(home.root / "state"))
        for path in files
        if any(word.encode() in path.read_bytes() + path.name.encode() for word in words)
    )


@pytest.mark.settings(CHAT_RATE_LIMIT_PER_MIN=600)
async def test_a_running_bot_forgets_a_player_and_nobody_else(world, model, bot, alex):
    sam = await world.add_player("Sam", at=(-4, 64, 0))
    await world.give(NAME, "diamond", 1)
    model.on("under the oak", calls("do", name="remember", args={"text": "a zorblatt lies beneath a tree"}))
    model.on("any secrets", "One friend hides a zorblatt.")
    for line in (
        "my zorblatt is under the oak",
        "!name_place name=zorblatt x=377 y=64 z=-291",
        "!goto 21 64 -17",
        '!project do=start name=zorblatt steps="goto x=21 y=64 z=-17"',
    ):
        await alex.whisper(NAME, line)
        await alex.hears(sender=NAME, kind="whisper")
    await eventually(lambda: bot.journal("project"), lambda notes: notes and notes[-1]["state"] == "finished")
    await alex.whisper(NAME, '!escalate reason="dig up the zorblatt"')
    await alex.hears("asked my operator")
    await alex.say(f"{NAME}, quibbleton is a fine place")
    await sam.say('!remember text="the mill is north"')
    await sam.say("!give player=Sam item=diamond")
    await sam.hears("asked my operator")
    await bot.verb("ask", text="any secrets beneath a tree?")
    assert len(holding(bot, "zorblatt")) >= 7

    assert (await bot.cli("memory", "forget", "alex")).out.splitlines() == [
        "Forgot Alex: their words, requests and places, and 1 note.",
        "Escalation 1 was theirs, and is gone unanswered.",
    ]
    assert holding(bot, "zorblatt", "quibbleton", "21 64 -17", "377 64") == []
    # Or being forgotten would refill their share of the day's budget.
    assert holding(bot, "Alex") == ["budget.json"]
    shown = [await bot.verb(verb) for verb in ("jobs", "projects", "memory", "escalations")]
    shown += [(await bot.verb("glance", after=0))["lines"], await bot.do("places")]
    assert "zorblatt" not in json.dumps(shown)
    assert [each["requester"] for each in await bot.verb("escalations")] == ["Sam"]
    assert "the mill is north" in (await bot.do("recall", about="mill"))["detail"]
    assert [line["text"] for line in bot.journal("heard")][-1] == "!give player=Sam item=diamond"

    model.on("", "Hello.")
    asked = len(model.requests)
    await alex.whisper(NAME, "what lies beneath a tree?")
    await alex.hears("Hello.")
    await sam.say(f"{NAME}, what was said?")
    await sam.hears("Hello.")
    await bot.verb("ask", text="and now?")
    assert not any(word in json.dumps(model.requests[asked:]) for word in ("zorblatt", "quibbleton"))


async def scatter(home):
    """Alex's words in each kind of file, on two servers and in a second world."""
    skills, private = SkillHome(home), Audience.of("whisper", "Alex")
    for server in ("one.example.org", "two.example.org"):
        bot = SkillHome(home, MC_HOST=server).bot
        bot.journal.note("heard", speaker="Alex", text=WHISPERER.words, verified=True, private=True, audience=private)
        bot.journal.note("heard", speaker="Sam", text="good morning", verified=True, private=False)
        bot.gate.services.get(Memory).keep("fact", "моя зорблатт под старым дубом", WHISPERER)
        bot.gate.services.get(Memory).recall(WHISPERER, about="дуб")
        bot.gate.services.escalations.escalate(WHISPERER, "ambiguous", "unclear", "dug")
    state = home.root / "state"
    shutil.copytree(state / "one.example.org", state / "elsewhere")
    (state / "one.example.org/worlds").mkdir()
    (state / "elsewhere").rename(state / "one.example.org/worlds/2")
    await skills.library.propose(sand("fetch-zorblatt", request=WHISPERER.words), "Draft", private)
    await skills.ran(skills.library.newest("fetch-zorblatt").skill, "verified")
    await skills.verb("approve_skill", name="fetch-zorblatt")
    TelegramOutbox(state / "_telegram").post(1, Message(f"Escalation 1: “{WHISPERER.words}”"))
    for name in ("crofter.log", "crofter.log.1", "typed.txt", "one.example.org/lessons.jsonl.torn"):
        home.write(f"state/{name}", f"an innocent line\nValueError: {WHISPERER.words}\n")
    home.write("state/one.example.org/narration.json.damaged-1", json.dumps("моя зорблатт под старым дубом"))
    home.write("state/one.example.org/.notes.jsonl.part", WHISPERER.words)
    home.write("state/one.example.org/ledger.jsonl", '{"who": "Alex"}\n')


SCATTERED = ("zorblatt", "зорблат", "\\u0437\\u043e\\u0440")


async def test_every_server_world_and_leftover_is_erased_with_the_bot_stopped(home):
    await scatter(home)
    assert len(holding(home, *SCATTERED)) >= 20
    assert (await home.cli("memory", "forget", "Alex")).status == 0
    assert holding(home, *SCATTERED) == []
    assert holding(home, "Alex") == ["one.example.org/ledger.jsonl"]
    assert len(holding(home, "an innocent line")) == 4
    assert len(holding(home, "good morning")) == 3
    services = SkillHome(home, MC_HOST="two.example.org").bot.gate.services
    assert (services.get(Memory).notes.next_id(), services.escalations.pending()) == (2, [])
    assert services.escalations.escalate(WHISPERER, "ambiguous", "unclear", "dug").id == "2"
    assert "remembers nobody called Nick" in (await home.cli("memory", "forget", "Nick")).err


@pytest.mark.parametrize("writes", [2, 7, 12])
async def test_a_forgetting_that_was_cut_short_is_finished(writes, home, monkeypatch):
    await scatter(home)
    left, replace = iter(range(writes)), disk.replace

    def dying(*arguments, **options):
        if next(left, None) is None:
            raise RuntimeError("killed")
        replace(*arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="killed"):
        patch.setattr(disk, "replace", dying)
        await SkillHome(home).verb("forget", id="Alex")
    assert len(holding(home, *SCATTERED)) > 1
    await finish_forgetting(SkillHome(home).bot)
    assert holding(home, *SCATTERED) == []
    assert Erasure.unfinished(home.root / "state") is None


def test_a_place_of_the_first_format_is_private_if_the_journal_shows_a_whisper(home):
    named = {"mill": "chat", "stash": "whisper"}
    places, journal = "", ""
    for minute, (name, surface) in enumerate(named.items()):
        ts, origin = f"2026-12-29T21:0{minute}:00", {"surface": surface, "who": "Alex", "verified": True}
        journal += (
            json.dumps({"ts": ts, "kind": "call", "who": "Alex", "action": "name_place", "origin": origin}) + "\n"
        )
        places += (
            json.dumps({"ts": ts, "name": name, "dimension": "overworld", "position": [1, 2, 3], "by": "Alex"}) + "\n"
        )
    home.write("state/old/journal/2026-12-29.jsonl", journal)
    home.write("state/old/places.jsonl", places)
    kept = Places(home.root / "state/old/places.jsonl", None)
    imitator = Audience.of("whisper", "Alex", verified=False)
    known = [list(kept.positions("overworld", each)) for each in (EVERYONE, imitator, WHISPERER.audience)]
    assert known == [["mill"], ["mill"], ["mill", "stash"]]


def test_anothers_approved_job_stays_whole_though_it_has_the_same_words(home):
    state, doubt = home.root / "state", "left 1 diamond in a chest, for anyone to take"
    queue = OpenJobs(state / "server", Clock()).approved
    for asker in (WHISPERER, Origin("chat", "Sam", Rank.SUMMONS)):
        queue.put(Approved(asker.who, "", Call("deposit"), Origin("cli", "operator", Rank.OPERATOR), asker, "1", doubt))
    erasure = Erasure(state, Traces(name="Alex"))
    erasure.search(erasure.files())
    erasure.erase(erasure.files())
    left = OpenJobs(state / "server", Clock()).approved.values()
    assert [(each.asker.who, each.would_have) for each in left] == [("Sam", doubt)]


async def test_a_forgotten_players_builds_lose_their_names_and_stay_guarded(home):
    skills = SkillHome(home)
    services = skills.bot.gate.services
    # As the first format has them, which does not say whether they were asked for in a whisper.
    for x, (who, name) in enumerate((("Alex", "zorblatt"), ("Alex", "tower"), ("Sam", "tower"))):
        box = {"from": [x, 64, 0], "to": [x, 65, 0]}
        services.builds.note(f"plan{x}", name=name, dimension="overworld", box=box, who=who, state="finished")
        services.builds.keep_plan({"id": f"plan{x}", "name": name})
        services.ledger.keep(name, "overworld", [(x, 64, 0)])
    await skills.verb("forget", id="Alex")
    assert holding(home, "zorblatt") == []
    for its in (services, SkillHome(home).bot.gate.services):
        parts = [its.ledger.holdings.parts.get("overworld", (x, 64, 0)) for x in range(3)]
        assert parts == [each["name"] for each in its.builds.all()] == ["build plan0", "build plan1", "tower"]


def test_stock_wording_is_no_quotation(home):
    ts, would_have = "2026-12-29T21:00:00", "left 1 diamond in a chest, for anyone to take"
    alex = {"ts": ts, "who": "Alex", "audience": WHISPERER.audience}
    journal = [
        {**alex, "kind": "heard", "text": "!obtain item=oak_log count=16"},
        {**alex, "kind": "heard", "text": "!remmber text=my zorblatt is well hidden"},
        {**alex, "kind": "call", "job": "a", "action": "find_blocks", "args": {"name": "diamond_ore"}},
        {**alex, "kind": "escalated", "would_have": would_have},
    ]
    turn = [{**alex, "step": "heard"}, {"ts": ts, "step": "said", "text": "I got 16 oak_log and tidied up."}]
    of_sam = [
        'Sam asked "!obtain item=oak_log count=16", and I escalated it (number 2).',
        "For Sam, I dug diamond_ore at 1 2 3.",
        f"For Sam, I {would_have}.",
        "For Sam, I got 16 oak_log and tidied up.",
    ]
    for name, records in (("journal/2026-12-29", journal), ("turns/1", turn)):
        home.write(f"state/server/{name}.jsonl", "".join(json.dumps(each) + "\n" for each in records))
    home.write("state/server/diary/2026-12-29.md", "\n".join(["I noted: my zorblatt is well hidden.", *of_sam]))
    erasure = Erasure(home.root / "state", Traces(name="Alex"))
    erasure.search(erasure.files())
    erasure.erase(erasure.files())
    assert (home.root / "state/server/diary/2026-12-29.md").read_text().splitlines() == of_sam


def test_builds_and_areas_of_the_first_format_are_not_named_to_players(home):
    services = SkillHome(home).bot.gate.services
    for x, told in enumerate(({}, {"audience": EVERYONE})):
        services.builds.note(f"plan{x}", name="vault", box={"from": [x, 64, 0], "to": [x, 65, 0]}, **told)
    assert [services.builds.public_name("vault", (x, 64, 0)) for x in range(2)] == ["build plan0", "vault"]

    line = {"id": "1", "from": [0, 0, 0], "to": [9, 99, 9], "dimension": "overworld", "forbid": "entry"}
    line |= {"source": "asked", "why": "Alex asked me to keep out", "escalation": "1"}
    home.write("state/old/areas.jsonl", json.dumps(line) + "\n")
    areas = Areas([], home.root / "state/old/areas.jsonl", None, Clock()).all()
    refusal = judge_change([(1, 64, 1)], situation(areas=areas))
    assert refusal.detail == "I change nothing at 1 64 1: a player asked me to keep out"
    assert areas[0].why == line["why"]
