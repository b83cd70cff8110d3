"""One bounded turn: observe, choose, act, verify. A failure or an answer to a question goes round again."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from langgraph.graph import START, StateGraph

from crofter.actions.gate import Gate
from crofter.actions.jobs import Job
from crofter.core.prompts import Prompts
from crofter.core.values import MISCALLS, Call, Status
from crofter.mind.context import Briefing, unwrap
from crofter.mind.model import Message, Model
from crofter.mind.reports import report
from crofter.mind.request import Request

MOST_ATTEMPTS = 3
MOST_CALLS = 8


@dataclass
class TurnState:
    request: Request
    earlier: list[str]
    under_way: Callable[[], None]
    """Called before the turn waits for the body, so that the next speaker need not wait too."""
    messages: list[Message] = field(default_factory=list)
    words: str = ""
    """What the model wants to say, until it is known whether its call may run."""
    calls: tuple[Call, ...] = ()
    job: Job | None = None
    results: list[str] = field(default_factory=list)
    attempts: int = 0
    again: bool = False


class Turn:
    def __init__(self, model: Model, briefing: Briefing, gate: Gate, prompts: Prompts) -> None:
        self._model = model
        self._briefing = briefing
        self._gate = gate
        self._prompts = prompts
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

    async def run(self, request: Request, earlier: list[str], under_way: Callable[[], None]) -> None:
        steps = MOST_ATTEMPTS * (2 + 2 * MOST_CALLS) + 1
        await self._graph.ainvoke(TurnState(request, earlier, under_way), {"recursion_limit": steps})

    async def _observe(self, state: TurnState) -> dict[str, Any]:
        return {"messages": await self._briefing.messages(state.request, state.earlier, state.results)}

    async def _choose(self, state: TurnState) -> dict[str, Any]:
        reply = await self._model.reply("turn", state.messages, self._briefing.tools())
        chosen = {"attempts": state.attempts + 1, "again": False}
        if reply.garbled:
            return {**chosen, "again": True, "results": [*state.results, self._prompts.phrase("garbled")]}
        if not reply.calls:
            state.request.answer(reply.text)
        failed = state.job and state.job.outcome and state.job.outcome.status is Status.FAILED
        # Whatever the model makes of a failure, the outcome has the last word.
        if state.job and not reply.calls and (failed or not reply.text):
            state.request.answer(report(state.job, self._prompts))
        return {**chosen, "words": reply.text, "calls": tuple(map(unwrap, reply.calls[:MOST_CALLS]))}

    async def _act(self, state: TurnState) -> dict[str, Any]:
        # One request has one distance bound, however many calls the model makes of it.
        start = next((earlier.start for earlier in state.request.jobs if earlier.start), None)
        job = await self._gate.submit(state.calls[0], state.request.origin, start=start)
        state.request.jobs.append(job)
        # "Sure, here you go" must not be said for a call that the gate turned away.
        if not job.outcome or job.outcome.verified or job.call.action == "escalate":
            state.request.answer(state.words)
        if not job.outcome and (not state.words or job.call.action == "learn"):
            state.request.answer(report(job, self._prompts))
        return {"job": job, "calls": state.calls[1:], "words": ""}

    async def _verify(self, state: TurnState) -> dict[str, Any]:
        assert state.job
        job, action = state.job, self._gate.registry.get(state.job.call.action)
        answer_key = action.answers_with[0] if action and action.answers_with else None
        if not job.outcome and not answer_key:
            state.under_way()
        outcome = await job.finished()
        result = f"{job.call}: {outcome.status} ({outcome.reason}): {outcome.detail}"
        if outcome.verified and answer_key:
            result += f" {json.dumps(outcome.evidence[answer_key])[:2000]}"
        # A miscall is the model's own slip. Any other refusal is a rail's, and is final.
        mendable = (outcome.status is Status.FAILED and job.call.action != "learn") or outcome.reason in MISCALLS
        again = (mendable or (outcome.verified and bool(answer_key))) and state.attempts < MOST_ATTEMPTS
        if not again:
            state.request.answer(report(job, self._prompts))
        calls = state.calls if outcome.verified else ()
        return {"results": [*state.results, result], "calls": calls, "again": again}


def _next_step(state: TurnState) -> Literal["act", "observe", "__end__"]:
    if state.calls:
        return "act"
    return "observe" if state.again and state.attempts < MOST_ATTEMPTS else "__end__"
