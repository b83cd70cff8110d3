"""Checks of this machine and of the home's files. None needs the network once Node's packages are installed."""

import os
import stat
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from crofter.core.child import output_of
from crofter.core.errors import CrofterError
from crofter.core.home import Home
from crofter.core.node import node_binary, node_environment, packages_folder
from crofter.core.prompts import Prompts, check_prompts
from crofter.core.rules import load_rules
from crofter.core.secrets import SHORTEST_SECRET
from crofter.core.settings import Settings
from crofter.doctor.finding import Finding
from crofter.sight.renderer import find_chromium
from crofter.store import modes

PROGRAM_WALL_SECONDS = 90
_LOAD_MINEFLAYER = "require('mineflayer'); require('mineflayer/package.json').version"


def _output(*command: str | Path, environment: Mapping[str, str] = os.environ) -> str | None:
    return output_of(command, environment, seconds=PROGRAM_WALL_SECONDS)


def check_node() -> Finding:
    if not (node := _output(node_binary(), "--version", environment={})):
        remedy = "reinstall Crofter (in a checkout, delete .venv); it brings its own Node"
        return Finding("node", "failed", f"{node_binary()} does not run", remedy)
    remedy = f"delete {packages_folder('bridge').parent}, and Crofter will install it again"
    try:
        mineflayer = _output(node_binary(), "--print", _LOAD_MINEFLAYER, environment=node_environment("bridge"))
    except CrofterError as error:
        return Finding.of("node", error, remedy)
    if not mineflayer:
        return Finding("node", "failed", "Node runs, but cannot load Mineflayer", remedy)
    return Finding("node", "ok", f"Node {node}, Mineflayer {mineflayer}")


def check_git() -> Finding:
    if version := _output("git", "--version"):
        return Finding("git", "ok", version)
    return Finding("git", "failed", "git is not installed", "install git, which keeps the skills, and put it on PATH")


def check_renderer() -> Finding:
    """It is optional, so only one that was installed and cannot work is warned of."""
    if not packages_folder("renderer").is_dir():
        return Finding("renderer", "ok", "It is off; `crofter look --install` and Chromium add first-person pictures")
    chromium = find_chromium()
    if version := chromium and _output(chromium, "--version"):
        return Finding("renderer", "ok", f"Its packages are installed, and {version} runs")
    detail = f"{chromium} does not run" if chromium else "Chromium is not installed"
    return Finding("renderer", "warning", f"{detail}, so `look` fails", "install it, or name one in CROFTER_CHROMIUM")


def check_home(home: Home, *, has_git: bool) -> Finding:
    try:
        modes.make_private(home.state)
        tempfile.TemporaryFile(dir=home.state).close()
    except OSError as error:
        remedy = "free some space, or fix its permissions"
        return Finding("home", "failed", f"Cannot write in {home.state} ({error.strerror})", remedy)
    if has_git and not ((home.root / ".git").exists() and _output("git", "-C", home.root, "rev-parse", "HEAD")):
        remedy = f"run `crofter init {home.root}`, which overwrites nothing"
        return Finding("home", "failed", f"{home.root} is not a git repository with a commit", remedy)
    return _check_main_branch(home) if has_git else Finding("home", "ok", str(home.root))


def _check_main_branch(home: Home) -> Finding:
    from crofter.learning.versions.repository import main_ref, opened

    try:
        with opened(home.root, "find the main branch") as repo:
            branch = main_ref(repo).removeprefix("refs/heads/")
    except CrofterError as error:
        return Finding.of("home", error, "see docs/review.md#what-it-does-in-git")
    return Finding("home", "ok", f"{home.root}, with its reviewed skills on the branch {branch}")


def check_rules(home: Home) -> Finding:
    try:
        load_rules(home.rules_file)
        phrases, doubts = Prompts(home).phrases, check_prompts(home)
    except CrofterError as error:
        return Finding.of("rules", error, "fix that line; the comments in rules.yaml show each form")
    if doubts:
        return Finding.of("rules", " ".join(doubts), "compare with the shipped prompts/", "warning")
    return Finding("rules", "ok", f"rules.yaml and {len(phrases)} phrases are readable")


def check_secrets(home: Home, settings: Settings | None) -> list[Finding]:
    found = [*_exposures(home), *_weak_passwords(settings)]
    return found or [Finding("secrets", "ok", "No secret lies in git or open to other users")]


def _exposures(home: Home) -> Iterator[Finding]:
    git = ("git", "-C", home.root)
    in_git = _output(*git, "rev-parse", "HEAD")
    if in_git and _output(*git, "ls-files", ".env"):
        remedy = "run `git rm --cached .env`, commit, and replace every password and key that it held"
        yield Finding("secrets", "failed", ".env is in git", remedy)
    elif in_git and (bare := [path for path in (".env", "state/x") if not _output(*git, "check-ignore", path)]):
        remedy = f"run `crofter init {home.root}`, which adds to .gitignore"
        yield Finding("secrets", "warning", f"git does not ignore {bare[0].removesuffix('x')}", remedy)
    if os.name == "posix" and home.env_file.exists() and home.env_file.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
        yield Finding("secrets", "warning", "Other users can read .env", f"run `chmod 600 {home.env_file}`")


def _weak_passwords(settings: Settings | None) -> Iterator[Finding]:
    password = settings.mc_authme_password.get_secret_value() if settings and settings.mc_authme_password else None
    # The bot blanks its password wherever it appears, which gives a plain word away.
    if password and (len(password) < SHORTEST_SECRET or password.isalpha()):
        remedy = "choose 8 to 30 characters with a digit among them"
        yield Finding("secrets", "warning", "The login password is too short or too like a word to be hidden", remedy)
