"""The remote repository, through a mirror under `state/`.

A branch there is built on the remote's own main branch, so that a pull request holds one skill's folder and none of the
home's other commits. Nothing is ever pushed by force.
"""

import asyncio
import base64
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from crofter.core import child
from crofter.core.clock import Clock
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.proxies import for_git, via_proxy
from crofter.core.secrets import without_secrets
from crofter.learning.files.skill import Skill
from crofter.learning.review.address import RemoteAddress
from crofter.learning.review.upstream import set_upstream
from crofter.learning.versions import git_guard, git_settings, main_branch, repository
from crofter.learning.versions.folders import read_folders
from crofter.learning.versions.repository import BOT_IDENTITY, BRANCH_PREFIX, FORGE_MAIN, opened

NETWORK_WALL_SECONDS = 120
_SHA1_DIGITS = 40
_SAME_HASHES = "make the remote repository with the home's object format"
PICTURE_REFS = "refs/crofter/pictures"


class Remote:
    def __init__(self, home: Home, address: RemoteAddress) -> None:
        self.main = ""
        self._home = home
        self._address = address
        self._is_http = address.url.startswith(("http://", "https://"))
        self._way = via_proxy(address.url) if self._is_http else ""
        self._mirror = home.skill_state / repository.MIRROR
        self._heads: dict[str, str] = {}

    def head(self, name: str) -> str | None:
        return self._heads.get(BRANCH_PREFIX + name)

    async def fetch(self) -> bool:
        """Brings the remote's main branch into the home, as a ref that no checkout follows. True if it was empty."""
        async with git_guard.locked_async(self._home, "remote"):
            return await self._fetch()

    async def _fetch(self) -> bool:
        if not (self._mirror / "HEAD").exists():
            self._heads = {}
        hashes = await asyncio.to_thread(self._open_mirror)
        main, heads = await self.list_branches()
        if was_empty := not heads:
            await self._begin()
            main, heads = await self.list_branches()
        if main not in heads:
            raise CrofterError("SKILLS_REMOTE has no main branch; push the home's to it.")
        if (theirs := "sha1" if len(heads[main]) == _SHA1_DIGITS else "sha256") != hashes:
            raise CrofterError(f"SKILLS_REMOTE uses {theirs} and the home {hashes}; {_SAME_HASHES}.")
        if heads == self._heads:
            return False
        wanted = [f"+refs/heads/{branch}:refs/heads/{branch}" for branch in (main, f"{BRANCH_PREFIX}*")]
        try:
            await self._git("fetch", "--no-tags", "--prune", self._address.url, *wanted)
        except CrofterError:
            # It has just answered, so the fault is likelier the mirror's, which holds nothing of its own.
            self._heads = {}
            await asyncio.to_thread(shutil.rmtree, self._mirror, ignore_errors=True)
            raise
        self.main, self._heads = main, await asyncio.to_thread(self._copy_into_home, main)
        return was_empty

    async def read(self, name: str) -> Skill | None:
        """What the skill's branch holds there."""

        def read() -> Skill:
            with opened(self._mirror, f"read {name}") as mirror:
                listed = mirror.git.ls_tree(self.head(name), f"skills/{name}").split()
                return next(iter(read_folders(mirror, [(name, listed[2])]).values())) if listed else Skill(name, {})

        return await asyncio.to_thread(read) if self.head(name) else None

    async def stray_change(self, name: str) -> str | None:
        def look() -> str | None:
            with opened(self._mirror, f"read {name}") as mirror:
                return repository.stray_change(mirror, name, self._heads[self.main], self._heads[BRANCH_PREFIX + name])

        return await asyncio.to_thread(look)

    async def publish(self, name: str, files: Mapping[str, str], message: str) -> None:
        def commit() -> str:
            with opened(self._mirror, f"commit {name}") as mirror:
                parents = repository.parents_for(mirror, name, self._heads[self.main], self.head(name), is_draft=True)
                return repository.write_commit(mirror, parents, name, files, message)

        async with git_guard.locked_async(self._home, "remote"):
            made = await asyncio.to_thread(commit)
            await self._git("push", self._address.url, f"{made}:refs/heads/{BRANCH_PREFIX}{name}")
        self._heads[BRANCH_PREFIX + name] = made

    async def list_branches(self) -> tuple[str, dict[str, str]]:
        """The name of its main branch, and where that and the skills' branches are. Changes nothing."""
        listed = await self._git("ls-remote", "--symref", self._address.url, "HEAD", "refs/heads/*")
        rows = [line.replace("refs/heads/", "").split() for line in listed.splitlines()]
        heads = {row[1]: row[0] for row in rows if row[0] != "ref:" and row[1] != "HEAD"}
        # A forge makes the first branch that it gets the default, and a candidate's must not pass for reviewed.
        default = [row[1] for row in rows if row[0] == "ref:" and not row[1].startswith(BRANCH_PREFIX)]
        main = next((branch for branch in (*default, "main", "master") if branch in heads), "")
        if heads and not main and (own := await asyncio.to_thread(self._own_main)) in heads:
            main = own
        kept = {branch: at for branch, at in heads.items() if not main or branch == main or branch.startswith("skill/")}
        return main, kept

    async def _begin(self) -> None:
        """A pull request needs a base. The home's first commit gives one, and a shared history, and tells least."""

        def first_commit() -> str:
            with opened(self._home.root, "find the first commit") as repo, opened(self._mirror, "fetch") as mirror:
                main = repository.main_commit(repo)
                first = str(repo.git.rev_list("--first-parent", "--max-parents=0", main))
                mirror.git.fetch("--update-shallow", "--no-tags", self._home.root, first)
                return first

        first, main = await asyncio.to_thread(lambda: (first_commit(), self._own_main()))
        await self._git("push", self._address.url, f"{first}:refs/heads/{main}")

    def _own_main(self) -> str:
        with opened(self._home.root, "find the main branch") as repo:
            return repository.main_ref(repo).removeprefix(main_branch.HEADS)

    def _open_mirror(self) -> str:
        """Returns the object format."""
        with opened(self._home.root, "prepare a mirror of SKILLS_REMOTE") as repo:
            repository.own_repository(self._mirror, hashes := repository.object_format(repo))
        return hashes

    def _copy_into_home(self, main: str) -> dict[str, str]:
        """Returns the heads as fetched, which may have moved since they were listed."""
        with opened(self._mirror, "bring the reviewed skills into the home") as mirror:
            repository.push_home(self._home, mirror, f"+refs/heads/{main}", FORGE_MAIN)
            set_upstream(self._home, self._address.url, main)
            listed = mirror.git.for_each_ref("--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
            return dict(line.split() for line in listed.splitlines())

    async def _git(self, verb: str, *arguments: str) -> str:
        """Not in a thread, where a server that never answers would hold up the bot's exit."""
        settings = (*git_settings.EVERYWHERE, *git_settings.OWN_REPOSITORY)
        command = ["git", *settings, f"--git-dir={self._mirror}", verb, *arguments]
        try:
            async with Clock.wall_timeout(NETWORK_WALL_SECONDS):
                done = await child.run(command, self._environment(), private=verb == "fetch")
        except TimeoutError:
            late = f"SKILLS_REMOTE did not finish a {verb} within {NETWORK_WALL_SECONDS} s{self._way}."
            raise CrofterError(late) from None
        if done.returncode:
            said = " ".join(done.stderr.split())[:400]
            remedy = "; check SKILLS_REMOTE_TOKEN" if re.search("Username|Authentication|error: 40[13]", said) else ""
            remedy = f"; {_SAME_HASHES}" if "hash algorithm" in said else remedy
            raise CrofterError(
                f"Git could not {'push to' if verb == 'push' else 'read'} SKILLS_REMOTE ({said}{self._way}){remedy}."
            )
        return done.stdout

    def _environment(self) -> dict[str, str]:
        # Its complaints are read in English.
        environment = {**without_secrets(os.environ), "GIT_TERMINAL_PROMPT": "0", "LANGUAGE": "C", "LC_ALL": "C"}
        environment |= for_git(self._address.url) if self._is_http else {}
        if self._address.token and self._is_http:
            # So the token is on no command line and in no file, and goes to no other address.
            login = base64.b64encode(f"x-access-token:{self._address.token}".encode()).decode()
            count = int(environment.get("GIT_CONFIG_COUNT") or 0)
            environment[f"GIT_CONFIG_KEY_{count}"] = f"http.{self._address.url}.extraHeader"
            environment[f"GIT_CONFIG_VALUE_{count}"] = f"Authorization: Basic {login}"
            environment["GIT_CONFIG_COUNT"] = str(count + 1)
        return environment

    async def publish_pictures(self, name: str, pictures: Mapping[str, bytes]) -> str:
        """Returns the commit that holds them, each under its name.

        GitHub has no API for attachments, and a file on the skill's branch would be merged. So they go into commits
        with no parent, under refs that are no branch: no clone fetches those, and no workflow starts for them.
        """
        async with git_guard.locked_async(self._home, "remote"):
            commit = await asyncio.to_thread(self._commit_pictures, name, pictures)
            await self._git("push", self._address.url, f"{commit}:{PICTURE_REFS}/{name}/{commit}")
        return commit

    def _commit_pictures(self, name: str, pictures: Mapping[str, bytes]) -> str:
        with tempfile.TemporaryDirectory() as scratch, opened(self._mirror, f"commit pictures of {name}") as mirror:
            paths = [Path(scratch, str(number)) for number in range(len(pictures))]
            for path, content in zip(paths, pictures.values(), strict=True):
                path.write_bytes(content)
            blobs = mirror.git.hash_object("-w", "--no-filters", *paths).split()
            listing = Path(scratch, "tree")
            listing.write_text("".join(f"100644 blob {b}\t{file}\n" for file, b in zip(pictures, blobs, strict=True)))
            with listing.open("rb") as listed:
                tree = mirror.git.mktree(istream=listed)
            message = f"Show runs of {name}"
            return str(mirror.git.commit_tree(tree, "--no-gpg-sign", "-m", message, env=BOT_IDENTITY))
