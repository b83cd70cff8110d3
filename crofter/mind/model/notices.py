"""What the operator is told of one endpoint: each kind of news once, and not at every turn."""

import math

from crofter.core.clock import Clock
from crofter.core.providers import Provider
from crofter.core.secrets import Secrets
from crofter.mind.model.errors import Kind, ModelError, explain
from crofter.mind.model.question import Question
from crofter.store.journal import Journal

TELL_AGAIN_SECONDS = 6 * 3600


class Notices:
    def __init__(self, provider: Provider, journal: Journal, secrets: Secrets, clock: Clock) -> None:
        self.problem: str | None = None
        """Why the last request failed."""
        self.json_mode: str | None = None
        """Why the model acts by JSON, when no setting says so."""
        self._provider = provider
        self._journal = journal
        self._secrets = secrets
        self._clock = clock
        self._kind: Kind | None = None
        self._told_at: dict[object, float] = {}

    def failed(self, purpose: str, failure: ModelError) -> str:
        """Returns the cause and the remedy."""
        problem = self.explain(failure)
        if failure.kind is Kind.PICTURE:
            return problem
        self._journal.note("model_failed", purpose=purpose, problem=problem)
        if failure.kind is not self._kind:
            self._tell(failure.kind, problem)
        self.problem, self._kind = problem, failure.kind
        return problem

    def answered(self) -> None:
        if self.problem:
            self._journal.note("model_recovered", model=self._provider.model)
        self.problem = self._kind = None

    def shortened(self, failure: ModelError) -> None:
        self._tell(failure.kind, self.explain(failure))

    def cut_off(self, question: Question) -> None:
        text = (
            f"The model {self._provider.model} used all {question.most_tokens:,} tokens of a reply, reasoning "
            "included, so it is asked again with more room and less effort; if that is common, lower MODEL_REASONING "
            "or DRAFT_REASONING."
        )
        self._tell("cut_off", text)

    def fell_to_json(self, failure: ModelError) -> None:
        self.json_mode = (
            f"The model {self._provider.model} has no tool calls ({self.shown(str(failure))}), so it acts by JSON "
            f"replies; set {self._provider.names.model} to one that has them, or MODEL_OUTPUT=json to keep it so."
        )
        self._tell("json_mode", self.json_mode)

    def explain(self, failure: ModelError) -> str:
        return explain(failure, self._provider, self.shown(str(failure)))

    def shown(self, providers_words: str) -> str:
        return " ".join(self._secrets.hide(providers_words).split())[:300]

    def _tell(self, about: object, text: str) -> None:
        now = self._clock.monotonic()
        if now - self._told_at.get(about, -math.inf) > TELL_AGAIN_SECONDS:
            self._told_at[about] = now
            self._journal.note("tell_operator", topic="model", text=text)
