"""Whatever form a reasoning model's reply takes, its thoughts stay out of what is said."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crofter.core.providers import providers
from crofter.core.settings import load_settings
from crofter.core.values import Call
from crofter.mind.model.chat_client import connect
from crofter.mind.model.replies import Reply, read_reply
from tests.support.cases import cases

ANSWER, SECRET = "I am well.", "Hmm, secret."
TAGS = [
    *((f"<{name}>", f"</{name}>") for name in ("think", "THINK", "thinking", "thought", "reasoning", "seed:think")),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel>thought\n", "<channel|>"),
]
ANALYSIS = f"<|channel|>analysis<|message|>{SECRET}<|end|><|start|>assistant"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """From the message of a chat completion to the reply."""
    named = load_settings(tmp_path_factory.mktemp("home") / ".env", {"OPENAI_BASE_URL": "http://127.0.0.1:1/v1"})[0]
    client = connect(providers(named)["main"], False)

    def read(content, finish="stop", **fields):
        body = {"choices": [{"message": {"content": content, **fields}, "finish_reason": finish}]}
        (generation,) = client._create_chat_result(body).generations
        generation.message.response_metadata = generation.generation_info
        return read_reply(generation.message, may_call=True)

    return read


@cases(
    "content",
    {
        "closed twice": f"one</think>two</think>{ANSWER}",
        "nested": f"<think>a<think>b</think>c</think>\n\n{ANSWER}",
        "never closed": f"{ANSWER} <think>And if they ask again",
        "answer tags": f"<think>a</think><answer>{ANSWER}</answer><|im_end|>",
        "channels": f"{ANALYSIS}<|channel|>final<|message|>{ANSWER}<|return|>",
        "channels without a start": f"{SECRET}<|end|><|start|>assistant<|channel|>final<|message|>{ANSWER}",
        "channels without tokens": f"analysisThe player greets me.assistantfinal{ANSWER}",
        "inside JSON": f'{{"calls": [], "say": "<think>a</think>{ANSWER}"}}',
        "thinking parts": [
            {"type": "thinking", "thinking": [{"type": "text", "text": SECRET}]},
            {"type": "text", "text": ANSWER},
        ],
        "reasoning parts": [
            {"type": "reasoning", "text": SECRET},
            {"type": "text", "text": SECRET, "thought": True},
            ANSWER,
        ],
    },
)
def test_only_the_answer_is_left(read, content):
    assert read(content) == Reply(ANSWER)


@pytest.mark.parametrize("words", ["I think so.", "3 < 4, and I <3 you", "analysis is hard", "<Alex> said so"])
def test_plain_words_are_left_whole(read, words):
    assert read(words) == Reply(words)


def test_thoughts_alone_are_told_from_silence_and_calls_are_read_or_garbled(read, subtests):
    for case, reply in {
        "reasoning_content": read(None, reasoning_content=SECRET),
        "reasoning": read("", reasoning=SECRET),
        "never closed": read(f"<think>{SECRET}"),
        "never opened": read(f"{SECRET}</think>"),
        "channel": read(ANALYSIS),
        "channel without tokens": read("analysisThe player greets me."),
        "redacted": read([{"type": "redacted_thinking", "data": "AAAA"}]),
    }.items():
        with subtests.test(case):
            assert reply == Reply("", only_thought=True)
    assert read("", reasoning=None) == Reply("")
    call = '<|channel|>commentary to=functions.goto <|constrain|>json<|message|>{"x": 1}<|call|>'
    assert read(ANALYSIS + call) == Reply("", (Call("goto", {"x": 1}),))
    assert read(f'<think><tool_call>{{"name": "stop"}}</tool_call></think>{ANSWER}') == Reply(ANSWER)
    for unread in ('[TOOL_CALLS]goto[ARGS]{"x": 1}', "<｜tool▁calls▁begin｜>goto", "<function=goto>"):
        with subtests.test(unread):
            assert read(unread) == Reply("", garbled=True)
    assert read(None, "content_filter").refusal


blocks = st.recursive(
    st.sampled_from([SECRET, "", f"\n{SECRET}\n"]),
    lambda inner: st.builds(
        lambda tag, parts: tag[0] + "".join(parts) + tag[1], st.sampled_from(TAGS), st.lists(inner)
    ),
    max_leaves=6,
)
closed = st.builds(lambda tag, inner: tag[0] + inner + tag[1], st.sampled_from(TAGS), blocks)
unopened = st.builds(lambda tag, inner: inner + tag[1], st.sampled_from(TAGS), blocks)
unclosed = st.builds(lambda tag, inner: tag[0] + inner, st.sampled_from(TAGS), blocks)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(closed | unopened, max_size=4), st.lists(closed | unclosed, max_size=2), st.data())
def test_any_thoughts_round_an_answer_leave_the_answer_and_any_cut_leaves_nothing(read, before, after, data):
    whole = "".join([*before, ANSWER, *after])
    assert read(whole) == Reply(ANSWER)
    split = data.draw(st.integers(0, len(whole)))
    assert read([{"type": "text", "text": part} for part in (whole[:split], whole[split:])]) == Reply(ANSWER)
    assert read(whole[:split], "length") == Reply("", garbled=True, cut=True)
    if thoughts := "".join([*before, *after]):
        assert read(thoughts) == Reply("", only_thought=True)
