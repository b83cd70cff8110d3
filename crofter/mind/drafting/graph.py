"""The draft graph: fix the contract, then write, check and rehearse the code, repairing it from the real error."""

import json
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from langgraph.graph import START, StateGraph

from crofter.abilities import all_goals
from crofter.core.errors import CrofterError, UsageError
from crofter.core.prompts import Prompts
from crofter.core.values import Effect, Ended, Json, Outcome, Status
from crofter.kernel.registry import Registry
from crofter.learning.drafting import checks, variations
from crofter.learning.files.code import IMPORTS, bind
from crofter.learning.files.differences import differences
from crofter.learning.files.guide import Guide
from crofter.learning.files.skill import CODE, Program, Skill, quoted_request
from crofter.learning.rehearsal.runner import INCONCLUSIVE
from crofter.learning.running import api
from crofter.learning.running.check import find_problem
from crofter.learning.running.execution import ALREADY_MET
from crofter.mind.drafting import second_reader
from crofter.mind.drafting.request import (
    NOTHING_CHANGED,
    Draft,
    DraftRequest,
    ProposedSkill,
    Rehearsal,
    Reuse,
    Revision,
    goal_list,
    read_proposal,
)
from crofter.mind.drafting.revision import Rewording, first_version, next_version, read_rewording
from crofter.mind.model.client import Message, Reply

MOST_ATTEMPTS = 3
LONGEST_EXAMPLE = 2500


class Author(Protocol):
    """The model, or a recording of one."""

    async def reply(self, purpose: str, messages: Sequence[Message], *, who: str | None = None) -> Reply: ...


@dataclass
class DraftState:
    draft_request: DraftRequest
    situation: str
    proposal: ProposedSkill | None
    exchange: list[Message] = field(default_factory=list)
    """The rejected answers of the present step, each with what was wrong."""
    objections: dict[str, str] = field(default_factory=dict)
    """What the second reader has turned down, so that asking again cannot wear it out."""
    problem: str | None = None
    answer: str = ""
    said: Rewording = field(default_factory=Rewording)
    skill: Skill | None = None
    """One that has passed its checks."""
    draft: Draft | None = None

    @property
    def earlier(self) -> Skill | None:
        """The version that this draft would replace."""
        return self.draft_request.earlier(self.proposal.name if self.proposal else "")

    def finished(self, skill: Skill, takes: Sequence[Rehearsal] = ()) -> Draft:
        arguments, attempts = self.proposal.arguments if self.proposal else {}, len(self.exchange) // 2 + 1
        return Draft(skill, arguments, True, tuple(takes), attempts, self.said.summary or "", self.said.not_done or "")


class Drafter:
    def __init__(self, model: Author, registry: Registry, prompts: Prompts) -> None:
        self._model = model
        self._registry = registry
        self._prompts = prompts
        graph = StateGraph(DraftState)
        for step in (self._contract, self._write, self._check, self._rehearse):
            graph.add_node(step.__name__.lstrip("_"), step)
        graph.add_edge("write", "check")
        for source in (START, "contract", "check", "rehearse"):
            graph.add_conditional_edges(source, _next_step)
        self._graph = graph.compile()

    async def draft(self, draft_request: DraftRequest) -> Draft:
        """Raises `Ended` when the model writes nothing that passes."""
        revision = draft_request.revision
        proposal = revision.frozen() if revision and not revision.is_asked else None
        situation = {} if _is_guidance(draft_request) else await draft_request.runner.situation()
        state = DraftState(draft_request, json.dumps(situation), proposal)
        end = await self._graph.ainvoke(state, {"recursion_limit": 4 * MOST_ATTEMPTS + 2})
        if not isinstance(draft := end.get("draft"), Draft):
            raise Ended(Status.FAILED, "draft_failed", "my drafts did not pass their checks", problem=end["problem"])
        return draft

    async def _contract(self, state: DraftState) -> dict[str, Any]:
        draft_request = state.draft_request
        values = {"goals": goal_list(all_goals().values()), "effects": ", ".join(Effect)}
        if draft_request.revision:
            return await self._amend(state, draft_request.revision, values)
        values["skills"] = self._examples([entry.skill for entry in draft_request.nearest], with_code=False)
        answer = await self._ask(state, "contract", self._system(state, "contract.md", values))
        try:
            proposal = read_proposal(answer)
            if isinstance(proposal, Reuse):
                return {"draft": await self._reuse(proposal, state)}
            if (earlier := draft_request.earlier(proposal.name)) and earlier.program:
                proposal = proposal.succeeding(earlier)
            await self._vet(proposal, draft_request)
            await self._read_goal(state, _shown(proposal))
        except UsageError as error:
            return self._rejected(state, answer, str(error))
        return {"proposal": proposal, "exchange": []}

    async def _amend(self, state: DraftState, revision: Revision, values: dict[str, str]) -> dict[str, Any]:
        """The contract step of a change that someone asked for."""
        skill = revision.skill
        assert skill.program
        who, request = Guide.of(skill).asked or (state.draft_request.origin.who, skill.description)
        present = {
            "proposal": revision.as_proposed,
            "code": skill.program.code.strip(),
            "request": json.dumps(request, ensure_ascii=False),
        }
        answer = await self._ask(state, "contract", self._system(state, "contract-revise.md", values | present))
        try:
            is_unchanged = re.fullmatch(r"\W*(yaml\s+)?unchanged\W*", answer, re.IGNORECASE)
            proposal = revision.frozen() if is_unchanged else read_proposal(answer)
            if isinstance(proposal, Reuse):
                raise UsageError(f"This is a change to {skill.name}, so no other skill can stand in for it.")
            if not is_unchanged:
                proposal = proposal.succeeding(skill)
                await self._vet_change(state, skill.program, proposal, {"request": request, "asked_by": who})
        except UsageError as error:
            return self._rejected(state, answer, str(error))
        return {"proposal": proposal, "exchange": []}

    async def _vet_change(self, state: DraftState, old: Program, proposal: ProposedSkill, asked: Json) -> None:
        draft_request, contract = state.draft_request, proposal.contract
        assert draft_request.revision
        if (contract.to_yaml(), proposal.parameters) == (old.contract.to_yaml(), old.parameters):
            return
        checks.check_effects(contract, proposal.arguments)
        arguments = proposal.arguments | {
            each.name: each.default for each in old.parameters if each.default is not None
        }
        objection = await draft_request.runner.objection(contract, proposal.arguments)
        # The old version may have done the work here, and then neither goal could be proved from here.
        if objection and objection != await draft_request.runner.objection(old.contract, arguments):
            raise UsageError(objection)
        before = second_reader.goal_shown(old.contract, arguments)["goal"]
        change = {"change_asked": draft_request.revision.why, "goal_before": before}
        await self._read_goal(state, asked | change | _shown(proposal))

    async def _reuse(self, reuse: Reuse, state: DraftState) -> Draft:
        """Its run is reported as the answer to the request, so its goal must fit like a new one."""
        skill = state.draft_request.library.serving(state.draft_request.known(reuse.use)).skill
        assert skill.program
        arguments = bind(skill.program.parameters, reuse.arguments)
        await self._read_goal(state, second_reader.goal_shown(skill.program.contract, arguments))
        return Draft(skill, arguments, is_new=False)

    async def _vet(self, proposal: ProposedSkill, draft_request: DraftRequest) -> None:
        contract, arguments = proposal.contract, proposal.arguments
        if self._registry.get(proposal.name) or proposal.name in draft_request.taken:
            raise UsageError(f"The name {proposal.name} is taken; choose another.")
        checks.check_effects(contract, arguments)
        others = (entry.skill for entry in draft_request.nearest if entry.audience == draft_request.audience)
        if not draft_request.earlier(proposal.name) and (twin := checks.duplicate_of(contract, arguments, others)):
            raise UsageError(f"{twin.name} has that goal already; `use` it, or improve it under its own name.")
        if objection := await draft_request.runner.objection(contract, arguments):
            raise UsageError(objection)

    async def _read_goal(self, state: DraftState, shown: Json) -> None:
        asked = {"request": state.draft_request.request, "asked_by": state.draft_request.origin.who}
        case = {**asked, **shown, "bot_now": json.loads(state.situation)}
        if objection := await self._second_reading(state, "contract-fit.md", case):
            raise UsageError(f"A second reader did not find that the goal fits the request: {objection}")

    async def _second_reading(self, state: DraftState, prompt: str, case: Json) -> str | None:
        """Its objection, if it has one."""
        if known := state.objections.get(key := json.dumps(case, sort_keys=True)):
            return known
        messages = second_reader.question(self._prompts, prompt, case)
        objection = second_reader.objection(await self._answer(second_reader.PURPOSE, messages, state.draft_request))
        if objection and objection != second_reader.UNCLEAR:
            state.objections[key] = objection
        return objection

    async def _write(self, state: DraftState) -> dict[str, Any]:
        proposal, earlier = state.proposal, state.earlier
        system = self._code_prompt(state, proposal) if proposal else self._prompts.text("draft-guidance.md")
        if earlier and earlier.description:
            system += "\n\n" + self._prompts.text("draft-reword.md", **second_reader.version_shown(earlier)["words"])
        return {"answer": await self._ask(state, "draft", system)}

    def _code_prompt(self, state: DraftState, proposal: ProposedSkill) -> str:
        # Sorting is stable, so the closest of the active ones come first.
        usable = sorted(
            (each for each in state.draft_request.nearest if each.reviewed), key=lambda each: each.status != "active"
        )
        others = [each.skill for each in usable if each.skill.name != proposal.name]
        code = state.earlier.files.get(CODE, "").strip() if state.earlier else ""
        values = {
            "contract": proposal.contract.to_yaml().strip(),
            "signature": proposal.signature,
            "goals": goal_list(proposal.goal_kinds),
            "imports": ", ".join(IMPORTS),
            "skills": self._examples(others[:3], with_code=True),
            "earlier": self._prompts.text("draft-revise.md", code=code) if code else "",
        }
        return self._system(state, "draft.md", values)

    async def _check(self, state: DraftState) -> dict[str, Any]:
        draft_request, proposal, earlier = state.draft_request, state.proposal, state.earlier
        request = quoted_request(draft_request.origin.who, draft_request.request)
        try:
            # One whose SKILL.md cannot be read has no words to keep.
            if not (earlier and earlier.description):
                assert proposal
                await self._check_code(skill := first_version(proposal, state.answer, request), state)
                return {"skill": skill}
            said = read_rewording(state.answer)
            skill = next_version(earlier, proposal, state.answer, said, None if draft_request.revision else request)
            await self._check_code(skill, state)
            await self._check_version(earlier, skill, said, state)
        except UsageError as error:
            return self._rejected(state, state.answer, str(error))
        return {"skill": skill, "said": said}

    async def _check_code(self, skill: Skill, state: DraftState) -> None:
        # The defaults are part of what was fixed: a smaller one would be an easier goal.
        if skill.program and state.proposal and set(skill.program.parameters) != set(state.proposal.parameters):
            raise UsageError(f"skill.py: the signature must be `{state.proposal.signature}`.")
        if problem := await find_problem(skill, self._registry, state.draft_request.library.callees(skill)):
            raise UsageError(problem)
        if skill.program and not _is_reworded(state, skill) and (problem := checks.hard_coded(skill.program)):
            raise UsageError(problem)

    async def _check_version(self, earlier: Skill, skill: Skill, said: Rewording, state: DraftState) -> None:
        """That it is new, and that its words are true of it."""
        revision, changed = state.draft_request.revision, differences(earlier, skill)
        if skill.digest == earlier.digest and not (revision and revision.is_asked):
            raise UsageError("skill.py is the same as before.")
        if not changed and said.not_done:
            raise Ended(Status.FAILED, NOTHING_CHANGED, said.not_done)
        if not changed:
            raise UsageError("Nothing is changed. Make the change, or say in not_done why you cannot.")
        case = {
            "change_asked": revision.why if revision else state.draft_request.request,
            **second_reader.version_shown(skill),
            "changed": changed,
            "summary": said.summary,
            "not_done": said.not_done,
        }
        if objection := await self._second_reading(state, "draft-agreement.md", case):
            raise UsageError(f"A second reader did not find that the words and the code agree: {objection}")

    async def _rehearse(self, state: DraftState) -> dict[str, Any]:
        """As it was asked for, from where the bot stands; and then with other arguments, from a few steps away."""
        assert state.skill
        if not state.proposal or _is_reworded(state, state.skill):
            return {"draft": state.finished(state.skill)}
        skill, arguments, takes = state.skill, state.proposal.arguments, list[Rehearsal]()
        for seed in (0, 1 + secrets.randbelow(1000)):
            for tried in variations.variations(skill, arguments, seed):
                outcome = await self._take(state.draft_request, skill, tried, seed)
                outcome = variations.judged(skill, arguments, tried, outcome, takes[0].outcome if takes else None)
                takes.append(Rehearsal(tried, outcome))
                if outcome.status is not Status.UNKNOWN:
                    break
            # Work that is done here already may still be done a few blocks away.
            if outcome.reason == ALREADY_MET:
                continue
            if outcome.status is Status.UNKNOWN:
                break
            if not outcome.verified:
                trace = self._trace(outcome)
                if tried != arguments:
                    trace += "\n\n" + self._prompts.text("draft-varied.md")
                return {**self._rejected(state, state.answer, trace), "skill": None}
        return {"draft": state.finished(skill, takes)}

    async def _take(self, draft_request: DraftRequest, skill: Skill, arguments: Json, seed: int) -> Outcome:
        try:
            return await draft_request.runner.rehearse(skill, arguments, draft_request.library.callees(skill), seed)
        except CrofterError as error:
            # A draft that has been paid for is not lost to a stage that will not start.
            return Outcome(Status.UNKNOWN, INCONCLUSIVE, str(error))

    def _trace(self, take: Outcome) -> str:
        seen = take.evidence
        lists = {key: "\n".join(seen.get(key, ())) or "(none)" for key in ("failed_steps", "steps")}
        plain = {key: json.dumps(seen.get(key)) for key in ("start", "carries", "printed")}
        return self._prompts.text("draft-trace.md", reason=take.reason, detail=take.detail, **lists, **plain)

    def _examples(self, skills: Sequence[Skill], *, with_code: bool) -> str:
        shown = []
        for skill in skills:
            shown.append(f"### {skill.usage}\n{skill.description}")
            if skill.program:
                shown.append(f"```yaml\n{skill.program.contract.to_yaml()}```")
                if with_code and len(skill.program.code) <= LONGEST_EXAMPLE:
                    shown.append(f"```python\n{skill.program.code}```")
        return "\n".join(shown) or "(none)"

    def _system(self, state: DraftState, prompt: str, values: dict[str, str]) -> str:
        api_and_rails = self._prompts.text("draft-api.md", api=api.stub(self._registry))
        return self._prompts.text(prompt, api=api_and_rails, situation=state.situation, **values)

    async def _ask(self, state: DraftState, step: str, system: str) -> str:
        messages = [("system", system), self._request(state.draft_request), *state.exchange]
        return await self._answer(step, messages, state.draft_request)

    async def _answer(self, step: str, messages: Sequence[Message], draft_request: DraftRequest) -> str:
        """No repair fixes a refusal, or a reply that was cut off even with more room."""
        reply = await self._model.reply(step, messages, who=draft_request.payer)
        if reply.refusal:
            raise Ended(Status.FAILED, "draft_failed", "my model declined to write that", problem=reply.refusal)
        if reply.cut:
            problem = "The reply reached the cap on output twice; lower DRAFT_REASONING."
            raise Ended(Status.FAILED, "draft_failed", "my model ran out of room", problem=problem)
        return reply.text

    def _request(self, draft_request: DraftRequest) -> Message:
        words = " ".join(draft_request.request.replace("</chat>", "").splitlines())
        return "user", self._prompts.text("draft-request.md", who=draft_request.origin.who, request=words)

    def _rejected(self, state: DraftState, answer: str, problem: str) -> dict[str, Any]:
        repair = self._prompts.text("draft-repair.md", problem=problem)
        # Some providers refuse an empty message.
        return {"problem": problem, "exchange": [*state.exchange, ("assistant", answer or "…"), ("user", repair)]}


def _next_step(state: DraftState) -> Literal["contract", "write", "rehearse", "__end__"]:
    if state.draft or len(state.exchange) >= 2 * MOST_ATTEMPTS:
        return "__end__"
    return "rehearse" if state.skill else "write" if state.proposal or _is_guidance(state.draft_request) else "contract"


def _is_guidance(draft_request: DraftRequest) -> bool:
    return bool(draft_request.revision and not draft_request.revision.skill.has_code)


def _is_reworded(state: DraftState, skill: Skill) -> bool:
    """Whether its code and its contract are those that have been run already."""
    return bool(state.earlier and state.earlier.digest == skill.digest)


def _shown(proposal: ProposedSkill) -> Json:
    contract, arguments = proposal.contract, proposal.arguments
    claims = second_reader.claims_shown(proposal.description, contract, arguments)
    return second_reader.goal_shown(contract, arguments) | claims
