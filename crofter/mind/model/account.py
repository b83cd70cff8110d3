"""Puts each HTTP request to a model, retries and redirects included, to the budget and into the journal."""

import time
from contextvars import ContextVar
from dataclasses import dataclass

from crofter.core.errors import CrofterError
from crofter.core.providers import Provider
from crofter.mind.model.budget import Budget, Charge, Refused, Spending
from crofter.mind.model.question import Usage
from crofter.store.journal import Journal

NOTHING = Usage(0, 0)


class ModelUnavailable(CrofterError):
    """The message is for the operator alone."""


class OverBudget(ModelUnavailable):
    def __init__(self, message: str, payer: str | None = None) -> None:
        super().__init__(message)
        self.payer = payer
        """Whose share is spent; None when the whole budget is."""


@dataclass(frozen=True)
class Account:
    budget: Budget
    journal: Journal
    provider: Provider
    purpose: str
    payer: str | None


class Meter:
    """Counts the HTTP requests that the client library makes of one call. Each stays at `most` unless it is settled."""

    def __init__(self, account: Account, most: Usage) -> None:
        self.refusal: OverBudget | None = None
        """Kept here, since the library wraps whatever its transport raises."""
        self._account = account
        self._most = most
        self._open: Charge | None = None
        self._began = 0.0

    def charge(self) -> None:
        """Before each request. Raises `OverBudget`."""
        self.settle(self._most)
        account = self._account
        try:
            self._open = account.budget.charge(account.payer, self._spending(self._most))
        except Refused as refused:
            if refused.is_news:
                text = f"{refused} Meanwhile its reflexes, chores, !commands and simple phrases still work."
                account.journal.note("tell_operator", topic="budget", text=text)
            self.refusal = OverBudget(str(refused), refused.payer)
            raise self.refusal from None
        self._began = time.monotonic()

    def refund(self) -> None:
        """Only for a request that never left."""
        if self._open:
            self._account.budget.settle(self._open, Spending())
            self._open = None

    def settle(self, usage: Usage | None) -> None:
        """None when nothing says what it used: the provider may have done the whole of the work, and may bill it."""
        if not self._open:
            return
        account, usage = self._account, usage or self._most
        spent, charge, self._open = self._spending(usage), self._open, None
        account.budget.settle(charge, spent)
        used = {
            **vars(usage),
            "seconds": round(time.monotonic() - self._began, 3),
            "cost": spent.cost if account.provider.prices else None,
        }
        account.journal.note(
            "model_usage", purpose=account.purpose, model=account.provider.model, who=account.payer, **used
        )

    def _spending(self, usage: Usage) -> Spending:
        price_in, price_out = self._account.provider.prices or (0, 0)
        sent, received = usage.input_tokens, usage.output_tokens
        return Spending(calls=1, tokens=sent + received, cost=(sent * price_in + received * price_out) / 1e6)


METER: ContextVar[Meter] = ContextVar("meter")
"""That of the call under way. Without one, the transport sends nothing."""
