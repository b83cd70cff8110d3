"""Turns a run or a rehearsal into its record."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from crofter.core import effects
from crofter.core.audience import Audience
from crofter.core.clock import Clock
from crofter.core.settings import PRACTICE
from crofter.core.values import Json, Outcome
from crofter.game.almanac import spoken_counts
from crofter.kernel.action import Context
from crofter.kernel.job import new_id
from crofter.learning.blame import is_in_doubt, is_own_fault
from crofter.learning.inquiry import Inquiries
from crofter.learning.library import Library
from crofter.learning.rehearsal.runner import Take
from crofter.learning.runs import FAILURES_TO_WARN, Run
from crofter.learning.sketching import sketch
from crofter.learning.skill import Skill
from crofter.learning.trial import Trial

MOST_KINDS, FIRST_FAILED, LAST_STEPS, LONGEST_STEP = 6, 3, 5, 200
_CHANGES = {effects.Broke: "broke", effects.Placed: "placed", effects.Stored: "stored", effects.Withdrew: "withdrew"}
_MATERIALS = {
    effects.Gained: "gained",
    effects.Spent: "used up",
    effects.HandedOver: "handed over",
    effects.Dropped: "dropped",
    effects.Lost: "lost",
}


class Recorder:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._inquiries = Inquiries(library)

    async def run(self) -> None:
        """Rehearsals for blame end with it."""
        await self._inquiries.run()

    async def record(self, context: Context, trial: Trial, outcome: Outcome) -> None:
        skill, runs, services = trial.skill, self._library.runs, context.services
        facts = (services.clock.stamp(), skill.name, skill.digest, runs.server, context.job.id, trial.arguments)
        audience, failures = _audience_of_run(context), runs.tally(skill).failures_in_a_row
        run = _with_deeds(Run(*facts, *_ending(outcome), audience=audience, id=new_id()), outcome)
        if self._is_worth_pictures(skill, run) and (draw := await sketch(services, trial.rewind, audience)):
            run = replace(run, pictures=runs.pictures.keep(run.id, draw))
        told = (outcome, trial.steps, trial.chosen)
        if is_in_doubt(*told, disturbed=trial.is_disturbed, in_company=trial.in_company):
            run = replace(run, blame=self._inquiries.open(context, trial, outcome, run))
        else:
            run = replace(run, own_fault=is_own_fault(*told))
        await self._library.record(skill, run)
        if failures == FAILURES_TO_WARN - 1 and run.is_failure and not runs.tally(skill).demoted:
            self._warn(run)

    def _is_worth_pictures(self, skill: Skill, run: Run) -> bool:
        """A reviewer reads the last runs of a candidate, and an owner the first failures of a row."""
        tally = self._library.runs.tally(skill)
        if run.status != "verified":
            return run.is_failure and tally.failures_in_a_row < FAILURES_TO_WARN
        waiting = self._library.waiting(skill.name)
        is_waiting = bool(waiting and waiting.skill.digest == skill.digest)
        return is_waiting or tally.demoted or not self._library.runs.prove(skill)

    def _warn(self, run: Run) -> None:
        text = (
            f"The skill {run.skill} has failed {FAILURES_TO_WARN} times in a row. It is not demoted, since too few "
            f"were shown to be its own fault; `crofter why {run.job}` tells of the last failure."
        )
        self._library.journal.note("tell_operator", topic="skills", text=text)


async def record_rehearsal(
    library: Library, clock: Clock, skill: Skill, arguments: Json, take: Outcome, audience: Audience
) -> None:
    facts = (clock.stamp(), skill.name, skill.digest, PRACTICE, run_id := new_id(), arguments)
    run = _with_deeds(Run(*facts, *_ending(take), rehearsal=True, audience=audience, id=run_id), take)
    if isinstance(take, Take):
        names = library.runs.pictures.keep(run_id, lambda: take.pictures) if take.pictures else []
        run = replace(run, pictures=names, audience=audience & take.audience)
    await library.record(skill, run)


def _ending(outcome: Outcome) -> tuple[str, str, str]:
    return outcome.status.value, outcome.reason, outcome.detail


def _with_deeds(run: Run, outcome: Outcome) -> Run:
    """What a block took from the pockets is a material too."""
    placed = (each for each in outcome.effects if isinstance(each, effects.Placed) and each.item)
    spent = [effects.Spent(each.item, each.count) for each in placed]
    return replace(
        run,
        seconds=outcome.evidence.get("seconds"),
        changed=_clause(outcome.effects, _CHANGES),
        materials=_clause([*outcome.effects, *spent], _MATERIALS),
        steps=[] if outcome.verified else _telling_steps(outcome.evidence),
    )


def _clause(done: Iterable[effects.WorldEffect], verbs: Mapping[type[effects.WorldEffect], str]) -> str:
    counts = {verb: Counter[str]() for verb in verbs.values()}
    for effect in done:
        if verb := verbs.get(type(effect)):
            counts[verb][effect.name] += effect.count
    return "; ".join(f"{verb} {_listed(each)}" for verb, each in counts.items() if each)


def _listed(counts: Counter[str]) -> str:
    shown = counts.most_common(MOST_KINDS)
    rest = counts.total() - sum(count for _, count in shown)
    return spoken_counts(dict(shown)) + (f" and {rest} more" if rest else "")


def _telling_steps(evidence: Json) -> list[str]:
    """The first that failed, unless they are among the last."""
    last = evidence.get("steps", [])[-LAST_STEPS:]
    calls = {step.partition(": ")[0] for step in last}
    failed = [step for step in evidence.get("failed_steps", [])[:FIRST_FAILED] if step.partition(": ")[0] not in calls]
    return [step[:LONGEST_STEP] for step in (*failed, *last)]


def _audience_of_run(context: Context) -> Audience:
    """Reviewers see the operator's own trials. What a model chose from a private talk, they do not."""
    origin = context.job.origin
    is_trial = origin.is_off_game_operator and not (origin.words or origin.inherited)
    return (origin.shown_to if is_trial else origin.audience) & context.services.privacy.spots_audience
