"""Everything that can be known about a skill without a world."""

from collections.abc import Mapping

from crofter.core.errors import did_you_mean
from crofter.kernel.registry import Registry
from crofter.learning.files.calls import problem_with_call
from crofter.learning.files.code import called_skills
from crofter.learning.files.skill import Skill
from crofter.learning.running import api, sandbox

DEEPEST = 4
"""How many skills may be running within each other."""


async def find_problem(skill: Skill, registry: Registry, reviewed: Mapping[str, Skill] | None = None) -> str | None:
    """The first fault, as a sentence that names the file and line. Given `reviewed`, its calls are checked too."""
    if skill.problem or not skill.program:
        return skill.problem
    if registry.get(skill.name):
        return f"{skill.name} is the name of an action; choose another."
    for action in api.offered(registry):
        if action.verb in skill.program.uses and (excess := action.effects - skill.program.contract.effects):
            return f"skill.py calls bot.{action.verb}, but the contract lacks the effects {', '.join(sorted(excess))}."
    if reviewed is not None and (problem := _problem_with_calls(skill, reviewed, (skill.name,))):
        return problem
    try:
        await sandbox.type_check(skill.program.code, api.stub(registry))
    except sandbox.SkillError as error:
        return str(error)
    return None


def _problem_with_calls(skill: Skill, reviewed: Mapping[str, Skill], chain: tuple[str, ...]) -> str | None:
    assert skill.program
    for name in sorted(called_skills(skill.program.code)):
        callee, path = reviewed.get(name), " calls ".join((*chain, name[:64]))
        if name in chain:
            return f"skill.py: {path}, which is a circle."
        if not callee or not callee.program:
            return f"skill.py: {path}, which is no reviewed skill with code{did_you_mean(name, reviewed)}."
        if len(chain) >= DEEPEST:
            return f"skill.py: {path}, and skills nest at most {DEEPEST} deep."
        if fault := problem_with_call(skill, name, callee):
            return f"{fault}." if len(chain) == 1 else f"{' calls '.join(chain)}, whose {fault}."
        if problem := _problem_with_calls(callee, reviewed, (*chain, name)):
            return problem
    return None
