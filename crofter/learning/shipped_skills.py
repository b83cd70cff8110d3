"""Offers a home the shipped skills as candidates, so that an upgrade changes nothing unreviewed."""

import asyncio

from crofter.core.audience import EVERYONE
from crofter.core.documents import decode
from crofter.core.shipped import skill_files
from crofter.learning.files.skill import DEFINING_FILES, Skill
from crofter.learning.library import Library


def shipped_skills() -> list[Skill]:
    texts: dict[str, dict[str, str]] = {}
    for path, content in skill_files().items():
        _, name, file = path.split("/")
        if file in DEFINING_FILES:
            texts.setdefault(name, {})[file] = decode(content, path)
    return [Skill.read(name, files) for name, files in texts.items()]


async def offer_shipped(library: Library) -> list[str]:
    """Returns the names offered. A version that the home has had, and changed or deleted, is not offered again."""
    offered = []
    for skill in await asyncio.to_thread(shipped_skills):
        is_known = library.marks.get("rejected", skill) or library.reader.arrivals(skill.name, skill.revision)
        if not (is_known or library.waiting(skill.name)) and library.audience(skill.name) == EVERYONE:
            await library.propose(skill, f"Take the skill {skill.name} as it ships with Crofter")
            offered.append(skill.name)
    return offered
