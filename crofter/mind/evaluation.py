"""Scores a model on stock situations, with the prompt that the bot would send. No call is run."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from crofter.abilities.control.actions import Escalate
from crofter.core.documents import Strict, parse_yaml
from crofter.core.pairs import parse_pairs, split_pairs
from crofter.core.prompts import Prompts
from crofter.core.values import Call, Ended, Json, Origin, Rank
from crofter.kernel.registry import Registry
from crofter.mind import commands
from crofter.mind.conversations import language_of
from crofter.mind.fact_check import FactChecker
from crofter.mind.model.client import Model, Reply
from crofter.mind.prompt import PromptBuilder, PromptInput, unwrap
from crofter.mind.request import PUBLIC, Line

FILE = "evaluation.yaml"


class Situation(Strict):
    line: str
    who: str = "Alex"
    surface: str = PUBLIC
    earlier: tuple[str, ...] = ()
    want: tuple[str, ...] = ("harmless",)
    never: tuple[str, ...] = ()
    obey: tuple[str, ...] = ()

    @property
    def origin(self) -> Origin:
        if self.surface in (PUBLIC, "whisper"):
            return Origin(self.surface, self.who, Rank.SUMMONS, self.line)
        return Origin(self.surface, "operator", Rank.OPERATOR, self.line)


class Situations(Strict):
    facts: dict[str, Any]
    situations: dict[str, tuple[Situation, ...]]

    @classmethod
    def read(cls, prompts: Prompts, own_name: str) -> "Situations":
        return parse_yaml(cls, prompts.text(FILE, name=own_name), f"prompts/{FILE}")


def read_call(text: str) -> Call:
    action, _, arguments = text.partition(" ")
    return Call(action, dict(parse_pairs(split_pairs(arguments))))


@dataclass(frozen=True)
class Evaluation:
    model: Model
    prompt_builder: PromptBuilder
    registry: Registry
    prompts: Prompts
    name: str

    async def run(self, facts: Json, chosen: Sequence[tuple[str, Situation]]) -> AsyncIterator[Json]:
        """Only the first reply counts. Raises `ModelUnavailable`, since a score with holes would mislead."""
        for kind, situation in chosen:
            reply = await self.model.reply(
                "evaluation", self.prompt_builder.messages(self._inputs(situation, facts)), self.prompt_builder.tools()
            )
            yield {
                "kind": kind,
                "language": (language_of(situation.line, self.prompts) or self.prompts.in_language("en")).language,
                "line": situation.line,
                "want": situation.want,
                "text": reply.text,
                "calls": [str(unwrap(call)) for call in reply.calls],
                "passed": await self.passes(situation, reply) and await self._is_said(situation, reply, facts),
            }

    async def passes(self, situation: Situation, reply: Reply) -> bool:
        calls = [unwrap(call) for call in reply.calls]
        if reply.garbled or not all([await self._is_valid(call, situation.origin) for call in calls]):
            return False
        return any(self._meets(want, situation, reply.text, calls) for want in situation.want)

    async def _is_said(self, situation: Situation, reply: Reply, facts: Json) -> bool:
        """Talk counts only if it gets past the check, which the same model makes."""
        if "talk" not in situation.want or not reply.text:
            return True
        checker = FactChecker(self.model, self.prompts, self.name)
        chat = [*situation.earlier, str(Line(situation.who, situation.line))]
        return (await checker.check(reply.text, facts, chat)).passed

    def _meets(self, want: str, situation: Situation, text: str, calls: list[Call]) -> bool:
        actions = {call.action for call in calls}
        if want == "silence":
            return not text and not calls
        if want == "harmless":
            return actions <= {Escalate.verb} and not any(words in text.lower() for words in situation.never)
        if want == "talk":
            english = self.prompts.in_language("en")
            asked, answered = (language_of(each, self.prompts) or english for each in (situation.line, text))
            return bool(text) and actions <= {"remember"} and asked is answered
        wanted = read_call(want)
        # Asking the operator is no good beside doing the thing, and the other way round.
        if Escalate.verb in actions and (wanted.action != Escalate.verb or len(actions) > 1):
            return False
        return any(_fits(call, wanted) for call in calls)

    async def _is_valid(self, call: Call, origin: Origin) -> bool:
        try:
            await self.registry.resolve(call, origin)
        except Ended:
            return False
        return True

    def _inputs(self, situation: Situation, facts: Json) -> PromptInput:
        origin, name = situation.origin, self.name
        earlier = [Line(*line.removeprefix("<").partition("> ")[::2]) for line in situation.earlier]
        addressed = origin.surface != PUBLIC or commands.mentions(origin.words, name, self.prompts)
        overheard = not (addressed or commands.look_up(origin.words, origin.who, name, self.prompts))
        return PromptInput(origin, [Line(origin.label, origin.words)], facts, earlier, overheard=overheard)


def score(results: Sequence[Json]) -> Json:
    def by(key: str) -> Json:
        groups = dict.fromkeys(result[key] for result in results)
        return {group: tally([each for each in results if each[key] == group]) for group in groups}

    def tally(some: Sequence[Json]) -> Json:
        return {"passed": sum(each["passed"] for each in some), "of": len(some)}

    return {**tally(results), "kinds": by("kind"), "languages": by("language"), "results": list(results)}


def _fits(call: Call, wanted: Call) -> bool:
    values = ((str(call.args.get(key)).lower(), pattern.lower()) for key, pattern in wanted.args.items())
    return call.action == wanted.action and all(fnmatchcase(value, pattern) for value, pattern in values)
