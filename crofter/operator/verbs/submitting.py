"""Handing in a skill that was written in the checkout. Committed there, it would count as reviewed."""

import asyncio

from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.values import Json
from crofter.learning import repository
from crofter.learning.check import find_problem
from crofter.learning.skill import Skill
from crofter.operator.errand import Errand, verb


@verb(live=False)
async def submit_skill(errand: Errand, /, name: str) -> Json:
    """Moves the uncommitted skills/NAME/ to the branch skill/NAME, as a candidate."""
    bot = errand.bot
    await bot.library.refresh()
    if not (skill := await asyncio.to_thread(repository.read_uncommitted, bot.home, name)):
        raise CrofterError(f"skills/{name}/ has no uncommitted edits; write the skill there first.")
    if problem := await find_problem(skill, bot.gate.registry):
        raise CrofterError(f"{name} was not submitted: {problem}")
    await bot.library.propose(skill, f"Submit the skill {name}")
    await asyncio.to_thread(_take_from_checkout, bot.home, skill)
    return bot.library.newest(name).to_json()


def _take_from_checkout(home: Home, skill: Skill) -> None:
    """Git would not merge the branch over them. Only what is now on the branch goes."""
    if (present := repository.read_uncommitted(home, skill.name)) is None or present.files != skill.files:
        return
    with repository.opened(home.root, "put the checkout back") as repo:
        for path in (f"skills/{skill.name}/{file}" for file in skill.files):
            if repo.git.ls_tree("HEAD", "--", path):
                repo.git.checkout("HEAD", "--", path)
            else:
                repo.git.rm("--cached", "--force", "--ignore-unmatch", "--", path)
                (home.root / path).unlink()
    if not any((folder := home.root / "skills" / skill.name).iterdir()):
        folder.rmdir()
