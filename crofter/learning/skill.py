"""One version of a skill: the files of its folder, read and understood."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass

import yaml

from crofter.core.documents import load_yaml, parse_yaml
from crofter.core.errors import UsageError
from crofter.learning.code import Parameter, read_code
from crofter.learning.contract import Contract
from crofter.store.markdown import inert

GUIDE, CODE, CONTRACT, EVIDENCE = "SKILL.md", "skill.py", "contract.yaml", "evidence.jsonl"
DEFINING_FILES = (GUIDE, CODE, CONTRACT)
_STAND_INS = {int: 1, float: 1.0, str: "stone", bool: True}


def check_name(name: str) -> str:
    """A name becomes a folder and a branch, so it must not be able to point anywhere else."""
    if len(name) > 64 or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
        raise UsageError(f"{name[:70]!r} is not a skill name; use lower-case words and hyphens, as in gather-sand.")
    return name


def guide_text(name: str, description: str, body: str) -> str:
    """SKILL.md in the Agent Skills format. Three hyphens would end its front matter for most readers."""
    front = {"name": name, "description": re.sub(r"-{3,}", "-", " ".join(description.split()))[:1024]}
    return f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=2000)}---\n\n{body.strip()}\n"


def quoted_request(who: str, request: str) -> str:
    return f"## Request\n\n{inert(who)} asked:\n\n> {inert(request)}"


@dataclass(frozen=True)
class Program:
    code: str
    contract: Contract
    parameters: tuple[Parameter, ...]
    uses: frozenset[str]
    """The names that the code takes from `bot`."""


@dataclass(frozen=True)
class Skill:
    name: str
    files: Mapping[str, str]
    description: str = ""
    program: Program | None = None
    """None for guidance, which is a SKILL.md alone, and for a broken skill."""
    problem: str | None = None

    @classmethod
    def read(cls, name: str, files: Mapping[str, str]) -> "Skill":
        """Never raises: what is wrong with a broken skill is its `problem`."""
        try:
            return cls(check_name(name), files, _description(name, files), _program(files))
        except UsageError as error:
            return cls(name, files, problem=str(error))

    @property
    def digest(self) -> str:
        """Evidence belongs to this: the code and the contract, and not the prose."""
        content = "\0".join(self.files.get(file, "") for file in (CODE, CONTRACT))
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    @property
    def usage(self) -> str:
        return " ".join([self.name, *map(str, self.program.parameters if self.program else ())])


def _description(name: str, files: Mapping[str, str]) -> str:
    if GUIDE not in files:
        raise UsageError(f"{GUIDE} is missing; add it, with a name and a description between `---` lines.")
    # The opening line is kept, so that an error's line number is the file's.
    match = re.match(r"\s*---[ \t]*\n.*?(?=^---[ \t]*$)", files[GUIDE], re.DOTALL | re.MULTILINE)
    front = load_yaml(match[0], GUIDE) if match else None
    if not isinstance(front, dict) or not isinstance(front.get("description"), str):
        raise UsageError(f"{GUIDE} must begin with a name and a description between `---` lines.")
    if str(front.get("name")) != name:
        raise UsageError(f"{GUIDE}: the name must be {name}, like the folder.")
    return " ".join(front["description"].split())


def _program(files: Mapping[str, str]) -> Program | None:
    if CODE not in files and CONTRACT not in files:
        return None
    if missing := {CODE, CONTRACT} - files.keys():
        raise UsageError(f"{missing.pop()} is missing; code and a contract come together.")
    contract = parse_yaml(Contract, files[CONTRACT], CONTRACT)
    parameters, uses = read_code(files[CODE])
    contract.goals({each.name: _STAND_INS[each.type] if each.default is None else each.default for each in parameters})
    return Program(files[CODE], contract, parameters, frozenset(uses))
