"""Where candidates are reviewed: what `SKILLS_REMOTE` names, and where its forge answers."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.settings import Settings
from crofter.learning.versions.repository import opened


@dataclass(frozen=True)
class RemoteAddress:
    url: str
    """For git, without any password."""
    token: str = field(default="", repr=False)
    api: str = ""
    """The repository in its forge's API; empty for a folder."""

    @property
    def is_github(self) -> bool:
        return "/api/v1/repos/" not in self.api


def find_address(home: Home, settings: Settings) -> RemoteAddress:
    """The setting is an address, a folder, or the name of one of the home's remotes. Blocks."""
    remote = settings.skills_remote or ""
    if re.fullmatch(r"[\w.-]+", remote):
        with opened(home.root, "list the remotes") as repo:
            if remote not in repo.git.remote().split():
                raise UsageError(f"SKILLS_REMOTE: the home has no remote called {remote}; give its whole address.")
            remote = repo.git.remote("get-url", "--", remote)
    token = settings.skills_remote_token.get_secret_value() if settings.skills_remote_token else ""
    address = parse_address(remote, token, settings.skills_remote_api)
    return address if address.api or "://" in remote else RemoteAddress(str(home.root / remote))


def parse_address(remote: str, token: str, api: str | None) -> RemoteAddress:
    scp = re.fullmatch(r"([^/:]+):(?!//)(.+)", remote)
    try:
        parts = urlsplit(f"ssh://{scp[1]}/{scp[2]}" if scp else remote)
    except ValueError:
        raise UsageError("SKILLS_REMOTE is not an address; write one like https://host/owner/name.git.") from None
    if parts.scheme in ("", "file"):
        return RemoteAddress(remote)
    *prefix, owner, name = ["", *parts.path.strip("/").removesuffix(".git").split("/")]
    if parts.scheme not in ("http", "https", "ssh") or not (parts.hostname and owner) or remote.startswith("-"):
        raise UsageError("SKILLS_REMOTE must name a repository, as in https://host/owner/name.git.")
    site = f"https://{parts.hostname}"
    if parts.scheme != "ssh":
        origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        site, remote = origin + "/".join(prefix), origin + parts.path
        token = token or unquote(parts.password or parts.username or "")
    usual = "https://api.github.com" if parts.hostname in ("github.com", "ssh.github.com") else f"{site}/api/v1"
    return RemoteAddress(remote, token, f"{(api or usual).rstrip('/')}/repos/{owner}/{name}")
