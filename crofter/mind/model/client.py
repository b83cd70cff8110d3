"""The language model as the rest of Crofter sees it: within the budget, with a fallback, and keeping secrets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from crofter.core.clock import Clock
from crofter.core.prompts import Prompts
from crofter.core.providers import efforts, providers
from crofter.core.secrets import Secrets
from crofter.core.settings import Settings
from crofter.core.text import well_formed
from crofter.core.values import Call, Json
from crofter.mind.model.account import Account, ModelUnavailable, OverBudget
from crofter.mind.model.budget import CHATTER, IDLE, Budget
from crofter.mind.model.endpoint import Endpoint
from crofter.mind.model.errors import Kind, ModelError
from crofter.mind.model.notices import Notices
from crofter.mind.model.question import Message, Question
from crofter.mind.model.replies import Reply
from crofter.store.journal import Journal

__all__ = ["Message", "Model", "ModelUnavailable", "OverBudget", "Reply"]

DRAFTING = ("contract", "draft")
# Reasoning counts against these too.
MOST_TOKENS, MOST_DRAFT_TOKENS = 2048, 8192
# The least that the Responses API takes.
_PROBE_TOKENS = 16
_OWN_LIFE = ("idle", "direction", "narration")


class Model:
    def __init__(
        self, settings: Settings, journal: Journal, secrets: Secrets, prompts: Prompts, budget: Budget, clock: Clock
    ) -> None:
        self.endpoints = {
            role: Endpoint(provider, prompts, Notices(provider, journal, secrets, clock))
            for role, provider in providers(settings).items()
        }
        self.main = self.endpoints["main"]
        self.name = self.main.provider.model
        self._chat_effort, self._draft_effort = efforts(settings)
        self._journal = journal
        self._secrets = secrets
        self._budget = budget

    @staticmethod
    def is_set_up(settings: Settings) -> bool:
        return bool(settings.openai_api_key or settings.openai_base_url)

    @property
    def problem(self) -> str | None:
        """Why an endpoint's last request failed, as a sentence for the operator."""
        return next(filter(None, (each.notices.problem for each in self.endpoints.values())), None)

    async def warm_up(self) -> None:
        for endpoint in self.endpoints.values():
            if endpoint.provider.is_openai and endpoint.provider.shutdown_notice:
                endpoint.notices.failed("start", ModelError(Kind.NO_MODEL, "shut down"))
        await self.main.warm_up()

    async def reply(
        self,
        purpose: str,
        messages: Sequence[Message],
        tools: Sequence[Json] = (),
        *,
        who: str | None = None,
        images: Sequence[bytes] = (),
        shorter: Sequence[Message] = (),
    ) -> Reply:
        """Raises `ModelUnavailable` when no endpoint answers or the budget is spent.

        `who` is the player whose share pays. `images` are PNG files, shown with the last message. `shorter` is sent
        instead when `messages` overflow the model's context.
        """
        hide, drafting = self._fit_to_pass_on, purpose.endswith(DRAFTING)
        most_tokens, effort = (MOST_DRAFT_TOKENS, self._draft_effort) if drafting else (MOST_TOKENS, self._chat_effort)
        slow = drafting or purpose == "design" or bool(images)
        question = Question(hide(messages), tools, images, most_tokens, effort, hide(shorter), slow)
        payer = who or (CHATTER if purpose == "chatter" else IDLE if purpose.startswith(_OWN_LIFE) else None)
        failures = []
        for role in ("draft", "main", "fallback") if drafting else ("main", "fallback"):
            if not (endpoint := self.endpoints.get(role)):
                continue
            try:
                reply = await endpoint.ask(question, self._account(endpoint, purpose, payer))
            except ModelError as failure:
                failures.append(endpoint.notices.failed(purpose, failure))
                continue
            endpoint.notices.answered()
            calls = tuple(Call(*hide([each.action, each.args])) for each in reply.calls)
            return replace(reply, text=hide(reply.text), calls=calls, refusal=endpoint.notices.shown(reply.refusal))
        raise ModelUnavailable(failures[0])

    async def probe(self, endpoint: Endpoint, prompt: str) -> None:
        """Has the endpoint read a prompt, and wants no reply. Raises `ModelUnavailable`."""
        question = Question([("user", prompt)], (), (), _PROBE_TOKENS, slow=True)
        try:
            await endpoint.send(question, self._account(endpoint, "doctor", None))
        except ModelError as failure:
            raise ModelUnavailable(endpoint.notices.explain(failure)) from None

    def _fit_to_pass_on(self, data: Any) -> Any:
        return well_formed(self._secrets.hide_within(data))

    def _account(self, endpoint: Endpoint, purpose: str, payer: str | None) -> Account:
        return Account(self._budget, self._journal, endpoint.provider, purpose, payer)
