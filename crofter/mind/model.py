"""The language model as the rest of Crofter sees it: within the budget, with a fallback, and keeping secrets."""

import math
from collections.abc import Sequence
from functools import partial

from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.prompts import Prompts
from crofter.core.providers import Provider, providers
from crofter.core.secrets import Secrets
from crofter.core.settings import Settings
from crofter.core.values import Call, Json
from crofter.mind.budget import CHATTER, IDLE, Budget, Spending
from crofter.mind.endpoint import Endpoint, Message, Question, Trouble, Usage
from crofter.mind.replies import Reply
from crofter.store.journal import Journal

__all__ = ["Message", "Model", "ModelUnavailable", "OverBudget", "Reply"]

DRAFTING = ("contract", "draft")
# A reasoning model spends most of these before its first word.
MOST_TOKENS, MOST_DRAFT_TOKENS = 2048, 8192
TELL_AGAIN_SECONDS = 6 * 3600
_OWN_LIFE = ("idle", "direction", "narration")


class ModelUnavailable(CrofterError):
    """The message is for the operator alone."""


class OverBudget(ModelUnavailable):
    def __init__(self, message: str, payer: str | None = None) -> None:
        super().__init__(message)
        self.payer = payer
        """Whose share is spent; None when the whole budget is."""


class Model:
    def __init__(
        self, settings: Settings, journal: Journal, secrets: Secrets, prompts: Prompts, budget: Budget, clock: Clock
    ) -> None:
        self.endpoints = {role: Endpoint(provider, prompts) for role, provider in providers(settings).items()}
        self.name = self.endpoints["main"].provider.model
        self._journal = journal
        self._secrets = secrets
        self._budget = budget
        self._clock = clock
        self._problems: dict[Endpoint, str] = {}
        self._told_at: dict[Endpoint, float] = {}

    @staticmethod
    def is_set_up(settings: Settings) -> bool:
        return bool(settings.openai_api_key or settings.openai_base_url)

    @property
    def problem(self) -> str | None:
        """Why an endpoint's last request failed, as a sentence for the operator."""
        return next(iter(self._problems.values()), None)

    async def warm_up(self) -> None:
        await self.endpoints["main"].warm_up()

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
        hide = self._secrets.hide_within
        drafting = purpose.endswith(DRAFTING)
        question = Question(
            hide(messages), tools, images, MOST_DRAFT_TOKENS if drafting else MOST_TOKENS, hide(shorter)
        )
        payer = who or (CHATTER if purpose == "chatter" else IDLE if purpose.startswith(_OWN_LIFE) else None)
        failures = []
        for role in ("draft", "main", "fallback") if drafting else ("main", "fallback"):
            if not (endpoint := self.endpoints.get(role)):
                continue
            wanted = _spending(endpoint.provider, question.tokens, 0)
            self._check_budget(payer, wanted)
            try:
                with self._budget.held(payer, wanted):
                    reply = await endpoint.ask(question, partial(self._charge, endpoint, purpose, payer))
            except Trouble as trouble:
                failures.append(self._failed(endpoint, purpose, trouble, has_images=bool(images)))
                continue
            if self._problems.pop(endpoint, None):
                self._journal.note("model_recovered", model=endpoint.provider.model)
            return Reply(
                hide(reply.text), tuple(Call(*hide([each.action, each.args])) for each in reply.calls), reply.garbled
            )
        raise ModelUnavailable(failures[0])

    def _check_budget(self, payer: str | None, wanted: Spending) -> None:
        if limit := self._budget.exceeded(None, wanted):
            message = f"Today's model budget is spent ({limit})."
            if self._budget.stop(limit):
                text = f"{message} Until midnight the bot lives on reflexes, chores, !commands and plain summons."
                self._journal.note("tell_operator", topic="budget", text=text)
            raise OverBudget(message)
        if payer and (limit := self._budget.exceeded(payer, wanted)):
            raise OverBudget(f"Today's share of {limit} is spent for {payer}.", payer)

    def _charge(self, endpoint: Endpoint, purpose: str, payer: str | None, usage: Usage) -> None:
        provider = endpoint.provider
        spent = _spending(provider, usage.input_tokens, usage.output_tokens)
        self._budget.charge(payer, spent)
        used = {**vars(usage), "seconds": round(usage.seconds, 3), "cost": spent.cost if provider.prices else None}
        self._journal.note("model_usage", purpose=purpose, model=provider.model, who=payer, **used)

    def _failed(self, endpoint: Endpoint, purpose: str, trouble: Trouble, *, has_images: bool) -> str:
        provider, cause = endpoint.provider, " ".join(self._secrets.hide(str(trouble)).split())[:300]
        if has_images and trouble.is_rejection:
            return f"The model {provider.model} takes no pictures ({cause})."
        problem = f"The model {provider.model} did not answer ({cause}); check {provider.remedy}."
        self._journal.note("model_failed", purpose=purpose, problem=problem)
        # Once for an outage, and not at each turn of a provider that comes and goes.
        now = self._clock.monotonic()
        if endpoint not in self._problems and now - self._told_at.get(endpoint, -math.inf) > TELL_AGAIN_SECONDS:
            self._told_at[endpoint] = now
            self._journal.note("tell_operator", topic="model", text=problem)
        self._problems[endpoint] = problem
        return problem


def _spending(provider: Provider, sent: int, received: int) -> Spending:
    price_in, price_out = provider.prices or (0, 0)
    return Spending(calls=1, tokens=sent + received, cost=(sent * price_in + received * price_out) / 1e6)
