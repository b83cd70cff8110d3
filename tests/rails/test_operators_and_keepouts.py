"""Who counts as an operator, and what land a player may close."""

import hashlib
import random
from uuid import UUID, uuid4

import pytest

from crofter.core.boxes import Box
from crofter.core.clock import Clock
from crofter.core.secrets import Secrets
from crofter.core.values import Origin, Rank
from crofter.rails.intents import Refusal
from crofter.rails.keepouts import judge_keepout
from crofter.store.journal import Journal
from crofter.store.operators import Operators
from crofter.store.owed import Owed
from tests.support.home import NAME
from tests.support.scene import eventually

HOME = (0, 64, 0)


def offline(name):
    return str(UUID(bytes=hashlib.md5(f"OfflinePlayer:{name}".encode()).digest(), version=3))


def operators(folder, *listed, server="friends"):
    journal, told = Journal(folder / "journal", Clock(), Secrets([])), []
    journal.listeners.add(lambda event: told.append(event.data["text"]))
    return Operators(listed, folder / "operators.jsonl", server, journal, Clock()), told


def test_on_an_offline_server_only_the_exact_name_is_the_operators(tmp_path):
    known, told = operators(tmp_path, "Owner")
    heard = [known.include(name, offline(name)) for name in ("owner", "Owner", "owner", "Alex")]
    assert heard == [False, True, False, False]
    assert [offline("owner") in text for text in told] == [True]


def test_an_account_keeps_its_rank_through_a_rename_and_the_next_holder_of_its_name_gets_none(tmp_path):
    first, second = str(uuid4()), str(uuid4())
    assert operators(tmp_path, "owner")[0].include("Owner", first)
    known, told = operators(tmp_path, "owner")
    assert known.include("Renamed", first)
    assert not known.include("Owner", second)
    assert not known.include("owner", offline("owner"))
    assert second in told[0]
    assert not operators(tmp_path, "Alex")[0].include("Owner", first)
    assert operators(tmp_path, "owner", server="another")[0].include("Owner", second)


def test_an_operator_can_be_listed_by_uuid(tmp_path):
    account = uuid4()
    for written in (str(account), account.hex.upper()):
        known, _ = operators(tmp_path, written)
        assert known.include("Anyone", str(account))
        assert not known.include("Anyone", str(uuid4()))
        assert not known.include(written, "")


def test_what_is_due_to_a_player_is_not_due_to_their_name_in_other_capitals(tmp_path):
    path, (alex, twin, sam) = (
        tmp_path / "dues.jsonl",
        (Origin("chat", name, Rank.SUMMONS) for name in ("Alex", "alex", "Sam")),
    )
    path.write_text(f'{{"ts": "{Clock().stamp()}", "to": "sam", "items": {{"coal": 2}}}}\n')
    owed = Owed(path, Clock())
    owed.note(alex, {"diamond": 3})
    assert (owed.to(alex), owed.to(twin), owed.to(sam)) == ({"diamond": 3}, {}, {"coal": 2})
    owed.note(alex, {})
    owed.note(twin, {"emerald": 1})
    owed.note(sam, {})
    assert (owed.to(alex), owed.to(sam)) == ({}, {})


def keepout(x, z, radius, closed=(), bot=HOME):
    return judge_keepout(Box.column(x, z, radius), (x, 64, z), [Box(HOME, HOME)], closed, bot)


def test_a_keepout_stops_short_of_the_bots_home():
    assert str(keepout(10, 1, 16)) == "x 3 to 26, z -15 to 17"
    assert str(keepout(1, -10, 16)) == "x -15 to 17, z -26 to -3"
    assert str(keepout(40, 0, 16)) == "x 24 to 56, z -16 to 16"
    assert keepout(2, -1, 16).reason == "my_home"


def test_the_last_side_of_a_ring_round_the_bot_is_refused():
    sides = [Box.column(x, z, 8) for x, z in ((110, 0), (90, 0), (100, 10))]
    assert keepout(100, -10, 8, sides, bot=(100, 64, 0)).reason == "my_home"
    assert isinstance(keepout(100, -10, 8, sides), Box)


@pytest.mark.parametrize("seed", range(5))
def test_no_number_of_keepouts_walls_the_home_in(seed):
    dice, closed, reasons = random.Random(seed), [], set()
    for _ in range(60):
        allowed = keepout(dice.randint(-20, 20), dice.randint(-20, 20), dice.randint(1, 12), closed)
        reasons.add(allowed.detail) if isinstance(allowed, Refusal) else closed.append(allowed)
    assert any("wall" in reason for reason in reasons)
    reached, edge = {(0, 0)}, [(0, 0)]
    while edge and (40, 40) not in reached:
        x, z = edge.pop()
        for near in {(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)} - reached:
            if max(map(abs, near)) <= 40 and not any((near[0], 64, near[1]) in box for box in closed):
                reached.add(near)
                edge.append(near)
    assert (40, 40) in reached
    assert not any(HOME in box for box in closed)


@pytest.mark.settings(OPERATOR_USERNAMES="Owner")
async def test_neither_a_like_name_nor_a_far_voice_has_any_say(world, bot):
    far = await world.add_player("Mallory", at=(1270, 64, 0))
    await far.say("!keepout x=0 z=0")
    await far.hears("stand on that land", sender=NAME)
    await far.teleport((1, 64, 1))
    await bot.sees("Mallory")
    await far.say("!keepout")
    await far.hears("this is my home", sender=NAME)
    await far.say("!keepout x=200 z=0")
    await far.hears("stand on that land", sender=NAME)
    assert await bot.verb("areas") == await bot.verb("escalations") == []

    await world.give(NAME, "oak_planks")
    await bot.carries("oak_planks")
    placed = await bot.do("place", item="oak_planks", x=-3, y=64, z=0)
    await bot.do("name_place", name="mill")
    twin, owner, named = [await world.add_player(name, at=(8, 64, 0)) for name in ("owner", "Owner", "operator")]
    await twin.say("!undo")
    await twin.hears("nothing left to take back", sender=NAME)
    await twin.say(f"!undo job={placed['job']}")
    await twin.hears("not done for you", sender=NAME)
    await named.say("!forget_place name=mill")
    await named.hears("only they or my operator", sender=NAME)
    assert await world.block((-3, 64, 0)) == "oak_planks"
    account = (await world.player("owner")).uuid
    await eventually(lambda: [told for told in bot.journal("tell_operator") if account in told["text"]])
    await owner.say("!undo")
    await world.sees_block((-3, 64, 0), "air")
