"""What users stored opens whole in every later release, and what a later release stored is left alone."""

import json

import pytest

from crofter.core.documents import parse_yaml
from crofter.core.errors import CrofterError, UsageError
from crofter.core.rules import Rules
from crofter.learning.files.contract import Contract
from crofter.store.disk import FORMAT
from tests.operator.telegram_server import BotApi
from tests.store.kept_home import HOMES, OWNERS_CHAT, WALL, answers, restore
from tests.support.home import NAME, BotHome

pytestmark = pytest.mark.world(speed=8)


def holds(new, old):
    """A later release may say more, but not less."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return isinstance(new, list) and all(any(holds(each, item) for each in new) for item in old)
    return new.startswith(old) if isinstance(old, str) and "\n" in old else new == old


@pytest.fixture
async def bot(tmp_path):
    bot = BotHome(tmp_path)
    yield bot
    await bot.stop()


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
async def test_a_kept_home_opens_whole(world, bot, version):
    restore(kept := HOMES / f"format-{version}", bot, world)
    then = json.loads((kept / "answers.json").read_text())
    await world.set_blocks(dict.fromkeys(WALL, "oak_planks"))
    async with BotApi({OWNERS_CHAT}) as telegram:
        await bot.start(**telegram.settings(OWNERS_CHAT))
        now = await answers(bot, then["day"])
        assert {key: now[key] for key, old in then["answers"].items() if not holds(now[key], old)} == {}

        # The letter that waited is sent, the decision stands, and the old skills and the old ledger still work.
        await telegram.reads(OWNERS_CHAT, "Escalation 2")
        with pytest.raises(CrofterError, match="No escalation 1 is pending"):
            await bot.verb("decide", id="1", decision="approved")
        assert (await bot.do("dig-turf"))["status"] == "verified"
        assert [change.before for change in await world.changes(by=NAME)] == ["grass_block"]
        assert (await bot.do("undo", name="windbreak"))["status"] == "verified"
        assert {await world.block(cell) for cell in WALL} == {"air"}
        await bot.stop()

    assert [path.name for path in bot.root.rglob("*") if ".damaged-" in path.name or path.suffix == ".torn"] == []
    assert [path.read_text() for path in bot.root.glob("state/crofter.log") if path.stat().st_size] == []


def test_every_kept_record_names_its_format():
    state = HOMES / f"format-{FORMAT}/files/state"
    records = [json.loads(line) for path in state.rglob("*.json*") for line in path.read_text().splitlines()]
    assert {record.get("v") for record in records} == {FORMAT}


@pytest.mark.parametrize(("model", "rest"), [(Rules, ""), (Contract, "goal: [gained: {item: sand}]\n")])
def test_a_document_of_a_newer_format_is_refused_as_such(model, rest):
    assert parse_yaml(model, f"{rest}version: 1", "it.yaml") == parse_yaml(model, rest, "it.yaml")
    with pytest.raises(UsageError, match=r"it\.yaml, line 2.*for a newer Crofter \(version 2; this one reads 1\)"):
        parse_yaml(model, f"new_key: 1\nversion: 2\n{rest}", "it.yaml")
    with pytest.raises(UsageError, match=r"line 1.*that of the file's format"):
        parse_yaml(model, f"version: 1.21.4\n{rest}", "it.yaml")
