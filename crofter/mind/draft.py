"""Drafts a skill: fix the contract, then write and check the code, repairing it from the real error."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from langgraph.graph import START, StateGraph
from pydantic import Field

from crofter.actions.goals import GOALS, meaning, shape
from crofter.actions.registry import Registry
from crofter.core.documents import Strict, parse_yaml
from crofter.core.errors import UsageError
from crofter.core.prompts import Prompts
from crofter.core.values import Effect, Ended, Status
from crofter.learning import api
from crofter.learning.check import find_problem
from crofter.learning.code import IMPORTS
from crofter.learning.contract import Contract
from crofter.learning.skill import CODE, CONTRACT, GUIDE, Skill, check_name, guide_text, quoted_request
from crofter.mind.model import Message, Model
from crofter.store.markdown import inert

MOST_ATTEMPTS = 3


class Proposal(Strict):
    """The model's first answer, which is fixed before any code is written."""

    name: str
    description: str = Field(min_length=1, max_length=1024)
    arguments: dict[str, bool | int | float | str] = Field(default_factory=dict)
    goal: tuple[dict[str, dict[str, Any]], ...] = Field(min_length=1)
    effects: frozenset[Effect]

    @property
    def contract(self) -> Contract:
        return Contract(goal=self.goal, effects=self.effects)

    @property
    def signature(self) -> str:
        arguments = (f"{name}: {type(value).__name__} = {value!r}" for name, value in self.arguments.items())
        return f"async def run({', '.join(arguments)}) -> None:"


@dataclass
class DraftState:
    who: str
    request: str
    taken: frozenset[str]
    exchange: list[Message] = field(default_factory=list)
    """The rejected answers of the present step, each with what was wrong."""
    problem: str | None = None
    proposal: Proposal | None = None
    answer: str = ""
    skill: Skill | None = None


class Drafter:
    def __init__(self, model: Model, registry: Registry, prompts: Prompts) -> None:
        self._model = model
        self._registry = registry
        self._prompts = prompts
        graph = StateGraph(DraftState)
        graph.add_node("contract", self._contract)
        graph.add_node("write", self._write)
        graph.add_node("check", self._check)
        graph.add_edge(START, "contract")
        graph.add_conditional_edges("contract", _next_step)
        graph.add_edge("write", "check")
        graph.add_conditional_edges("check", _next_step)
        self._graph = graph.compile()

    async def draft(self, who: str, request: str, taken: frozenset[str]) -> Skill:
        """A skill that passes every check and has no `taken` name. Raises `Ended` when the model writes none."""
        end = await self._graph.ainvoke(DraftState(who, request, taken), {"recursion_limit": 3 * MOST_ATTEMPTS + 1})
        if not isinstance(skill := end.get("skill"), Skill):
            raise Ended(Status.FAILED, "draft_failed", "my drafts did not pass their checks", problem=end["problem"])
        return skill

    async def _contract(self, state: DraftState) -> dict[str, Any]:
        vocabulary = (f"- {shape(goal)}. {meaning(goal)}" for goal in GOALS.values())
        answer = await self._ask(state, "contract", goals="\n".join(vocabulary), effects=", ".join(Effect))
        if impossible := re.match(r"\W*impossible\b\W*(.*)", answer, re.IGNORECASE | re.DOTALL):
            raise Ended(Status.FAILED, "cannot_learn", impossible[1][:200].rstrip(".") or "I have no way to do that")
        try:
            proposal = parse_yaml(Proposal, _fenced(answer, "yaml|yml|json") or answer, CONTRACT)
            if self._registry.get(check_name(proposal.name)) or proposal.name in state.taken:
                raise UsageError(f"The name {proposal.name} is taken; choose another.")
            proposal.contract.goals(proposal.arguments)
        except UsageError as error:
            return self._rejected(state, answer, str(error))
        return {"proposal": proposal, "exchange": []}

    async def _write(self, state: DraftState) -> dict[str, Any]:
        assert state.proposal
        fixed = {"contract": state.proposal.contract.to_yaml(), "signature": state.proposal.signature}
        return {"answer": await self._ask(state, "draft", imports=", ".join(IMPORTS), **fixed)}

    async def _check(self, state: DraftState) -> dict[str, Any]:
        assert state.proposal
        proposal = state.proposal
        notes = inert(re.sub(r"```.*?(```|$)", "", state.answer, flags=re.DOTALL))[:2000]
        parts = (f"# {proposal.name}", notes or inert(proposal.description), quoted_request(state.who, state.request))
        files = {
            GUIDE: guide_text(proposal.name, proposal.description, "\n\n".join(parts)),
            CODE: (_fenced(state.answer, "python|py") or state.answer).strip() + "\n",
            CONTRACT: proposal.contract.to_yaml(),
        }
        skill = Skill.read(proposal.name, files)
        problem = await find_problem(skill, self._registry)
        # The defaults are part of what was fixed: a smaller one would be an easier goal.
        if skill.program and {each.name: each.default for each in skill.program.parameters} != proposal.arguments:
            problem = f"skill.py: the signature must be `{proposal.signature}`."
        return self._rejected(state, state.answer, problem) if problem else {"skill": skill}

    async def _ask(self, state: DraftState, step: str, **values: str) -> str:
        system = self._prompts.text(f"{step}.md", api=api.stub(self._registry), **values)
        request = self._prompts.text("draft-request.md", who=state.who, request=" ".join(state.request.splitlines()))
        return (await self._model.reply(step, [("system", system), ("user", request), *state.exchange])).text

    def _rejected(self, state: DraftState, answer: str, problem: str) -> dict[str, Any]:
        repair = self._prompts.text("draft-repair.md", problem=problem)
        return {"problem": problem, "exchange": [*state.exchange, ("assistant", answer), ("user", repair)]}


def _next_step(state: DraftState) -> Literal["contract", "write", "__end__"]:
    if state.skill or len(state.exchange) >= 2 * MOST_ATTEMPTS:
        return "__end__"
    return "write" if state.proposal else "contract"


def _fenced(answer: str, languages: str) -> str | None:
    block = re.search(rf"^```(?:{languages})?[ \t]*\n(.*?)^```", answer, re.DOTALL | re.MULTILINE)
    return block[1] if block else None
