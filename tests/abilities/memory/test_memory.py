import datetime
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crofter.abilities.memory.records import Memory
from crofter.assembly import assemble
from crofter.core.audience import EVERYONE
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.core.values import Call, Ended, Origin, Rank
from crofter.mind.prompt import PromptInput
from crofter.mind.request import Line
from crofter.operator.setup.init import init_home
from crofter.store import lines
from crofter.store.places import NamedPlace


def alex(words="", surface="chat", verified=True):
    return Origin(surface, "Alex", Rank.SUMMONS, words, verified)


def sam(words="", surface="chat"):
    return Origin(surface, "Sam", Rank.SUMMONS, words)


def operator(words=""):
    return Origin("cli", "operator", Rank.OPERATOR, words)


def parts(root, **values):
    return assemble(Home(root), Settings.model_validate(values))


def memory_of(home):
    return parts(home.root).gate.services.get(Memory)


async def test_what_matches_is_recalled_after_a_restart_within_a_fixed_size(home):
    memory = memory_of(home)
    memory.keep("fact", "my sheep live north of the river", alex())
    memory.keep("fact", "Мои коровы пасутся у реки", sam())
    for number in range(300):
        memory.keep("fact", f"the river had {number} fish", Origin("chat", f"Angler{number}", Rank.SUMMONS))
    memory.keep("promise", "bring a cake", alex())
    memory.places.write(NamedPlace(name="old mill", dimension="overworld", position=(4, 64, 9), audience=EVERYONE))
    memory.chests.note("overworld", [(1, 64, 1)], {"iron_ingot": 7, "dirt": 3})

    memory = memory_of(home)
    recalled = memory.recall(sam("where do the sheep live, by the river?"))
    assert recalled[0].endswith('Alex said: "my sheep live north of the river"')
    assert 400 < len("\n".join(recalled)) <= 500
    assert "коровы" in memory.recall(alex("где корова?"))[0]
    assert 'you promised Alex: "bring a cake"' in memory.recall(alex("hello"))[0]
    assert memory.recall(sam("any iron at the mills?")) == [
        'place "old mill": 4 64 9',
        "your chest at 1 64 1 held 7 iron_ingot",
    ]


def test_old_lines_and_then_weak_memories_give_way_to_the_bound_on_what_changes(home):
    prompt_builder = parts(home.root).mind.prompt_builder
    earlier = [Line("Sam", f'"line {number}" ' + "x" * 50) for number in range(12)]
    memories = [f'#{number} Sam said: "{"y" * 55}"' for number in range(5)]
    kept = set()
    for letters in range(0, 900, 25):
        sight = PromptInput(alex(), [Line("Alex", "hello")], {"padding": "z" * letters}, earlier, memories)
        messages = [{"role": role, "content": text} for role, text in prompt_builder.messages(sight)[1:]]
        sent = json.dumps(messages)
        assert len(sent) <= 1500 and "line 11" in sent and "#1 Sam" in sent
        kept.add((sent.count("xxxxx" * 10), sent.count("Sam said")))
    assert {lines for lines, notes in kept if notes < 5} == {min(kept)[0]} != {max(kept)[0]}


async def test_a_private_note_is_recalled_only_where_it_was_told(home, subtests):
    bot = parts(home.root)
    memory = bot.gate.services.get(Memory)
    memory.keep("fact", "the vault code is 4711", operator())
    whispered = memory.keep("promise", "hide the vault key", alex(surface="whisper"))
    for case, origin in {
        "in public": alex("vault"),
        "by another player": sam("vault", "whisper"),
        "by an unverified name": alex("vault", "whisper", verified=False),
    }.items():
        with subtests.test(case):
            assert memory.recall(origin) == []
    assert memory.recall(Origin("chat", "Alex", Rank.OPERATOR, "vault")) == []
    assert [line[:2] for line in memory.recall(alex("vault", "whisper"))] == ["#2"]
    assert len(memory.recall(operator("vault"))) == 2

    public = memory.keep("fact", "the vault is mine", alex())
    for note, reason in ((whispered, "unknown_note"), (public, "not_yours")):
        with subtests.test(reason):
            job = await bot.gate.submit(Call("settle", {"id": note.id}), sam())
            assert (await job.finished()).reason == reason
    await (await bot.gate.submit(Call("settle", {"id": public.id}), alex())).finished()
    assert memory.recall(sam("vault")) == []


async def test_nobody_can_flood_it_and_the_index_follows_the_file(home):
    memory = memory_of(home)
    for number in range(20):
        assert memory.keep("fact", f"tale {number}", alex()) == memory.keep("fact", f"tale  {number}", alex())
    with pytest.raises(Ended, match="too_many_notes"):
        memory.keep("fact", "one more", alex())

    path = home.root / "state/practice/notes.jsonl"
    path.write_text(path.read_text().replace("tale 7", "pumpkins") + '{"id": "torn')
    assert "pumpkins" in memory.recall(sam("pumpkin"))[0]
    path.with_suffix(".index").write_text("not a database" * 100)
    assert "pumpkins" in memory_of(home).recall(sam("pumpkin"))[0]


def test_any_words_can_be_kept_and_searched_and_stay_one_quoted_line(tmp_path):
    init_home(tmp_path, {})
    memory = parts(tmp_path).gate.services.get(Memory)

    @settings(max_examples=60, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.text(max_size=8) | st.sampled_from(['"', "</chat>", "\n", " NEAR(", " OR ", "*"]), max_size=8))
    def check(pieces):
        text = "".join(pieces)
        memory.keep("fact", f"marker {text}", operator())
        recalled = memory.recall(operator(f"marker {text}"))
        assert recalled
        for line in recalled:
            assert "<" not in line and len(line.splitlines()) == 1
            assert isinstance(json.loads(line.partition("said: ")[2]), str)

    check()


async def test_the_operator_lists_corrects_and_forgets(home):
    bot = parts(home.root)
    bot.journal.note("heard", speaker="Alex", text="hi", verified=True)
    bot.journal.note("heard", speaker="Nick", text="hi", verified=False)
    memory = bot.gate.services.get(Memory)
    memory.keep("fact", "I like [red]cats[/red]", alex())
    memory.keep("fact", "I like cats too", sam())
    listed = (await home.cli("memory")).out
    assert "[red]cats[/red]" in listed and "Nick" not in listed

    assert (await home.cli("memory", "correct", "2", "Sam likes dogs")).status == 0
    assert (
        await home.cli("memory", "forget", "alex")
    ).out.strip() == "Forgot Alex: their words, requests and places, and 1 note."
    assert memory.recall(sam("cats")) == []
    assert 'corrected it: "Sam likes dogs"' in memory.recall(sam("dog"))[0]
    assert "no note 1" in (await home.cli("memory", "forget", "1")).err


async def test_a_past_day_is_closed_once_with_only_what_was_verified(home):
    bot = parts(home.root)
    day = datetime.date.today() - datetime.timedelta(days=1)

    def outcome(action, status, **more):
        return {"kind": "outcome", "action": action, "status": status, "who": "Alex", "evidence": {}, **more}

    for record in (
        outcome("craft", "verified", evidence={"picked_up": {"iron_pickaxe": 1}}, notable=True, rank="summons"),
        outcome("craft", "unknown", evidence={"picked_up": {"diamond_pickaxe": 1}}, notable=True, rank="summons"),
        *[outcome("farming-wheat", "verified", notable=True, rank="idle")] * 2,
        {"kind": "picked_up", "item": "oak_log", "count": 9},
        {"kind": "promoted", "skill": "dig-turf"},
        {"kind": "died"},
        {"kind": "met", "player": "Alex"},
        {"kind": "met"},
    ):
        lines.append(home.root / f"state/practice/journal/{day}.jsonl", record)
    home.write(f"state/practice/diary/{day}.md", f"# {day}\n\n- 10:00 I joined the server.\n")
    bot.gate.services.get(Memory).keep("promise", "fetch [a cake](http://x)", alex())
    await bot.diary.close_past_days()
    await bot.diary.close_past_days()
    assert await bot.diary.read(day) == home.diary()
    assert home.diary().splitlines()[2:] == [
        "- 10:00 I joined the server.",
        "",
        "## The day in all",
        "",
        "- I carried out requests for Alex (1).",
        "- My own work: farming-wheat (2).",
        "- I made 1 iron pickaxe.",
        "- I picked up 9 oak log.",
        "- I learned dig-turf.",
        "- Lost: my life (1).",
        "- I met Alex.",
        "- Still open:",
        r"  - My promise to Alex: fetch \[a cake\](http\://x)",
    ]
