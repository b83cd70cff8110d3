"""Makes `git pull` in the home fetch from `SKILLS_REMOTE`. What the owner has set stays, and no token is written."""

import contextlib
import logging

import git

from crofter.core.errors import CrofterError, UsageError
from crofter.core.home import Home
from crofter.learning.review.address import parse_address
from crofter.learning.versions import git_guard, main_branch
from crofter.learning.versions.repository import FORGE_MAIN, opened

REMOTE = "crofter"
# Holds the address as the bot wrote it, which tells its own remote from one that the owner has made or changed.
_WRITTEN = f"remote.{REMOTE}.crofterurl"
_UNRELATED = "--allow-unrelated-histories"


def set_upstream(home: Home, url: str, their_main: str) -> None:
    """`url` holds no password. Review works without this, so a failure is only logged."""
    try:
        with opened(home.root, "note SKILLS_REMOTE as a remote of the home") as repo, git_guard.locked(home):
            rows = (row.partition("\n") for row in repo.git.config("--null", "--list").split("\0"))
            config = {key: value for key, _, value in rows}
            if remote := _owners_remote(home, repo, url, config) or _own_remote(repo, url, config):
                for key, value in _tracking(repo, remote, url, their_main, config).items():
                    if value != config.get(key):
                        repo.git.config("--local", *(("--unset", key) if value is None else (key, value)))
    except CrofterError as error:
        logging.getLogger(__name__).warning("%s", error)


def _owners_remote(home: Home, repo: git.Repo, url: str, config: dict[str, str]) -> str | None:
    for name in map(str, repo.git.remote().split()):
        theirs = config.get(f"remote.{name}.url", "")
        with contextlib.suppress(UsageError):
            api = parse_address(theirs, "", None).api
            # The same repository, also where one address is for SSH and the other for HTTPS.
            if url in (theirs, str(home.root / theirs)) or (api and api == parse_address(url, "", None).api):
                return name
    return None


def _own_remote(repo: git.Repo, url: str, config: dict[str, str]) -> str | None:
    if (present := config.get(f"remote.{REMOTE}.url")) != config.get(_WRITTEN) and present:
        return None
    repo.git.remote("set-url" if present else "add", "--", REMOTE, url)
    repo.git.config("--local", _WRITTEN, url)
    return REMOTE


def _tracking(repo: git.Repo, remote: str, url: str, their_main: str, config: dict[str, str]) -> dict[str, str | None]:
    """The settings of the main branch that are wanted; None removes one."""
    main = main_branch.find(repo)
    branch = f"branch.{main.ref.removeprefix(main_branch.HEADS)}"
    wanted: dict[str, str | None] = {}
    if not (upstream := config.get(f"{branch}.remote")):
        wanted[f"{branch}.remote"] = remote
        # `git push` went to origin so far, and must not begin to publish the home somewhere else.
        has_target = {"remote.pushdefault", f"{branch}.pushremote"} & config.keys()
        if remote != "origin" and "remote.origin.url" in config and not has_target:
            wanted[f"{branch}.pushremote"] = "origin"
    elif upstream != remote:
        return {}
    has_moved = remote == REMOTE and config.get(_WRITTEN, url) != url
    if not upstream or has_moved:
        wanted[f"{branch}.merge"] = main_branch.HEADS + their_main
    # The home has commits of its own, and git will not pull until it is told how to join the two.
    if not {"pull.rebase", "pull.ff", f"{branch}.rebase"} & config.keys():
        wanted[f"{branch}.rebase"] = "false"
    # A repository that the forge began with a README shares no commit with the home, until the first pull.
    if config.get(f"{branch}.mergeoptions") in (None, _UNRELATED):
        is_related = repo.git.merge_base(main.commit, FORGE_MAIN, with_exceptions=False)
        wanted[f"{branch}.mergeoptions"] = None if is_related else _UNRELATED
    return wanted
