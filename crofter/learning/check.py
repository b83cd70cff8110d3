"""Everything that can be known about a skill without a world."""

from crofter.actions.registry import Registry
from crofter.learning import api, sandbox
from crofter.learning.skill import Skill


async def find_problem(skill: Skill, registry: Registry) -> str | None:
    """The first fault, as a sentence that names the file and line."""
    if skill.problem or not skill.program:
        return skill.problem
    if registry.get(skill.name):
        return f"{skill.name} is the name of an action; choose another."
    for action in api.offered(registry):
        if action.verb in skill.program.uses and (excess := action.effects - skill.program.contract.effects):
            return f"skill.py calls bot.{action.verb}, but the contract lacks the effects {', '.join(sorted(excess))}."
    try:
        await sandbox.type_check(skill.program.code, api.stub(registry))
    except sandbox.SkillError as error:
        return str(error)
    return None
