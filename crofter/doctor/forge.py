"""Checks where skills are reviewed, by reading only."""

import asyncio

from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.doctor.finding import Finding
from crofter.learning.review.address import find_address
from crofter.learning.review.forge import Forge
from crofter.learning.review.remote import Remote


async def check_forge(home: Home, settings: Settings) -> Finding:
    try:
        address = await asyncio.to_thread(find_address, home, settings)
        _, branches = await Remote(home, address).list_branches()
        if not (address.api and address.token):
            remedy = "set SKILLS_REMOTE_TOKEN" if address.api else "name a repository on GitHub, Gitea or Forgejo"
            return Finding("forge", "warning", "Git reaches SKILLS_REMOTE, but no pull request can be opened", remedy)
        if not branches:
            return Finding("forge", "ok", "SKILLS_REMOTE is empty; the bot gives it the home's first commit")
        pulls = await Forge(address).open_pulls()
    except CrofterError as error:
        return Finding.of("forge", error, "check SKILLS_REMOTE")
    return Finding("forge", "ok", f"SKILLS_REMOTE answers; open pull requests: {len(pulls)}")
