"""The model client against endpoints that misbehave, and the budget around it."""

import asyncio
import json
import time
from collections import Counter
from email.utils import formatdate

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessage

from crofter.core.errors import UsageError
from crofter.core.providers import providers
from crofter.core.settings import load_settings
from crofter.core.values import Call
from crofter.mind.model.client import ModelUnavailable, OverBudget, Reply
from crofter.mind.model.replies import read_reply
from tests.mind.parts import SteppedClock, model_at, noted
from tests.support.cases import cases
from tests.support.model import ScriptedModel, calls

HELLO = [("system", "Rules."), ("user", "hello")]
TOOLS = [{"type": "function", "function": {"name": "goto", "parameters": {"type": "object", "properties": {"x": {}}}}}]
GOES, GARBLED = Reply("", (Call("goto", {"x": 1}),)), Reply("", garbled=True)


@pytest.fixture
async def endpoint(monkeypatch):
    monkeypatch.setattr("crofter.mind.model.endpoint.RETRY_SECONDS", 0)
    async with ScriptedModel() as endpoint:
        yield endpoint


def completion(finish="stop", usage=None, **message):
    return web.json_response({"choices": [{"message": message, "finish_reason": finish}], "usage": usage})


def with_arguments(arguments, finish="stop"):
    return completion(finish, tool_calls=[{"function": {"name": "goto", "arguments": arguments}}])


def refusal(status, message, **headers):
    return web.json_response({"error": {"message": message}}, status=status, headers=headers)


async def test_replies_that_bend_the_format_are_read_and_counted(tmp_path, endpoint, subtests):
    model, journal = model_at(tmp_path, endpoint)
    cases = {
        "no content": (completion(content=None), Reply("")),
        "null usage": (completion(content="<think>Hmm.</think> Hi.", usage={"prompt_tokens": None}), Reply("Hi.")),
        "thoughts never opened": (completion(content="Hmm.</think>Hi.", usage="lots"), Reply("Hi.")),
        "content in parts": (
            completion(content=[{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "Hi."}]),
            Reply("Hi."),
        ),
        "arguments as an object": (with_arguments({"x": 1}), GOES),
        "no arguments": (with_arguments(None), Reply("", (Call("goto"),))),
        "arguments as a list": (with_arguments("[1]"), GARBLED),
        "arguments cut short": (with_arguments('{"x": 1'), GARBLED),
        "call in tags": (completion(content='<tool_call>{"name": "goto", "arguments": {"x": 1}}</tool_call>'), GOES),
        "call in a code block": (completion(content='```json\n{"name": "goto", "parameters": {"x": 1}}\n```'), GOES),
        "JSON cut short": (completion(content='{"calls": [{"name": "go'), GARBLED),
    }
    for case, (sent, read) in cases.items():
        with subtests.test(case):
            endpoint.on("hello", sent)
            assert await model.reply("turn", HELLO, TOOLS) == read
    usage = noted(journal, "model_usage")
    assert len(usage) == len(cases)
    assert all(each["estimated"] and each["input_tokens"] > 0 for each in usage)

    # What looks like whole sentences may be thoughts, in a block that the chat template opened.
    for case, cut in {
        "text at the length limit": lambda _: completion("length", content="Alex greets me. So"),
        "call at the length limit": lambda _: with_arguments("{}", "length"),
    }.items():
        with subtests.test(case):
            endpoint.on("hello", cut)
            assert await model.reply("turn", HELLO, TOOLS) == Reply("", garbled=True, cut=True)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"{}[],:1 ", '"name"', '"calls"', '"say"', '"args"', "null", "<tool_call>", "<think>"]))
)
def test_no_text_breaks_the_reader_or_shows_its_markup(pieces):
    reply = read_reply(AIMessage("".join(pieces)), may_call=True, as_json=True)
    assert "<t" not in reply.text
    assert not reply.text.startswith('{"')


async def test_a_passing_fault_is_tried_again_and_a_lasting_one_is_told_once(tmp_path, endpoint, subtests):
    model, journal = model_at(tmp_path, endpoint, OPENAI_API_KEY="the-real-key")
    faults = {
        "unavailable": 503,
        "not JSON": web.Response(text="<html>"),
        "no choices": web.json_response({"choices": []}),
        "error with status 200": refusal(200, "upstream is down"),
    }
    for case, fault in faults.items():
        with subtests.test(case):
            endpoint.on("hello", fault, "Hi.")
            assert (await model.reply("turn", HELLO, TOOLS)).text == "Hi."
    endpoint.on("hello", refusal(429, "slow down", **{"Retry-After": "0.3"}), "Hi.")
    began = time.monotonic()
    assert (await model.reply("turn", HELLO, TOOLS)).text == "Hi."
    assert time.monotonic() - began >= 0.3
    assert not noted(journal, "tell_operator")

    endpoint.on("hello", lambda _: refusal(401, "bad key the-real-key"))
    for _ in range(3):
        with pytest.raises(ModelUnavailable, match=r"bad key \[secret\]"):
            await model.reply("turn", HELLO, TOOLS)
    assert len(noted(journal, "tell_operator")) == 1


@pytest.mark.parametrize("trouble", ["seconds", "date", "hang"])
async def test_a_provider_that_throttles_or_hangs_is_left_alone(tmp_path, endpoint, trouble):
    model, journal = model_at(tmp_path, endpoint, MODEL_TIMEOUT_SECONDS=0.2 if trouble == "hang" else 60)
    endpoint.delay = 60 * (trouble == "hang")
    wait = "600" if trouble == "seconds" else formatdate(time.time() + 600, usegmt=True)
    endpoint.on("hello", refusal(429, "slow down", **{"Retry-After": wait}), "Hi.")
    for _ in range(3):
        with pytest.raises(ModelUnavailable, match="no answer in" if trouble == "hang" else "slow down"):
            await model.reply("turn", HELLO, TOOLS)
    assert len(endpoint.requests) <= 1
    assert len(noted(journal, "model_usage")) == 1


async def test_the_request_gives_way_to_what_the_endpoint_cannot_take(tmp_path, endpoint):
    model, _ = model_at(tmp_path, endpoint)
    endpoint.on("hello", refusal(400, "This model's maximum context length is 2048 tokens"), "Hi.")
    assert (await model.reply("turn", HELLO, TOOLS, shorter=HELLO[1:])).text == "Hi."
    assert [len(request["messages"]) for request in endpoint.requests] == [2, 1]

    as_json = json.dumps({"calls": [{"name": "goto", "args": {"x": 1}}], "say": ""})
    endpoint.on("hello", refusal(400, "gemma does not support tools"), as_json)
    assert [await model.reply("turn", HELLO, TOOLS) for _ in range(2)] == [GOES, GOES]
    assert ["tools" in request for request in endpoint.requests[2:]] == [True, False, False]
    assert endpoint.requests[-1]["response_format"]["type"] == "json_schema"
    assert "goto(x)" in endpoint.requests[-1]["messages"][0]["content"]

    endpoint.on_drafting(refusal(400, "no vision"))
    with pytest.raises(ModelUnavailable, match="takes no pictures"):
        await model.reply("look", HELLO, images=[b"png"])
    assert model.problem is None


async def test_drafts_go_to_the_stronger_model_and_the_fallback_stands_in(tmp_path, endpoint):
    async with ScriptedModel() as spare:
        named = {"DRAFT_MODEL": "strong", "FALLBACK_MODEL": "spare", "FALLBACK_BASE_URL": spare.url}
        model, journal = model_at(tmp_path, endpoint, **named)
        await model.reply("draft", HELLO)
        endpoint.on("hello", 500)
        spare.on("hello", calls("goto", x=1))
        assert await model.reply("turn", HELLO, TOOLS) == GOES
    assert [each["model"] for each in noted(journal, "model_usage")] == ["strong", "main", "main", "spare"]
    assert "main did not answer" in model.problem
    keys = providers(load_settings(tmp_path / ".env", {**named, "OPENAI_API_KEY": "the-real-key"})[0])
    assert (keys["draft"].key, keys["fallback"].key) == ("the-real-key", None)


# A request uses 110 tokens, and might use about 2,440.
@cases(
    "limit",
    {
        "calls": {"DAILY_MODEL_CALLS": 3},
        "tokens": {"DAILY_MODEL_TOKENS": 2720},
        "cost": {"DAILY_MODEL_COST": 4.79, "MODEL_PRICES": "1000/2000"},
    },
)
async def test_each_limit_holds_across_restarts_until_the_next_day(tmp_path, endpoint, limit):
    clock, answered = SteppedClock(), 0
    for _ in range(6):
        model, journal = model_at(tmp_path, endpoint, clock, **limit)
        answered += isinstance((await asyncio.gather(model.reply("turn", HELLO), return_exceptions=True))[0], Reply)
    assert answered == len(endpoint.requests) == 3
    (told,) = noted(journal, "tell_operator")
    assert next(iter(limit)) in told["text"]
    clock.seconds += 24 * 3600
    assert await model.reply("turn", HELLO) == Reply("")


async def test_a_player_spends_only_their_share_even_all_at_once(tmp_path, endpoint):
    model, _ = model_at(tmp_path, endpoint, DAILY_MODEL_CALLS=8)
    flood = await asyncio.gather(*(model.reply("turn", HELLO, who="Mallory") for _ in range(9)), return_exceptions=True)
    assert Counter(map(type, flood)) == {Reply: 2, OverBudget: 7}
    assert await model.reply("turn", HELLO, who="Alex") == Reply("")


def test_a_limit_on_money_needs_a_price_for_each_model(tmp_path):
    with pytest.raises(UsageError, match="set DRAFT_MODEL_PRICES"):
        load_settings(tmp_path / ".env", {"DAILY_MODEL_COST": "1", "MODEL_PRICES": "1/2", "DRAFT_MODEL": "strong"})
    with pytest.raises(UsageError, match=r"such as 0\.10/0\.50"):
        load_settings(tmp_path / ".env", {"MODEL_PRICES": "cheap"})
