"""What goes into the draft graph and what comes out. It is apart so that LangGraph is imported only when needed."""

import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import yaml
from pydantic import Field, PrivateAttr

from crofter.core.audience import OPERATOR, Audience
from crofter.core.documents import Strict, parse_yaml
from crofter.core.errors import UsageError, did_you_mean
from crofter.core.values import Ended, Json, Origin, Outcome, Status
from crofter.kernel.goals.goal import AnyOf, Goal, meaning, shape
from crofter.learning.files.code import Parameter, bind
from crofter.learning.files.contract import Contract
from crofter.learning.files.skill import CONTRACT, Skill, check_name
from crofter.learning.library import Entry, Library
from crofter.learning.rehearsal.runner import RehearsalRunner

NEAREST = 5
UNCHECKABLE, CANNOT_LEARN = "uncheckable", "cannot_learn"
NOTHING_CHANGED = "nothing_changed"
NO_WAY = "I have no way to do it"
Arguments = dict[str, bool | int | float | str]


class ProposedSkill(Contract):
    """The model's first answer, which is fixed before any code is written."""

    needs_a_value = ()

    name: str
    description: str = Field(min_length=1, max_length=1024)
    arguments: Arguments = Field(default_factory=dict)
    _parameters: tuple[Parameter, ...] | None = PrivateAttr(None)

    @classmethod
    def of(cls, skill: Skill, arguments: Arguments) -> Self:
        """It keeps the contract and the signature, and is rehearsed with these arguments."""
        assert skill.program
        proposal = cls(
            name=skill.name, description=skill.description, arguments=arguments, **dict(skill.program.contract)
        )
        proposal._parameters = skill.program.parameters
        return proposal

    def succeeding(self, skill: Skill) -> Self:
        """With the skill's arguments as its callers know them: of the same types, and required if they were."""
        assert skill.program
        kept = {each.name: each for each in skill.program.parameters}
        if self.name != skill.name:
            raise UsageError(f"Keep the name {skill.name}.")
        if dropped := [name for name in kept if name not in self.arguments]:
            raise UsageError(f"Keep the argument {dropped[0]}, since others may call {skill.name} with it.")
        added = [each for each in self.parameters if each.name not in kept]
        arguments = bind((*kept.values(), *added), self.arguments)
        proposal = self.model_copy(update={"arguments": arguments})
        old = (each if each.default is None else replace(each, default=arguments[name]) for name, each in kept.items())
        proposal._parameters = (*old, *added)
        return proposal

    @property
    def contract(self) -> Contract:
        return Contract(goal=self.goal, effects=self.effects, minutes=self.minutes)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self._parameters or tuple(Parameter(name, type(value), value) for name, value in self.arguments.items())

    @property
    def signature(self) -> str:
        shown = (
            f"{each.name}: {each.type.__name__}" + ("" if each.default is None else f" = {each.default!r}")
            for each in self.parameters
        )
        return f"async def run({', '.join(shown)}) -> None:"

    @property
    def goal_kinds(self) -> list[type[Goal]]:
        goals = (
            each for goal in self.goals(self.arguments) for each in (goal.of if isinstance(goal, AnyOf) else [goal])
        )
        return list(dict.fromkeys(map(type, goals)))


class Reuse(Strict):
    """The other first answer: a skill covers the request as it is."""

    use: str
    arguments: Arguments = Field(default_factory=dict)


@dataclass(frozen=True)
class Revision:
    skill: Skill
    why: str
    is_asked: bool
    """A reviewer or the owner wants it, so more than the code may change. Otherwise it is a repair."""
    last_arguments: Json
    """Of the skill's last run."""

    def frozen(self) -> ProposedSkill:
        """The present contract and signature. Raises `UsageError` when a required argument has no value on record."""
        assert self.skill.program
        return ProposedSkill.of(self.skill, bind(self.skill.program.parameters, self.last_arguments))

    @property
    def arguments(self) -> Json:
        """Each default. A required argument has its last value, or None."""
        parameters = self.skill.program.parameters if self.skill.program else ()
        return {each.name: self.last_arguments.get(each.name) for each in parameters} | {
            each.name: each.default for each in parameters if each.default is not None
        }

    @property
    def as_proposed(self) -> str:
        """The present version in the form of the model's first answer."""
        assert self.skill.program
        head = {"name": self.skill.name, "description": self.skill.description, "arguments": self.arguments}
        text = yaml.safe_dump(head, sort_keys=False, allow_unicode=True, width=2000)
        return text + self.skill.program.contract.to_yaml().strip()


@dataclass(frozen=True)
class DraftRequest:
    request: str
    origin: Origin
    library: Library
    runner: RehearsalRunner
    revision: Revision | None = None

    @property
    def payer(self) -> str | None:
        return self.origin.label if self.origin.in_game else None

    @property
    def audience(self) -> Audience:
        """Of the draft, and so of all that its prompts may hold."""
        return self.origin.shown_to

    @cached_property
    def nearest(self) -> list[Entry]:
        return self.library.search(self.request, NEAREST, self.audience)

    @cached_property
    def taken(self) -> frozenset[str]:
        """Only the operator may swap the code that the operator is reading, and a skill keeps its audience."""
        return frozenset(
            entry.skill.name
            for entry in self.library.entries(OPERATOR)
            if entry.audience != self.audience
            or not (entry.reviewed or entry.retired or self.origin.is_off_game_operator)
        )

    def earlier(self, name: str) -> Skill | None:
        if self.revision:
            return self.revision.skill
        return self.library.newest(name).skill if name in self.library.names(self.audience) else None

    def known(self, name: str) -> str:
        if not (name in self.library.names(self.audience) and self.library.serving(name).skill.program):
            raise UsageError(f"There is no skill {name[:64]} to run{did_you_mean(name, self.library.names())}.")
        return name


@dataclass(frozen=True)
class Rehearsal:
    """One take, with the arguments that it was given."""

    arguments: Json
    outcome: Outcome


@dataclass(frozen=True)
class Draft:
    skill: Skill
    arguments: Json
    is_new: bool = True
    takes: tuple[Rehearsal, ...] = ()
    """Its rehearsals, each verified or unknown."""
    attempts: int = 0
    summary: str = ""
    """Of a new version: what the model says that it changed."""
    not_done: str = ""


def read_proposal(answer: str) -> ProposedSkill | Reuse:
    """Raises `UsageError` for an answer that can be corrected, and `Ended` for one that gives up."""
    text = fenced(answer, "yaml|yml|json") or answer
    if given_up := re.match(rf"\W*(impossible|{UNCHECKABLE})\b\W*(.*)", text, re.IGNORECASE | re.DOTALL):
        reason = UNCHECKABLE if given_up[1].lower() == UNCHECKABLE else CANNOT_LEARN
        raise Ended(Status.FAILED, reason, " ".join(given_up[2].split())[:200].rstrip('."`') or NO_WAY)
    if re.search(r"^\W*use\"?:", text, re.MULTILINE):
        return parse_yaml(Reuse, text, CONTRACT)
    proposal = parse_yaml(ProposedSkill, text, CONTRACT)
    check_name(proposal.name)
    if odd := [name for name in proposal.arguments if not name.isidentifier() or keyword.iskeyword(name)]:
        raise UsageError(f"{odd[0][:40]!r} cannot be the name of an argument.")
    proposal.goals(proposal.arguments)
    return proposal


def fenced(answer: str, languages: str, *, or_plain: bool = True) -> str | None:
    """The first block in one of these languages, or that names none."""
    blocks = re.findall(r"^```(\w*)[ \t]*\n(.*?)^```", answer, re.DOTALL | re.MULTILINE)
    return next((str(text) for name, text in blocks if name in languages.split("|") or (or_plain and not name)), None)


def goal_list(goals: Iterable[type[Goal]]) -> str:
    return "\n".join(f"- `{shape(goal)}` {meaning(goal)}" for goal in goals)
