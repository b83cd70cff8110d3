"""The hard cap, by the provider's own count of what it received."""

import asyncio
import json
import random
import socket
from itertools import pairwise
from types import SimpleNamespace

import pytest
from aiohttp import web

from crofter.core.clock import Clock
from crofter.core.providers import cost_limit
from crofter.core.settings import load_settings
from crofter.mind.model.budget import Budget, Refused, Spending
from crofter.mind.model.client import ModelUnavailable, OverBudget
from tests.mind.parts import SteppedClock, model_at, noted
from tests.support.cases import cases
from tests.support.model import CompletionServer
from tests.support.scene import eventually

HELLO = [("system", "Rules."), ("user", "hello")]
HOUR, DAY = 3600, 24 * 3600
FAULTS = ("504", "500", "429", "cut off", "dropped", "no completion", "redirect", "other form", "too long", "no usage")


class Faulty(CompletionServer):
    """Fails in the way that `fault()` names. `billed` is what a provider that did all the work would charge."""

    def __init__(self, fault):
        self.fault, self.received, self.billed = fault, 0, 0

    async def _complete(self, request):
        self.received += 1
        body, fault = await request.json(), self.fault()
        sent, thought = len(json.dumps(body["messages"], ensure_ascii=False).encode()), body["max_tokens"]
        self.billed += 0 if fault in ("429", "redirect", "other form") else sent + thought
        usage = {"prompt_tokens": sent, "completion_tokens": 1, "total_tokens": sent + thought}
        choice = {"message": {"content": "Hi."}, "finish_reason": "length" if fault == "too long" else "stop"}
        match fault:
            case "504" | "500" | "429":
                return web.json_response({"error": {"message": "not now"}}, status=int(fault))
            case "other form":
                return web.json_response({"error": {"message": "reasoning_effort is not supported"}}, status=400)
            case "redirect":
                return web.Response(status=307, headers={"Location": request.path})
            case "no completion":
                return web.Response(text="<html>")
            case "hang":
                await asyncio.sleep(3600)
            case "cut off" | "dropped":
                request.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{" * (fault == "cut off"))
                request.transport.close()
        return web.json_response({"choices": [choice], "usage": None if fault == "no usage" else usage})


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr("crofter.mind.model.endpoint.RETRY_SECONDS", 0)


def budget_at(folder, clock, **settings):
    return Budget(folder / "budget.json", load_settings(folder / ".env", settings)[0], clock)


@pytest.mark.parametrize("fault", FAULTS)
async def test_under_a_cap_of_five_the_provider_receives_five_however_it_fails(tmp_path, fault):
    async with Faulty(lambda: fault) as provider:
        model, journal = model_at(tmp_path, provider, DAILY_MODEL_CALLS=5, FALLBACK_MODEL="spare")
        for purpose in ("turn", "draft", "narration", "look", "check") * 2:
            await asyncio.gather(model.reply(purpose, HELLO), return_exceptions=True)
    assert provider.received == len(noted(journal, "model_usage")) == 5


@cases("limit", {"tokens": {"DAILY_MODEL_TOKENS": 50_000}, "cost": {"MODEL_PRICES": "20/20"}})
async def test_tokens_and_the_usual_dollar_hold_with_faults_and_many_requests_at_once(tmp_path, limit):
    dice, dense = random.Random(1), [("user", "𓀀" * 200)]
    async with Faulty(lambda: dice.choice([*FAULTS, "thinks", "thinks"])) as provider:
        for _ in range(4):
            model, _ = model_at(tmp_path, provider, **limit)
            await asyncio.gather(*(model.reply("turn", dense) for _ in range(15)), return_exceptions=True)
    assert 25_000 < provider.billed <= 50_000


async def test_thoughts_that_are_only_in_the_total_are_counted_and_a_refused_connection_is_not(tmp_path):
    async with Faulty(lambda: "thinks") as provider:
        await model_at(tmp_path, provider)[0].reply("turn", HELLO)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        model, _ = model_at(tmp_path, SimpleNamespace(url=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"))
        with pytest.raises(ModelUnavailable, match="did not answer"):
            await model.reply("turn", HELLO)
    today = budget_at(tmp_path, SteppedClock()).to_json()
    assert (today["calls"], today["tokens"]) == (1, provider.billed)


@pytest.mark.parametrize("damage", [b"", b'{"span": ', b"{}", b"[]", b'{"date": "2030-05-01", "total": {"calls": -9}}'])
async def test_a_damaged_count_is_a_spent_day(tmp_path, damage):
    clock = SteppedClock()
    (tmp_path / "budget.json").write_bytes(damage)
    async with Faulty(lambda: "thinks") as provider:
        for _ in range(2):
            model, journal = model_at(tmp_path, provider, clock)
            with pytest.raises(OverBudget, match="was damaged"):
                await model.reply("turn", HELLO)
        assert (provider.received, len(noted(journal, "tell_operator"))) == (0, 1)
        clock.seconds += 12 * HOUR + 1
        assert (await model.reply("turn", HELLO)).text == "Hi."


async def test_nothing_is_sent_that_cannot_be_counted_and_a_deleted_count_is_remembered(tmp_path):
    async with Faulty(lambda: "thinks") as provider:
        model, journal = model_at(tmp_path, provider, DAILY_MODEL_CALLS=1)
        (in_the_way := tmp_path / ".budget.json.part").mkdir()
        for _ in range(2):
            with pytest.raises(OverBudget, match="cannot be counted"):
                await model.reply("turn", HELLO)
        assert (provider.received, len(noted(journal, "tell_operator"))) == (0, 1)
        in_the_way.rmdir()
        await model.reply("turn", HELLO)
        (tmp_path / "budget.json").unlink()
        with pytest.raises(OverBudget, match="is spent"):
            await model.reply("turn", HELLO)


def refills(folder, clock):
    """Each call is a restart of the bot, which uses up whatever is left."""
    try:
        return bool(budget_at(folder, clock, DAILY_MODEL_CALLS="1").charge(None, Spending(calls=1)))
    except Refused:
        return False


@pytest.mark.parametrize("seed", range(5))
def test_only_time_that_has_passed_refills_however_the_clock_jumps(tmp_path, seed):
    dice, clock, refilled = random.Random(seed), SteppedClock(), []
    for clock.seconds in range(0, 5 * DAY, 2 * HOUR):
        clock.wrong_by = dice.choice([0, dice.randrange(-400 * DAY, 400 * DAY)]) if clock.seconds else 0
        refilled += [clock.seconds] * refills(tmp_path, clock)
    # It began at noon.
    assert (refilled[:2], len(refilled)) == ([0, 12 * HOUR], 6)
    assert all(22 * HOUR <= later - earlier <= 26 * HOUR for earlier, later in pairwise(refilled[1:]))


def test_a_clock_that_is_a_little_slow_keeps_the_day_at_midnight(tmp_path):
    clock = SteppedClock()
    assert refills(tmp_path, clock)
    for day in range(5):
        clock.wrong_by -= 2
        for after_midnight, is_new in ((-60, False), (2 * day + 1, True), (60, False)):
            clock.seconds = day * DAY + 12 * HOUR + after_midnight
            assert refills(tmp_path, clock) == is_new


def test_across_starts_of_the_machine_only_a_later_date_that_is_new_refills(tmp_path):
    clock = SteppedClock()
    (tmp_path / "budget.json").write_text('{"date": "2030-05-01", "total": {"calls": 1}, "v": 1}')
    for boot, days_off, is_new in [
        ("a", 0, False),
        ("a", 3, False),
        ("b", 3, False),
        ("c", 0, False),
        ("d", 1, True),
        ("e", -9000, False),
        ("f", 1, False),
        ("g", 2, True),
    ]:
        clock.boot, clock.wrong_by = boot, days_off * DAY
        assert refills(tmp_path, clock) == is_new, boot


def test_a_fast_world_has_no_faster_bill_and_yesterdays_request_frees_nothing_today(tmp_path):
    fast = Clock(10**9)
    assert [refills(tmp_path / "fast", fast) for _ in range(2)] == [True, False]
    budget = budget_at(tmp_path, clock := SteppedClock())
    late = budget.charge(None, Spending(calls=1, tokens=900))
    clock.seconds += DAY
    budget.charge(None, Spending(calls=1, tokens=500))
    budget.settle(late, Spending())
    assert budget.to_json()["tokens"] == 500


@cases(
    "named, limit",
    {
        "default": ({}, 1),
        "OpenRouter": ({"OPENAI_BASE_URL": "https://openrouter.ai/api/v1"}, 1),
        "given prices": ({"MODEL": "other", "MODEL_PRICES": "3/15"}, 1),
        "priced draft model": ({"MODEL": "other", "DRAFT_MODEL": "gpt-6.1-terra"}, 1),
        "local server": ({"OPENAI_BASE_URL": "http://127.0.0.1:11434/v1"}, None),
        "given limit": ({"DAILY_MODEL_COST": "2.5"}, 2.5),
        "zero": ({"DAILY_MODEL_COST": "0"}, 0),
        "no limit": ({"DAILY_MODEL_COST": "None", "DRAFT_MODEL": "other"}, None),
    },
)
def test_a_dollar_a_day_is_the_limit_where_prices_are_known(tmp_path, named, limit):
    assert cost_limit(load_settings(tmp_path / ".env", named)[0]) == limit


async def test_programs_that_share_a_home_and_are_killed_in_mid_call_send_no_more_than_the_cap(world, home, tmp_path):
    async with Faulty(lambda: "hang") as provider:
        home.use_world(world)
        home.environment.update(OPENAI_BASE_URL=provider.url, DAILY_MODEL_CALLS="5", NARRATION="off")
        alex = await world.add_player("Alex", at=(10, 64, 0))
        await home.start()
        await alex.say("Crofter, how are you?")
        await eventually(lambda: provider.received == 1)
        await home.stop(kill=True)

        with (tmp_path / "in").open("w+b") as nothing, (tmp_path / "out").open("wb") as out:
            for count, total in ((2, 3), (4, 5)):
                programs = [await home.spawn(["evaluate"], {}, (nothing, out, out)) for _ in range(count)]
                await eventually(
                    lambda total=total, programs=programs: (
                        provider.received >= total and sum(each.returncode is None for each in programs) == 2
                    )
                )
                for each in programs:
                    each.kill()
                    await each.wait()

        shown = " ".join((await home.cli("doctor")).out.split())
        assert "5 of 5 calls" in shown and " of 1; spent" in shown and "It was not asked" in shown
        await home.start()
        assert "budget is spent" in (await home.verb("ask", text="ping"))["reply"]
    assert provider.received == 5
