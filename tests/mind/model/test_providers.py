"""Each provider's ways and refusals, met by the model client, `init`, `doctor` and the real bot."""

import asyncio
import json

import pytest

from crofter.core.providers import Provider as Address
from crofter.core.providers import providers
from crofter.core.settings import load_settings
from crofter.core.values import Call
from crofter.mind.model.client import ModelUnavailable, OverBudget, Reply
from tests.mind import providers as stand_in
from tests.mind.parts import model_at, noted
from tests.mind.providers import HARD, Answer, Ollama, OpenAI, Refused, invalid
from tests.support.cases import cases
from tests.support.home import NAME

HELLO = [("system", "Rules."), ("user", "hello")]
TALK = [("system", "Rules."), ("user", "earlier"), ("assistant", "(noted)"), ("user", "hello")]
PUZZLE = [("user", HARD)]
TOOLS = [{"type": "function", "function": {"name": "goto", "parameters": {"type": "object", "properties": {"x": {}}}}}]
GO, GOES = Answer(calls={"goto": {"x": 1}}), Reply("", (Call("goto", {"x": 1}),))


@pytest.fixture
async def openai(monkeypatch):
    """Taken for OpenAI's own address."""
    monkeypatch.setattr(Address, "is_openai", True)
    async with OpenAI() as openai:
        yield openai


def told(journal):
    return [each["text"] for each in noted(journal, "tell_operator")]


def efforts(provider):
    return [body.get("reasoning_effort") or body.get("reasoning", {}).get("effort") for _, body in provider.requests]


def test_only_openais_own_address_begins_with_the_responses_api(tmp_path):
    def main(**named):
        return providers(load_settings(tmp_path / ".env", named)[0])["main"]

    assert (main().model, main().is_openai) == ("gpt-6-luna", True)
    assert main(OPENAI_BASE_URL="https://eu.api.openai.com/v1/").is_openai
    assert not main(OPENAI_BASE_URL="https://api.openai.com.example.org/v1").is_openai
    assert main(OPENAI_BASE_URL="https://openrouter.ai/api/v1").model == "openai/gpt-6-luna"


async def test_openai_gets_tools_pictures_and_schemas_through_the_responses_api_and_keeps_nothing(tmp_path, openai):
    model, journal = model_at(tmp_path, openai, MODEL="")
    assert await model.reply("draft", TALK) == Reply("Hi.")
    assert await model.reply("look", HELLO, images=[b"png"]) == Reply("Hi.")
    openai.answer = GO
    assert await model.reply("turn", TALK, TOOLS) == GOES
    # In strict mode, which is that API's default, a model must make up every optional argument.
    assert openai.requests[-1][1]["tools"][0]["strict"] is False
    openai.answer = Answer(json.dumps({"calls": [{"name": "goto", "args": {"x": 1}}], "say": ""}))
    assert await model_at(tmp_path, openai, MODEL="", MODEL_OUTPUT="json")[0].reply("turn", TALK, TOOLS) == GOES
    assert openai.requests[-1][1]["text"]["format"]["type"] == "json_schema"
    assert [path for path, _ in openai.requests] == ["responses"] * 4
    assert efforts(openai) == ["medium", "low", "low", "low"]
    assert not openai.stored
    assert not told(journal)


@cases(
    "settings, sent",
    {
        "high": ({"MODEL": "gpt-6-luna", "MODEL_REASONING": "High"}, ["high", "high"]),
        "none and default": (
            {"MODEL": "gpt-6-luna", "MODEL_REASONING": "none", "DRAFT_REASONING": "default"},
            ["none", None],
        ),
        "none is refused": ({"MODEL": "gpt-6-astra", "MODEL_REASONING": "none"}, ["none", "low", "low"]),
        "no reasoning": ({"MODEL": "gpt-4.1-mini"}, ["low", None, None]),
    },
)
async def test_the_effort_is_the_nearest_that_the_model_takes(tmp_path, openai, settings, sent):
    model, journal = model_at(tmp_path, openai, **settings)
    assert [(await model.reply(purpose, HELLO)).text for purpose in ("turn", "draft")] == ["Hi.", "Hi."]
    assert efforts(openai) == sent
    assert len(noted(journal, "model_usage")) == len(sent)


async def test_an_effort_that_is_refused_without_a_word_is_given_up_only_if_that_helps(tmp_path):
    class Curt(stand_in.Provider):
        def check(self, body):
            if "reasoning_effort" in body:
                raise invalid("Invalid request")

    async with Curt() as curt:
        model, _ = model_at(tmp_path, curt)
        curt.fault = invalid("Invalid request")
        with pytest.raises(ModelUnavailable, match="Invalid request"):
            await model.reply("turn", HELLO)
        curt.fault = None
        assert [(await model.reply("turn", HELLO)).text for _ in range(2)] == ["Hi.", "Hi."]
        assert efforts(curt) == ["low", None, "low", None, None]


async def test_behind_a_gateway_without_the_responses_api_tools_go_without_reasoning_or_the_cause_is_told(tmp_path):
    async with stand_in.Gateway(GO) as gateway:
        model, _ = model_at(tmp_path, gateway, MODEL="gpt-6-luna")
        assert await model.reply("turn", HELLO, TOOLS) == GOES
        gateway.requests.clear()
        assert await model.reply("turn", HELLO, TOOLS) == GOES
        await model.reply("draft", HELLO)
        assert efforts(gateway) == ["none", "medium"]
        with pytest.raises(ModelUnavailable, match="needs the Responses API"):
            await model_at(tmp_path, gateway, MODEL="gpt-6-astra")[0].reply("turn", HELLO, TOOLS)
        assert not any("response_format" in body for _, body in gateway.requests)


@cases(
    "complaint, falls",
    {
        "no endpoint with tools": (
            Refused(404, "No endpoints found that support tool use. Try disabling 'goto'.", code=404),
            True,
        ),
        "needs jinja": (Refused(500, "tools param requires --jinja flag", type="server_error"), True),
        "needs auto tool choice": (
            invalid('"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'),
            True,
        ),
        "no tool calling": (invalid("`tool calling` is not supported with this model"), True),
        "no function calling": (invalid("Function calling is not enabled for models/gemma-3-27b-it"), True),
        "unsupported parameter": (invalid("Unsupported parameter: 'tools' is not supported with this model."), True),
        "bad schema": (invalid("Invalid schema for function 'goto': 'required' is required to be supplied"), False),
        "missing name": (invalid("Missing required parameter: 'tools[0].name'."), False),
        "unsupported keyword": (invalid("tools.0.function.parameters: the keyword anyOf is not supported"), False),
        "not with reasoning": (invalid("Tools are not supported with reasoning enabled"), False),
        "rate limit": (Refused(429, "Your plan does not support tools at this rate"), False),
    },
)
async def test_it_falls_to_json_only_for_want_of_tools_and_says_so(tmp_path, monkeypatch, complaint, falls):
    class Toolless(stand_in.Provider):
        def check(self, body):
            if "tools" in body:
                raise complaint

    monkeypatch.setattr("crofter.mind.model.endpoint.RETRY_SECONDS", 0)
    async with Toolless() as provider:
        model, journal = model_at(tmp_path, provider)
        (reply,) = await asyncio.gather(model.reply("turn", HELLO, TOOLS), return_exceptions=True)
    (notice,) = told(journal)
    assert complaint.error["message"] in notice
    assert (reply == Reply("Hi."), "acts by JSON" in notice) == (falls, falls)


async def test_a_reply_that_reasoning_has_emptied_is_asked_for_again_within_the_budget(tmp_path, openai):
    model, journal = model_at(tmp_path, openai, MODEL="", DAILY_MODEL_CALLS=5)
    assert [(await model.reply(purpose, PUZZLE)).text for purpose in ("turn", "draft")] == ["Hi.", "Hi."]
    assert efforts(openai) == ["low", "none", "medium", "low"]
    assert [each["output_tokens"] for each in noted(journal, "model_usage")] == [2048, 10, 8192, 3010]
    (notice,) = told(journal)
    assert "MODEL_REASONING" in notice
    with pytest.raises(OverBudget):
        await model.reply("turn", PUZZLE)
    assert len(openai.requests) == 5


async def test_a_model_that_cannot_think_less_gets_more_room_and_one_with_no_more_room_thinks_less(tmp_path):
    class Cramped(stand_in.Provider):
        def check(self, body):
            if body["max_tokens"] > 8192:
                raise invalid("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]")

    async with stand_in.Gemini() as gemini, Cramped() as cramped:
        model, journal = model_at(tmp_path, gemini)
        assert (await model.reply("turn", PUZZLE)).text == "Hi."
        # Gemini's thoughts are only in its total.
        assert [each["output_tokens"] for each in noted(journal, "model_usage")] == [2048, 0, 3010]
        assert (await model_at(tmp_path, cramped)[0].reply("draft", PUZZLE)).text == "Hi."


async def test_a_slow_draft_rests_the_endpoint_for_drafts_alone(tmp_path):
    async with stand_in.Provider() as provider:
        model, _ = model_at(tmp_path, provider, MODEL_TIMEOUT_SECONDS=2)
        await model.warm_up()
        provider.hangs_on = HARD
        # A server that takes one request at a time keeps chat waiting too.
        both = await asyncio.gather(model.reply("draft", PUZZLE), model.reply("turn", PUZZLE), return_exceptions=True)
        assert all("raise MODEL_TIMEOUT_SECONDS" in str(each) for each in both)
        assert (await model.reply("turn", HELLO)).text == "Hi."
        with pytest.raises(ModelUnavailable, match="no answer in 2 s"):
            await model.reply("draft", HELLO)


QUOTA = "You exceeded your current quota, please check your plan and billing details."
RETRY_INFO = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "45s"}
PER_DAY = {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]}


@cases(
    "kind, fault, words",
    {
        "OpenAI credit": (
            OpenAI,
            Refused(429, QUOTA, type="insufficient_quota", code="insufficient_quota"),
            "out of credit.*add credit",
        ),
        "DeepSeek credit": (
            stand_in.DeepSeek,
            Refused(402, "Insufficient Balance", type="unknown_error"),
            "out of credit",
        ),
        "Anthropic credit": (
            stand_in.Anthropic,
            invalid("Your credit balance is too low to access the Anthropic API."),
            "out of credit",
        ),
        "Gemini rate": (
            stand_in.Gemini,
            Refused(429, QUOTA, code=429, details=[RETRY_INFO]),
            rf"rate limit \({QUOTA}\); wait",
        ),
        "Gemini daily quota": (
            stand_in.Gemini,
            Refused(429, QUOTA, details=[PER_DAY, RETRY_INFO | {"retryDelay": "3s"}]),
            "rate limit",
        ),
        "Gemini bad key": (
            stand_in.Gemini,
            Refused(400, "API key not valid. Please pass a valid API key."),
            r"key \(API key not.*_KEY",
        ),
        "Gemini expired key": (stand_in.Gemini, Refused(200, "API key expired.", code=400), r"key \(API key expired"),
        "Gemini unknown model": (
            stand_in.Gemini,
            Refused(404, "models/main is not found for API version v1main"),
            "not served.*set MODEL",
        ),
        "OpenRouter credit": (
            stand_in.OpenRouter,
            Refused(200, "Provider returned error", code=402, metadata={"raw": "Pay"}),
            "credit.*Pay",
        ),
        "Ollama unknown model": (Ollama, None, "try pulling it first.*set MODEL"),
        "OpenAI retired model": (
            OpenAI,
            invalid("The model `main` has been deprecated", status=404),
            "no longer.*a current model",
        ),
    },
)
async def test_a_lasting_refusal_is_sent_once_and_told_with_its_remedy(tmp_path, kind, fault, words):
    async with kind() as provider:
        provider.fault = fault
        # A picture is not to blame for any of these.
        with pytest.raises(ModelUnavailable, match=words):
            await model_at(tmp_path, provider)[0].reply("look", HELLO, images=[b"png"])
        assert len(provider.requests) == 1


@pytest.mark.parametrize("kind", [stand_in.OpenRouter, stand_in.LlamaCpp])
async def test_a_refused_picture_is_no_outage(tmp_path, kind):
    async with kind() as provider:
        model, journal = model_at(tmp_path, provider)
        with pytest.raises(ModelUnavailable, match="takes no pictures"):
            await model.reply("look", HELLO, images=[b"png"])
        assert (len(provider.requests), model.problem, told(journal)) == (1, None, [])


async def test_a_home_that_names_a_model_that_is_gone_is_told_at_the_start(tmp_path, openai):
    model, journal = model_at(tmp_path, openai, MODEL="gpt-5-mini")
    await model.warm_up()
    assert "shut down gpt-5-mini on 11 December 2026; set MODEL=gpt-6-luna" in model.problem
    with pytest.raises(ModelUnavailable, match="set MODEL=gpt-6-luna"):
        await model.reply("turn", HELLO, TOOLS)
    assert (told(journal), len(openai.requests)) == ([model.problem], 1)


async def test_deepseek_gets_its_reasoning_field_and_anthropic_a_strict_schema(tmp_path):
    as_json = Answer(json.dumps({"calls": [{"name": "goto", "args": '{"x": 1}'}], "say": ""}))
    async with stand_in.DeepSeek(GO) as deepseek, stand_in.Anthropic(as_json) as anthropic:
        for provider, output in ((deepseek, "auto"), (anthropic, "json")):
            model, journal = model_at(tmp_path, provider, MODEL_OUTPUT=output)
            assert [await model.reply("turn", TALK, TOOLS) for _ in range(2)] == [GOES, GOES]
            assert (efforts(provider), told(journal)) == (["low"] * 3, [])
        assert anthropic.requests[-1][1]["response_format"]["json_schema"]["strict"]


async def test_a_refusal_in_its_own_field_is_not_asked_again(tmp_path):
    async with stand_in.Provider(Answer(refusal="I can't help with that.")) as provider:
        assert await model_at(tmp_path, provider)[0].reply("turn", HELLO) == Reply(
            "", refusal="I can't help with that."
        )
        assert len(provider.requests) == 1


@pytest.mark.parametrize("halves", [True, False])
async def test_ollamas_silent_cut_is_noticed_and_a_prompt_that_fits_is_not_taken_for_one(tmp_path, halves):
    async with Ollama() as ollama:
        ollama.halves = halves
        model, journal = model_at(tmp_path, ollama, MODEL="qwen3:8b")
        for tokens in range(2040, 2056):
            assert (await model.reply("turn", [("user", "dig " * tokens)])).text == "Hi."
        long = [("user", "dig " * 4500)]
        with pytest.raises(ModelUnavailable, match=r"only part of the prompt.*OLLAMA_CONTEXT_LENGTH=16384"):
            await model.reply("draft", long)
        assert (await model.reply("turn", long, shorter=HELLO)).text == "Hi."
        assert ollama.requests[-1][1]["messages"][-1]["content"] == "hello"
        assert len(noted(journal, "model_usage")) == len(ollama.requests)
        assert len(told(journal)) == 1


# The real program


async def test_the_bot_converses_and_acts_through_the_responses_api(world, home):
    said = {
        "how are you": Answer("one</think>two</think>I am well."),
        "walk over": Answer("On my way.", {"goto": {"x": 6, "y": 64, "z": -9}}),
        "be rude": Answer(refusal="I'm sorry, I can't assist with that."),
        HARD: Answer("Forty-two."),
        "had only reasoning": Answer("Here I am."),
        "still there": Answer("<think>They ask if I am"),
        "echo": Answer(calls={"do": {"name": "say", "args": {"text": "<think>Aloud?</think>Echo."}}}),
    }

    def answer(message):
        if message.startswith('{"record"'):
            return Answer("No claim.\nPASS")
        return next((each for words, each in said.items() if words in message.split("<chat>")[-1]), Answer())

    async with OpenAI(answer) as openai:
        home.use_world(world)
        await home.start(OPENAI_BASE_URL=openai.url, CHAT_RATE_LIMIT_PER_MIN=600, NARRATION="off")
        alex = await world.add_player("Alex", at=(10, 64, 0))
        await home.sees("Alex")
        for line, heard in {
            "how are you?": "I am well.",
            "be rude": "I'd rather not answer that.",
            HARD: "Forty-two.",
            "still there?": "Here I am.",
            "echo": "Echo.",
        }.items():
            await alex.say(f"{NAME}, {line}")
            assert (await alex.hears(sender=NAME)).text == heard
        del said["had only reasoning"]
        await alex.say(f"{NAME}, well?")
        assert "nothing to say" in (await alex.hears(sender=NAME)).text
        await alex.say(f"{NAME}, walk over to 6 64 -9")
        await world.sees_arrive(NAME, (6, 64, -9), radius=2)
    # This address is not OpenAI's, so it takes the model's own refusal to find the way.
    paths = [path for path, _ in openai.requests]
    assert set(paths[paths.index("responses") :]) == {"responses"}
    assert {"goto", "escalate"} <= {tool["name"] for tool in openai.requests[-1][1]["tools"]}
    assert not openai.stored
    assert len(home.journal("model_usage")) == len(paths)


async def test_doctor_says_how_the_model_acts_and_what_will_go_wrong(home):
    async def doctor(provider, **settings):
        printed = await home.cli("doctor", OPENAI_BASE_URL=provider.url, **settings)
        return printed.status, " ".join(printed.out.split())

    ready = Answer(calls={"ready": {}})
    async with OpenAI(ready) as openai, Ollama(Answer('{"calls": [{"name": "ready"}], "say": ""}')) as ollama:
        status, shown = await doctor(openai)
        assert (status, "shut down" in shown) == (0, False)
        assert "gpt-6-luna answers and acts (tool calls through the Responses API, reasoning effort low)" in shown
        status, shown = await doctor(openai, MODEL="gpt-5-mini", FALLBACK_MODEL="gpt-4.1-mini", DRAFT_MODEL="gone")
        assert (status, "Remedy: set MODEL=gpt-6-luna" in shown) == (1, True)
        assert "warning model The draft model cannot be used. The model gone is not served there" in shown
        assert "warning model gpt-4.1-mini will be shut down on 2099-03-01 Remedy: set FALLBACK_MODEL" in shown

        status, shown = await doctor(ollama, MODEL="gemma3")
        assert (status, "warning model The model gemma3 has no tool calls" in shown) == (0, True)
        assert "cut it to 2,050 tokens) Remedy: start Ollama with OLLAMA_CONTEXT_LENGTH=16384" in shown
        ollama.context = 16384
        status, shown = await doctor(ollama, MODEL="gemma3", MODEL_OUTPUT="json")
        assert "(JSON replies through chat completions, no reasoning effort set) ok context" in shown


async def test_init_offers_the_models_that_the_endpoint_lists(home, tmp_path):
    async def init(folder, url, *choices):
        answers = ["", "", "", url, "", *choices, *[""] * 5]
        made = await home.cli("init", tmp_path / folder, stdin="\n".join(answers) + "\n")
        return load_settings(tmp_path / folder / ".env", {})[0].model, " ".join(made.err.split())

    async with OpenAI() as openai:
        chosen, shown = await init("numbered", openai.url, "9", "2")
        assert "1 gpt-6-luna 2 gpt-6-astra 3 gpt-4.1-mini (shuts down on 2099-03-01) Model" in shown
        assert (chosen, "from 1 to 3" in shown) == ("gpt-6-astra", True)
        assert (await init("usual", openai.url, ""))[0] == "gpt-6-luna"
        chosen, shown = await init("unlisted", f"{openai.url}/elsewhere", "mine")
        assert (chosen, "gave no list" in shown) == ("mine", True)
