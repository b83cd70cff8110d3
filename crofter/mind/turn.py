"""One bounded turn: observe, choose, act, verify. A failure or an answer to a question goes round again."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from langgraph.graph import START, StateGraph

from crofter.core.audience import OPERATOR
from crofter.core.prompts import Prompts
from crofter.core.values import MISCALLS, Call, Ended, Position, Rank, Status
from crofter.kernel.action import Action
from crofter.kernel.gate import Gate
from crofter.kernel.job import Job
from crofter.kernel.registry import summary
from crofter.kernel.services import Services
from crofter.mind.fact_check import FactChecker, is_acknowledgement
from crofter.mind.facts import recent_outcomes
from crofter.mind.model.budget import CHATTER
from crofter.mind.model.client import Model, ModelUnavailable
from crofter.mind.model.thoughts import without_thoughts
from crofter.mind.prompt import PromptBuilder, PromptInput, unwrap
from crofter.mind.publishing import would_publish
from crofter.mind.request import Line, Request, WhoAsked, note_decision, note_outcome, report

MOST_ATTEMPTS = 3
MOST_CALLS = 8
CHECKED_LINES = 4
"""How much of the conversation the check sees, since a bare "yes" means nothing without it."""


@dataclass
class TurnState:
    request: Request
    earlier: Sequence[Line]
    inputs: PromptInput | None = None
    words: str = ""
    """What the model wants to say, until it is known whether its call may run."""
    calls: tuple[Call, ...] = ()
    job: Job | None = None
    results: list[str] = field(default_factory=list)
    attempts: int = 0
    again: bool = False


class Turn:
    def __init__(self, services: Services, gate: Gate, model: Model, prompt_builder: PromptBuilder) -> None:
        self._model = model
        self._prompt_builder = prompt_builder
        self._gate = gate
        self._services = services
        self._prompts = services.get(Prompts)
        graph = StateGraph(TurnState)
        graph.add_node("observe", self._observe)
        graph.add_node("choose", self._choose)
        graph.add_node("act", self._act)
        graph.add_node("verify", self._verify)
        graph.add_edge(START, "observe")
        graph.add_edge("observe", "choose")
        graph.add_conditional_edges("choose", _next_step)
        graph.add_edge("act", "verify")
        graph.add_conditional_edges("verify", _next_step)
        self._graph = graph.compile()

    async def run(self, request: Request, earlier: Sequence[Line]) -> None:
        """Raises `ModelUnavailable`, or `WhoAsked` before anything is said or done."""
        steps = MOST_ATTEMPTS * (2 + 2 * MOST_CALLS) + 1
        results = [self._prompts.phrase("model.approved")] if request.approval else []
        await self._graph.ainvoke(TurnState(request, earlier, results=results), {"recursion_limit": steps})

    async def _observe(self, state: TurnState) -> dict[str, Any]:
        return {"inputs": await self._prompt_builder.look(state.request, state.earlier, state.results)}

    async def _choose(self, state: TurnState) -> dict[str, Any]:
        assert state.inputs
        request, messages, tools = (
            state.request,
            self._prompt_builder.messages(state.inputs),
            self._prompt_builder.tools(),
        )
        request.note("prompt", messages=[{"role": role, "content": text} for role, text in messages], tools=tools)
        purpose, shorter = "chatter" if request.overheard else "turn", self._prompt_builder.shortest(state.inputs)
        reply = await self._model.reply(purpose, messages, tools, who=request.payer, shorter=shorter)
        request.note("reply", text=reply.text, calls=list(map(str, reply.calls)), garbled=reply.garbled)
        if reply.refusal:
            request.note("no_reply", problem=f"The model declined: {reply.refusal}")
        if reply.calls and request.others:
            raise WhoAsked
        words, calls = reply.text.strip(), tuple(_without_thoughts(unwrap(call)) for call in reply.calls[:MOST_CALLS])
        if request.approval and any(self._declared(call).asks_operator for call in calls):
            # The operator is not asked the same thing twice.
            words, calls = "", tuple(call for call in calls if not self._declared(call).asks_operator)
        # Words beside a call are checked once it has started, so that the body does not wait for that.
        speech = " ".join(filter(None, map(self._gate.registry.speech_of, calls))) if calls else words
        is_nameless = not all(call.action for call in calls)
        fault = "garbled" if reply.garbled or is_nameless else await self._fault_in(speech, state, calls)
        words, calls = ("", ()) if fault else (words, calls)
        chosen = {"attempts": state.attempts + 1, "again": False, "words": words, "calls": calls}
        if calls:
            return chosen
        failed = state.job and state.job.outcome and not state.job.outcome.verified
        # The endpoint has already asked again for a reply that was cut off.
        hint = fault if not reply.cut and fault != "unchecked" and (reply.garbled or not failed) else None
        if is_nameless and not reply.garbled:
            hint = "nameless"
        if reply.only_thought and not request.overheard and not state.attempts:
            hint = "only_thought"
        if hint and state.attempts + 1 < MOST_ATTEMPTS:
            return {**chosen, "again": True, "results": [*state.results, self._prompts.phrase(f"model.{hint}")]}
        request.answer(words)
        # Whatever the model makes of a failure, the outcome has the last word.
        if state.job and (failed or not words):
            request.answer(report(state.job, request.phrases))
        elif not words and not request.overheard:
            excuse = "declined" if reply.refusal else fault or ("speechless" if request.addressed else None)
            request.answer(request.phrases.phrase(excuse) if excuse else "")
        return chosen

    async def _act(self, state: TurnState) -> dict[str, Any]:
        request, call = state.request, state.calls[0]
        nothing: dict[str, Any] = {"job": None, "calls": (), "words": "", "again": False}
        if await self._is_indiscreet(call, request):
            self._hold(call, request)
            return nothing
        # One request has one distance bound, however many calls the model makes of it.
        start = next((earlier.start for earlier in request.jobs if earlier.start), None)
        if not (job := await self._submit(state.calls, request, start)):
            return nothing
        note_decision(request, job)
        words = state.words if await self._may_say_beside(job, state) else ""
        request.answer(words)
        if not job.outcome and not self._answer_key(job) and (not words or self._declared(job.call).announces_start):
            request.answer(report(job, request.phrases))
        return {"job": job, "calls": state.calls[1:], "words": ""}

    async def _submit(self, calls: Sequence[Call], request: Request, start: Position | None) -> Job | None:
        """The job of the first call, or None when the operator has taken the approval back."""
        action = self._declared(calls[0])
        # A look round spends no approval, since the model may be gone before it hears the answer.
        if not request.approval or (action.answers_with and not action.effects):
            return await self._gate.submit(calls[0], request.origin, start=start)
        discreet = [call for call in calls[1:] if not await self._is_indiscreet(call, request)]
        if request.approval.stopped_by:
            return None
        job = self._gate.queue.continue_approved(request.approval, [calls[0], *discreet], start)
        await self._gate.queue.advance()
        return job

    async def _verify(self, state: TurnState) -> dict[str, Any]:
        if not (job := state.job):
            return {}
        request, answer_key = state.request, self._answer_key(job)
        if job.is_queued or not (job.outcome or answer_key):
            # The next speaker need not wait for the body too.
            request.under_way.set()
        outcome = await job.finished()
        note_outcome(request, job)
        result = f"{job.call}: {outcome.status} ({outcome.reason}): {outcome.detail}"
        if outcome.verified and answer_key:
            result += f" {json.dumps(outcome.evidence[answer_key], ensure_ascii=False)[:2000]}"
        # A miscall is the model's own mistake. Any other refusal is a rail's, and is final.
        can_retry = (
            outcome.status is Status.FAILED and self._declared(job.call).may_retry
        ) or outcome.reason in MISCALLS
        if can_retry and (action := self._gate.registry.get(job.call.action)) and not action.is_tool:
            result += f" [{action.verb}: {summary(action)}]"
        again = (can_retry or (outcome.verified and bool(answer_key))) and state.attempts < MOST_ATTEMPTS
        if not again:
            request.answer(report(job, request.phrases))
        # An answer to an earlier question of the same reply is still owed to the model.
        calls, again = (state.calls, again or state.again) if outcome.verified else ((), again)
        return {"results": [*state.results, result], "calls": calls, "again": again}

    def _declared(self, call: Call) -> type[Action]:
        """What its action declares. A skill has the defaults."""
        return self._gate.registry.get(call.action) or Action

    def _answer_key(self, job: Job) -> str | None:
        answers_with = self._declared(job.call).answers_with
        return answers_with[0] if answers_with else None

    async def _may_say_beside(self, job: Job, state: TurnState) -> bool:
        def goes_well() -> bool:
            """ "Sure, here you go" must not be said for a call that was turned away or has failed."""
            intended = Status.ESCALATED if self._declared(job.call).asks_operator else Status.VERIFIED
            return not job.outcome or job.outcome.status is intended

        if not state.words or not goes_well():
            return False
        if all(self._declared(call).is_summons for call in state.calls):
            return not (job.outcome or job.is_queued) and is_acknowledgement(state.words, job.origin.who, self._prompts)
        try:
            return not await self._fault_in(state.words, state, () if job.is_queued else state.calls) and goes_well()
        except ModelUnavailable as error:
            state.request.note("no_reply", problem=str(error))
            return False

    async def _fault_in(self, words: str, state: TurnState, starting: Sequence[Call] = ()) -> str | None:
        """The key of the phrase that tells why they may not be said. Raises `ModelUnavailable`."""
        if not words:
            return None
        assert state.inputs
        request, inputs = state.request, state.inputs
        known = {
            **{key: value for key, value in inputs.facts.items() if key != "last"},
            "outcomes": recent_outcomes(self._services, request.origin),
            "answers": inputs.results,
            "memories": inputs.memories,
            "starting_now": [str(call) for call in starting if not self._gate.registry.speech_of(call)],
        }
        chat = [*inputs.earlier, *inputs.lines][-max(CHECKED_LINES, len(inputs.lines)) :]
        checker = FactChecker(self._model, self._prompts, self._services.body.name)
        payer = CHATTER if request.overheard else request.payer
        verdict = await checker.check(words, known, list(map(str, chat)), who=payer)
        request.note("check", text=f"{'Passed' if verdict.passed else 'Held back'}: {words}\n{verdict.why}".strip())
        return None if verdict.passed else "unproven" if verdict.is_clear else "unchecked"

    async def _is_indiscreet(self, call: Call, request: Request) -> bool:
        if request.origin.rank is not Rank.OPERATOR:
            return False
        try:
            action = await self._gate.registry.resolve(call, request.origin)
        except Ended:
            # A call that makes no sense is for the gate to turn away.
            return False
        return would_publish(call, action, request.origin, self._prompts)

    def _hold(self, call: Call, request: Request) -> None:
        request.note("gate", job=None, call=str(call), decision="escalated", reason="private_words")
        # The diary quotes an escalation's request, so the private words are left out of it.
        origin, why = (
            replace(request.origin, words="", inherited=OPERATOR),
            "it would show players something from a private talk",
        )
        try:
            held = self._services.escalations.escalate(origin, "ambiguous", why, f"run `{call}`", call)
            request.answer(request.phrases.phrase("held_back", call=call, id=held.id))
        except Ended as ended:
            request.answer(request.phrases.phrase("refused", detail=ended.outcome.detail))


def _without_thoughts(call: Call) -> Call:
    text = call.args.get("text")
    return replace(call, args={**call.args, "text": without_thoughts(text)}) if isinstance(text, str) else call


def _next_step(state: TurnState) -> Literal["act", "observe", "__end__"]:
    if state.calls:
        return "act"
    return "observe" if state.again and state.attempts < MOST_ATTEMPTS else "__end__"
