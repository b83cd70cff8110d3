"""What one version of a skill changes in another, in plain facts that come from the files alone."""

import difflib
from collections.abc import Iterator

from crofter.learning.files.guide import Guide
from crofter.learning.files.skill import CODE, GUIDE, Program, Skill


def differences(old: Skill, new: Skill) -> list[str]:
    facts = []
    if old.program and new.program:
        facts += [*_in_arguments(old.program, new.program), *_in_contract(old.program, new.program)]
    before, after = (skill.files.get(CODE, "").splitlines() for skill in (old, new))
    if marks := [line[0] for line in difflib.unified_diff(before, after, n=0)][2:]:
        facts.append(f"changed the code (+{marks.count('+')} -{marks.count('-')} lines)")
    if old.description != new.description:
        facts.append("changed the description")
    if len({(guide.notes, guide.other_text) for guide in map(Guide.of, (old, new))}) > 1:
        facts.append(f"changed the text of {GUIDE}")
    return facts


def _in_arguments(old: Program, new: Program) -> Iterator[str]:
    before = {each.name: each.default for each in old.parameters}
    for each in new.parameters:
        if each.name not in before:
            yield f"added the argument {each.name}={each.default}"
        elif (was := before.pop(each.name)) != each.default:
            yield f"changed the default of {each.name} from {was} to {each.default}"
    yield from (f"removed the argument {name}" for name in before)


def _in_contract(old: Program, new: Program) -> Iterator[str]:
    before, after = old.contract, new.contract
    if before.goal != after.goal:
        yield "changed the contract's goal"
    yield from (f"added the effect {effect}" for effect in sorted(after.effects - before.effects))
    yield from (f"removed the effect {effect}" for effect in sorted(before.effects - after.effects))
    if before.minutes != after.minutes:
        yield f"changed the time limit from {before.minutes} to {after.minutes} minutes"
