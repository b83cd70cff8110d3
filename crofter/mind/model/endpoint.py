"""One model at one OpenAI-compatible address: the request, what to try again, and when to leave it alone."""

import asyncio
import importlib
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from crofter.core.clock import Clock
from crofter.core.prompts import Prompts
from crofter.core.providers import Provider
from crofter.core.tasks import load_in_thread
from crofter.mind.model.account import METER, NOTHING, Account, Meter
from crofter.mind.model.dialect import Dialect, Form
from crofter.mind.model.errors import Kind, ModelError, diagnose
from crofter.mind.model.notices import Notices
from crofter.mind.model.question import Question, Usage
from crofter.mind.model.replies import Reply, read_reply

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage
    from langchain_openai import ChatOpenAI

# These are wall seconds: a fast practice world does not make a provider faster.
RETRY_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 10
REST_SECONDS = 120
LONGEST_REST_SECONDS = 3600
SHORTER_TOKENS = 512


class Endpoint:
    def __init__(self, provider: Provider, prompts: Prompts, notices: Notices) -> None:
        self.provider = provider
        self.notices = notices
        self.answered: Form | None = None
        """The form of the last request that it took."""
        self.is_own_server = provider.is_local
        """Hosted providers refuse a prompt that is too long, and some leave cached tokens out of their count."""
        self._dialect = Dialect(provider, prompts)
        self._clients: dict[bool, ChatOpenAI] = {}
        self._takes_effort = False
        self._slow_under_way = 0
        self._rests: dict[bool, tuple[float, ModelError]] = {}
        """Until when and why it is left alone, by whether the question is a slow one."""

    async def warm_up(self) -> None:
        await self._client(responses_api=self.provider.is_openai)

    async def ask(self, question: Question, account: Account) -> Reply:
        """Asks once more when the reply is cut off. Raises `ModelError` or `OverBudget`."""
        until, why = self._rests.get(question.slow, (0, None))
        if why and time.monotonic() < until:
            raise ModelError(why.kind, str(why))
        reply, question = await self.send(question, account)
        if not reply.cut:
            return reply
        self.notices.cut_off(question)
        effort = self._dialect.form(question).effort
        easier = replace(question, effort=self._dialect.efforts.below(effort))
        try:
            return (await self.send(replace(easier, most_tokens=2 * question.most_tokens), account))[0]
        except ModelError as failure:
            if not failure.is_rejection:
                raise
        # The model has no more room to give.
        return reply if easier.effort == effort else (await self.send(easier, account))[0]

    async def send(self, question: Question, account: Account) -> tuple[Reply, Question]:
        """Goes on while refusals show a way, and once after a passing fault. Also returns what was asked in the end."""
        waited, wanted, refused = False, question.effort, list[tuple[Question, Form, ModelError]]()
        while True:
            form = self._dialect.form(question)
            try:
                reply = await self._post(question, form, account)
                break
            except ModelError as failure:
                refused.insert(0, (question, form, failure))
                question = self._mended(question, form, failure)
            form = self._dialect.form(question)
            if not (known := next((why for *request, why in refused if request == [question, form]), None)):
                continue
            if known.kind not in (Kind.PASSING, Kind.RATE_LIMIT):
                raise known
            if waited or (known.wait or 0) > LONGEST_WAIT_SECONDS:
                self._rest(known, spare_chat=False)
                raise known
            waited = True
            await asyncio.sleep(known.wait or RETRY_SECONDS)
        if wanted and not question.effort:
            self._dialect.efforts.refused(wanted, "")
        self.answered, self._takes_effort = form, self._takes_effort or bool(form.effort)
        return reply, question

    def _mended(self, question: Question, sent: Form, failure: ModelError) -> Question:
        """What to ask next. The fix may be in the dialect instead, and there may be none."""
        if failure.kind in (Kind.OVERFLOW, Kind.PROMPT_CUT) and question.shorter:
            self.notices.shortened(failure)
            effort = self._dialect.efforts.below(sent.effort)
            return replace(question, messages=question.shorter, shorter=(), most_tokens=SHORTER_TOKENS, effort=effort)
        self._dialect.adapt(question, sent, failure)
        form = self._dialect.form(question)
        if form.as_json and not sent.as_json:
            self.notices.fell_to_json(failure)
        unexplained = failure.kind is Kind.OTHER and failure.is_rejection and form == sent
        # Some servers refuse a field that they do not know without naming it.
        return replace(question, effort=None) if unexplained and sent.effort and not self._takes_effort else question

    def _rest(self, failure: ModelError, *, spare_chat: bool) -> None:
        """A provider that hangs or throttles must not cost each waiting line a wait of its own."""
        rest = time.monotonic() + min(failure.wait or 0, LONGEST_REST_SECONDS), failure
        self._rests |= dict.fromkeys([True] if spare_chat else [True, False], rest)

    async def _client(self, *, responses_api: bool) -> "ChatOpenAI":
        """The import takes seconds, so it happens off the event loop and only for a bot that has a model."""
        if responses_api not in self._clients:
            library = await load_in_thread(importlib.import_module, "crofter.mind.model.chat_client")
            self._clients[responses_api] = await load_in_thread(library.connect, self.provider, responses_api)
        return self._clients[responses_api]

    async def _post(self, question: Question, form: Form, account: Account) -> Reply:
        meter, usage = Meter(account, self._dialect.most_usage(question, form)), None
        metering = METER.set(meter)
        try:
            answer = await self._invoke(question, form)
            usage = _reported(answer)
        except ModelError as failure:
            usage = NOTHING if failure.is_unbilled else None
            raise meter.refusal or failure from None
        finally:
            METER.reset(metering)
            meter.settle(usage)
        self.is_own_server |= answer.response_metadata.get("system_fingerprint") == "fp_ollama"
        if usage and self.is_own_server and _was_cut(question, usage.input_tokens):
            raise ModelError(Kind.PROMPT_CUT, f"its server cut it to {usage.input_tokens:,} tokens")
        return read_reply(answer, may_call=bool(question.tools), as_json=form.as_json)

    async def _invoke(self, question: Question, form: Form) -> "AIMessage":
        client, body = await self._client(responses_api=form.responses_api), self._dialect.body(question, form)
        model = client.bind_tools(body.tools) if body.tools else client
        self._slow_under_way += question.slow
        behind_slow = self._slow_under_way > 0
        try:
            async with Clock.wall_timeout(self.provider.timeout):
                # As `extra_body`, the options go out as they are and the client does not parse the reply for us.
                return await model.ainvoke(body.messages, extra_body=body.options)
        except TimeoutError:
            failure = ModelError(Kind.TIMEOUT, f"no answer in {self.provider.timeout:g} s", wait=REST_SECONDS)
            # A local server may take one request at a time, so chat that waited behind a draft proves nothing either.
            self._rest(failure, spare_chat=behind_slow or self._slow_under_way > 0)
            raise failure from None
        except Exception as error:
            # Whatever a provider sends can surface as any exception of the client library.
            raise diagnose(error, has_images=bool(question.images)) from None
        finally:
            self._slow_under_way -= question.slow


def _reported(answer: "AIMessage") -> Usage | None:
    if not (usage := answer.usage_metadata) or (sent := usage["input_tokens"]) <= 0:
        return None
    # Some providers count thoughts only in the total, in either API.
    return Usage(sent, max(usage["output_tokens"], usage["total_tokens"] - sent, 0))


def _was_cut(question: Question, read: int) -> bool:
    """Ollama cuts a long prompt with no error, and only its count of the tokens that it read shows that."""
    for context in (4096, 8192, 16384, 32768):
        # Older versions fill the context. Newer ones keep half of it, and a few tokens of the start.
        if question.tokens > context and (read in (context - 1, context) or 1 < read - context // 2 <= 4):
            return True
    # No tokenizer gets six letters into a token of ours. A count under a thousand is no context's size.
    return 1000 <= read < sum(len(text) for _, text in question.messages) / 6
